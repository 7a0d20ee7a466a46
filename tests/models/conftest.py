from contextlib import closing

import pytest

from ex3_models.server.address import Address
from ex3_models.server.engine import ServerEngine
from tests.models.servers import KEY, llama_server


@pytest.fixture(scope="package")
def server_url(small_model):
    with llama_server(small_model) as (url, _):
        yield url


@pytest.fixture
def served(server_url, monkeypatch):
    monkeypatch.setenv("EX3_API_KEY", KEY)
    with closing(ServerEngine(Address.of(server_url))) as engine:
        assert engine.window == 4096
        yield engine


@pytest.fixture(params=["own", "llamacpp", "schema"])
def each(request):
    """The studio's own engine; a llama-server; and that again, asked as Ollama would be."""
    if request.param == "own":
        return request.getfixturevalue("llama")
    engine = request.getfixturevalue("served")
    assert engine.connection.dialect == "llamacpp"
    engine.connection.dialect = request.param
    return engine
