"""The model that the user has chosen, kept running between jobs."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Lock

from pydantic import BaseModel, ValidationError

from ex3_models import catalogue
from ex3_models.disk import replace_file
from ex3_models.engine import Engine, Lora
from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_models.llama.engine import LlamaEngine
from ex3_models.lora.blueprint import Blueprint
from ex3_models.lora.device import Device
from ex3_models.lora.rack import Rack
from ex3_models.machine import Machine
from ex3_models.progress import Progress
from ex3_models.server.address import Address, is_address
from ex3_models.shelf import Shelf
from ex3_models.small.encoder import ENCODERS, Encoder, SentenceEncoder
from ex3_models.small.entailment import EntailmentModel
from ex3_models.small.masked import MaskedModel
from ex3_models.small.sentiment import SentimentAxis, SentimentModel
from ex3_models.small.tagger import Tagger


class _Settings(BaseModel):
    model: str = ""


def _reach(address: Address) -> Engine:
    from ex3_models.server.engine import ServerEngine  # Slow to import, and seldom needed.

    return ServerEngine(address)


class Host:
    def __init__(self, home: Home, start: Callable[[Path], Engine] = LlamaEngine) -> None:
        self.shelf = Shelf(home.models)
        self.rack = Rack(home.adapters)
        self.lent = False
        """Whether training has the machine."""
        self._home = home
        self._start = start
        self._running: tuple[Path | Address, Engine] | None = None
        self._lock = Lock()
        self.encoders = {code: SentenceEncoder(home.models, code) for code in ENCODERS}
        self.entailment = EntailmentModel(home.models)
        self.tagger = Tagger(home.models)
        self.sentiment: dict[str, SentimentModel | SentimentAxis] = {
            "en": SentimentModel(home.models),
            "zh": SentimentAxis(home.models, "zh"),
        }
        self.masked = {code: MaskedModel(home.models, code) for code in ENCODERS}

    @property
    def chosen(self) -> str | None:
        """The user's choice; without one, the strongest model that is ready. It may be gone."""
        try:
            if name := _Settings.model_validate_json(self._home.settings.read_bytes()).model:
                return name
        except FileNotFoundError, ValidationError:
            pass  # The file holds nothing but the choice, which is easily made again.
        names = [*map(str, self.shelf.own_files()), *(e.name for e in catalogue.CATALOGUE[::-1])]
        return next(filter(self.shelf.find, names), None)

    def choose(self, name: str) -> Generator[Progress, None, Path | str]:
        """Fetch a model if need be, and make it the one that writes, unless it is an encoder."""
        if is_address(name):
            yield Progress(f"Asking {Address.of(name).host}")
            with closing(_reach(Address.of(name))) as engine:
                _ = engine.window
            self._remember(name.strip())
            return name.strip()
        for encoder in (*self.encoders.values(), self.entailment):
            if name == encoder.name:
                yield from encoder.fetch()
                return encoder.folder
        entry = None if self.shelf.find(name) else catalogue.find(name)
        path = yield from self.shelf.get(name)
        # A path must still be found from another working folder.
        self._remember(name.lower() if catalogue.find(name) else str(path))
        for language in entry.languages if entry else ():
            with suppress(UserError):  # The model is ready without it, and it can be had later.
                yield from self.encoders[language].fetch()
        return path

    @property
    def server(self) -> Address | None:
        """Where text goes, if the chosen model is not this machine's own."""
        return Address.of(name) if (name := self.chosen) and is_address(name) else None

    def fetch(self, name: str) -> Generator[Progress]:
        """Make a model ready, without choosing it."""
        if not is_address(name):
            yield from self.shelf.get(name)

    def encoder(self, language: str) -> Encoder | None:
        """None until it has been downloaded."""
        return self.encoders[language] if self.encoders[language].ready else None

    def file(self, name: str | None = None) -> Path:
        """The GGUF of the named or the chosen model. Downloads nothing."""
        name = name or self.chosen
        if not name:
            raise UserError(
                "There is no model yet; pick one under Models, or run "
                f"`ex3 models get {catalogue.recommend(Machine.detect()).name}`."
            )
        if is_address(name):
            raise UserError("Styles need a model on this machine, not a server's; choose one.")
        if not (path := self.shelf.find(name)):
            raise UserError(f"The model {name} is no longer there; get it again, or pick another.")
        return path

    def blueprint(self, model: Path) -> Blueprint:
        return Blueprint.of(model, self._home.models / "blueprints")

    @cached_property
    def device(self) -> Device:
        return Device.detect()

    def lora(self, style: str, strength: float, name: str | None = None) -> Lora:
        """An adapter of the rack, if it was made for the named or the chosen model."""
        adapter, model = self.rack.find(style), self.file(name)
        if not adapter.gguf.is_file():
            raise UserError(f"“{adapter.name}” has not learnt anything yet; resume its training.")
        if adapter.label.fingerprint != self.blueprint(model).fingerprint:
            raise UserError(
                f"The style “{adapter.name}” was trained on {adapter.label.base}, not on "
                f"{model.stem}; choose that model, or write without the style."
            )
        return Lora(adapter.gguf, strength)

    @contextmanager
    def lend(self) -> Iterator[None]:
        """The writing model leaves memory and the GPU, and stays away."""
        with self._lock:
            self.lent = True
            self._stop()
        try:
            yield
        finally:
            self.lent = False

    def engine(self, name: str | None = None) -> Engine:
        """The named or the chosen model, started if it is not running."""
        name = name or self.chosen
        place = Address.of(name) if name and is_address(name) else self.file(name)
        with self._lock:
            if self.lent:
                raise UserError("The model is learning a style; wait, or stop the training.")
            if not (self._running and self._running[0] == place and self._running[1].alive):
                self._stop()
                engine = self._start(place) if isinstance(place, Path) else _reach(place)
                self._running = place, engine
            return self._running[1]

    def rest(self, seconds: float) -> None:
        if running := self._running:
            running[1].rest(seconds)

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _remember(self, name: str) -> None:
        self._home.root.mkdir(parents=True, exist_ok=True)
        replace_file(self._home.settings, _Settings(model=name).model_dump_json().encode())

    def _stop(self) -> None:
        if self._running:
            self._running[1].close()
            self._running = None
