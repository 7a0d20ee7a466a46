import pytest

from ex3_models.catalogue import recommend
from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_models.machine import GB, Machine
from ex3_models.progress import Meter, Progress
from tests.scripted import Scripted
from tests.support import finish


@pytest.mark.parametrize(
    ("machine", "language", "name"),
    [
        (Machine(2, 8 * GB), "en", "smollm2-1.7b"),
        (Machine(2, 2 * GB), "en", "smollm2-360m"),
        (Machine(2, 8 * GB), "zh", "qwen3-4b"),
        (Machine(8, 16 * GB), "en", "qwen3-4b"),
        (Machine(8, 16 * GB, video_memory=8.5 * GB), "en", "qwen3-8b"),
        (Machine(10, 34 * GB, apple_silicon=True), "en", "qwen3-14b"),
    ],
)
def test_the_recommendation_suits_the_machine(machine, language, name):
    assert recommend(machine, language).name == name


def test_a_model_too_big_for_memory_is_refused_before_any_download(home, monkeypatch):
    monkeypatch.setattr(Machine, "detect", lambda: Machine(2, 4 * GB))
    with pytest.raises(UserError, match=r"needs about 10\.5 GB"):
        finish(Host(home).choose("qwen3-14b"))


def test_nothing_is_downloaded_unasked(home):
    with pytest.raises(UserError, match="no model yet"):
        Host(home).engine()
    assert not home.models.exists()


def test_a_choice_lasts_and_a_dead_engine_is_replaced(home, tmp_path):
    (tmp_path / "mine.gguf").touch()
    finish(Host(home).choose(str(tmp_path / "mine.gguf")))
    host = Host(home, start=lambda path: Scripted())
    first = host.engine()
    assert host.engine() is first
    first.alive = False
    assert host.engine() is not first
    (tmp_path / "mine.gguf").unlink()
    with pytest.raises(UserError, match=r"mine\.gguf is no longer there"):
        host.engine()


def test_the_meter_gives_speed_and_time_left():
    meter = Meter(clock=iter([0, 5, 35]).__next__)
    meter.update(Progress("Writing", 0, 2400, "words"))
    meter.update(Progress("Writing", 300, 2400, "words"))
    assert meter.summary == "300 of 2,400 words · 600 a minute · 4 min left"
