"""The model that the user has chosen, kept running between jobs."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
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
from ex3_models.shelf import Shelf
from ex3_models.small.encoder import ENCODERS, Encoder, SentenceEncoder
from ex3_models.small.entailment import EntailmentModel
from ex3_models.small.masked import MaskedModel
from ex3_models.small.sentiment import SentimentAxis, SentimentModel
from ex3_models.small.tagger import Tagger


class _Settings(BaseModel):
    model: str = ""


class Host:
    def __init__(self, home: Home, start: Callable[[Path], Engine] = LlamaEngine) -> None:
        self.shelf = Shelf(home.models)
        self.rack = Rack(home.adapters)
        self.lent = False
        """Whether training has the machine."""
        self._home = home
        self._start = start
        self._running: tuple[Path, Engine] | None = None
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
        except (FileNotFoundError, ValidationError):
            pass  # The file holds nothing but the choice, which is easily made again.
        names = [*map(str, self.shelf.own_files()), *(e.name for e in catalogue.CATALOGUE[::-1])]
        return next(filter(self.shelf.find, names), None)

    def choose(self, name: str) -> Generator[Progress, None, Path]:
        """Fetch a model if need be, and make it the one that writes, unless it is an encoder."""
        for encoder in (*self.encoders.values(), self.entailment):
            if name == encoder.name:
                yield from encoder.fetch()
                return encoder.folder
        entry = None if self.shelf.find(name) else catalogue.find(name)
        path = yield from self.shelf.get(name)
        # A path must still be found from another working folder.
        lasting = name.lower() if catalogue.find(name) else str(path)
        self._home.root.mkdir(parents=True, exist_ok=True)
        replace_file(self._home.settings, _Settings(model=lasting).model_dump_json().encode())
        for language in entry.languages if entry else ():
            with suppress(UserError):  # The model is ready without it, and it can be had later.
                yield from self.encoders[language].fetch()
        return path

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
        path = self.file(name)
        with self._lock:
            if self.lent:
                raise UserError("The model is learning a style; wait, or stop the training.")
            if not (self._running and self._running[0] == path and self._running[1].alive):
                self._stop()
                self._running = path, self._start(path)
            return self._running[1]

    def rest(self, seconds: float) -> None:
        if running := self._running:
            running[1].rest(seconds)

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _stop(self) -> None:
        if self._running:
            self._running[1].close()
            self._running = None
