from benchmarks.crowd import CLIENTS, crowd


def test_ten_clients_lose_no_save_while_the_model_works(small_model, tmp_path):
    found = crowd(small_model, 10, tmp_path)
    assert found["saves"] >= CLIENTS
    assert found["scenes that differ from what was typed"] == found["conflicts"] == 0
