from contextlib import closing
from itertools import count
from pathlib import Path

import platformdirs
import pytest
from hypothesis import settings

from ex3_models.home import Home
from ex3_models.host import Host
from ex3_models.llama.engine import LlamaEngine
from ex3_models.shelf import Shelf
from ex3_models.small.encoder import SentenceEncoder
from ex3_models.small.entailment import EntailmentModel
from ex3_models.small.masked import MaskedModel
from ex3_models.small.sentiment import SentimentModel
from ex3_models.small.tagger import Tagger
from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from ex3_studio.extract.arrival import Arrival
from ex3_studio.run import Run
from tests.scripted import Scripted
from tests.support import PREMISE, finish

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("EX3_HOME", str(tmp_path / "home"))
    return Home.find()


@pytest.fixture
def book(home):
    """Two chapters of two scenes, still to be planned."""
    NewBook(PREMISE, words=400, chapters=2, scenes=2).create(home.books / "Tides")
    with Book.open(home.books / "Tides") as opened:
        yield opened


@pytest.fixture
def engine():
    return Scripted()


@pytest.fixture
def run(book, engine):
    return Run(book, engine, seed=1)


@pytest.fixture
def host(home, engine):
    """With the scripted engine as its one model."""
    home.models.mkdir(parents=True)
    (home.models / "scripted.gguf").touch()
    return Host(home, start=lambda path: engine)


@pytest.fixture(scope="session")
def small_weights():
    from huggingface_hub import snapshot_download

    wanted = ["*.json", "model.safetensors"]
    repository = "HuggingFaceTB/SmolLM2-135M-Instruct"
    return Path(snapshot_download(repository, allow_patterns=wanted, ignore_patterns="*/*"))


@pytest.fixture(scope="session")
def small_model(small_weights):
    """SmolLM2-135M as a GGUF, kept between runs."""
    return finish(Shelf(platformdirs.user_cache_path("ex3-studio-tests")).get("smollm2-135m"))


@pytest.fixture(scope="session")
def llama(small_model):
    with closing(LlamaEngine(small_model)) as started:
        yield started


@pytest.fixture
def imported(tmp_path):
    """Imports a path, or text or bytes as a file of some kind, and gives the book's state."""
    numbers = count()

    def bring(source, extension=".txt"):
        if not isinstance(source, Path):
            data, source = source, tmp_path / f"manuscript{extension}"
            source.write_bytes(data if isinstance(data, bytes) else data.encode())
        path = tmp_path / f"imported-{next(numbers)}"
        Arrival.of(source).create(path)
        return Book.read(path)

    return bring


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real novels, in ../shared/data, are not here")
    return folder


@pytest.fixture(scope="session")
def encoder():
    found = SentenceEncoder(platformdirs.user_cache_path("ex3-studio-tests"), "en")
    finish(found.fetch())
    return found


@pytest.fixture(scope="session")
def entailment():
    found = EntailmentModel(platformdirs.user_cache_path("ex3-studio-tests"))
    finish(found.fetch())
    return found


@pytest.fixture(scope="session")
def small_models():
    """The folder of the English models that the insights need."""
    folder = platformdirs.user_cache_path("ex3-studio-tests")
    for model in (Tagger(folder), SentimentModel(folder), MaskedModel(folder, "en")):
        finish(model.fetch())
    return folder / "encoders"


@pytest.fixture
def equipped(home, host, small_models):
    """The host, with those models."""
    for model in (host.tagger, host.sentiment["en"], host.masked["en"]):
        model.folder.parent.mkdir(exist_ok=True)
        model.folder.symlink_to(small_models / model.name)
    return host
