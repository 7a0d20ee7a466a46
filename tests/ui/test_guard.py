import pytest
from fastapi.testclient import TestClient

from ex3_studio.studio.studio import Studio
from ex3_ui.server import application

PATHS = ["/", "/api/library", "/config", "/ex3/main.js", "/gradio_api/info"]


@pytest.fixture
def client(home, host):
    with Studio(home, host) as studio, application(studio) as app:
        yield TestClient(app, base_url="http://127.0.0.1:7860")


def test_only_the_studios_own_page_is_answered(client):
    strangers = [
        {"Host": "evil.example:7860"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ]
    for path in PATHS:
        assert client.get(path, headers={"Origin": "http://127.0.0.1:7860"}).status_code == 200
        assert {client.get(path, headers=headers).status_code for headers in strangers} == {403}


def test_gradio_serves_no_file_of_the_machine(client, home):
    assert client.get(f"/gradio_api/file={home.models / 'scripted.gguf'}").status_code == 403
