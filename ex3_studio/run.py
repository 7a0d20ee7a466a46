"""One stretch of work by a model on a book, and the events by which it reports."""

from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING, Literal

from ex3_models.engine import STOP_POLL_SECONDS, Engine, Finished, Lora, Piece, Request
from ex3_models.progress import Progress
from ex3_models.small.encoder import Encoder
from ex3_studio.book.book import Book
from ex3_studio.book.journal import Maker
from ex3_studio.book.records import digest
from ex3_studio.book.state import State
from ex3_studio.prompts.builder import Prompts
from ex3_studio.prompts.recall import Recall

if TYPE_CHECKING:
    from ex3_models.small.encoder import Vectors


@dataclass(frozen=True)
class Streamed:
    """All that the model has so far for a node: its prose, the plan beneath it, or takes."""

    node: str
    kind: Literal["prose", "plan", "takes", "trial"]
    text: str


@dataclass(frozen=True)
class Notice:
    text: str


@dataclass(frozen=True)
class Answer:
    question: str
    text: str
    sources: tuple[tuple[str, str, str], ...]
    """Each passage that it rests on, after its scene's id and label."""


@dataclass(frozen=True)
class Trial:
    """What a node became from another summary: prose, or nodes of some kind. It is not saved."""

    node: str
    summary: str
    text: str
    kind: str
    sketches: tuple[dict[str, str], ...]


Report = Progress | Streamed | Notice | Answer | Trial
Work = Generator[Report]


class Stopped(Exception):  # noqa: N818
    """The author pressed Stop."""


class Stoppable:
    """An encoder that need not be waited for. Its first use takes seconds, and Stop may not."""

    def __init__(self, encoder: Encoder, stop: Event) -> None:
        self.name = encoder.name
        self._encoder, self._stop = encoder, stop

    def encode(self, texts: Sequence[str]) -> Vectors:
        worker = ThreadPoolExecutor(1)
        vectors = worker.submit(self._encoder.encode, texts)
        worker.shutdown(wait=False)
        while not wait([vectors], STOP_POLL_SECONDS).done:
            if self._stop.is_set():
                raise Stopped
        return vectors.result()


@dataclass(frozen=True)
class Run:
    book: Book
    engine: Engine
    seed: int
    stop: Event = field(default_factory=Event)
    background: bool = False
    encoder: Encoder | None = None
    lora: Lora | None = None
    """The book's style. It plans and writes; whatever reads a text does so without it."""
    careful: bool = False
    """Whether to make several takes of each thing, and keep the best."""

    @property
    def maker(self) -> Maker:
        return Maker("model", self.engine.name)

    @property
    def recall(self) -> Recall:
        return Recall(self.book.path, self.encoder)

    def prompts(self, state: State | None = None) -> Prompts:
        return Prompts(state or self.book.state, self.engine, self.recall, styled=bool(self.lora))

    def heed_stop(self) -> None:
        if self.stop.is_set():
            raise Stopped

    def seed_for(self, *purpose: object) -> int:
        """A seed of its own for each node and attempt, whatever was generated before."""
        return int(digest(str(self.seed), *map(str, purpose)), 16) % 2**31

    def stream(self, requests: Sequence[Request]) -> Generator[Piece]:
        return pieces(self.engine, requests, self.stop)

    def ask(self, requests: Sequence[Request]) -> list[str]:
        return replies(self.engine, requests, self.stop)

    def weigh(self, requests: Sequence[Request]) -> list[tuple[float, ...]]:
        """The odds of each request's choices."""
        answers = self.engine.stream(requests, self.stop)
        odds = {answer.index: answer.odds for answer in answers if isinstance(answer, Finished)}
        self.heed_stop()
        return [odds[index] for index in range(len(requests))]


def pieces(engine: Engine, requests: Sequence[Request], stop: Event) -> Generator[Piece]:
    with closing(engine.stream(requests, stop)) as answers:
        unfinished = len(requests)
        for answer in answers:
            if isinstance(answer, Finished):
                unfinished -= 1
            else:
                yield answer
    if unfinished:
        raise Stopped


def replies(engine: Engine, requests: Sequence[Request], stop: Event) -> list[str]:
    """The replies to requests that are decoded together, each with its opening left off."""
    found = [""] * len(requests)
    for piece in pieces(engine, requests, stop):
        found[piece.index] += piece.text
    return found
