"""The studio's one training job, and what the page is told before it starts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Lock

from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_models.lora.rack import Adapter
from ex3_models.lora.recipe import PRESETS, Estimate, Preset, fit
from ex3_models.progress import Progress
from ex3_studio.book.book import Book
from ex3_studio.excelsior import teaching
from ex3_studio.excelsior.corpus import Corpus, build
from ex3_studio.excelsior.teaching import Course
from ex3_studio.run import Work
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.job import Job

_TOKENS_PER_UNREAD_WORD = 2.2  # With the prompts that it will have.
_WAIT_SECONDS = 0.2


@dataclass(frozen=True)
class Prospect:
    corpus: Corpus
    unread: int
    """Words that the model has to read before they give examples."""
    estimates: dict[Preset, Estimate]


class School:
    def __init__(
        self, host: Host, desk: Callable[[str], Desk], desks: Callable[[], Sequence[Desk]]
    ) -> None:
        self.job: Job | None = None
        self.pupil = ""
        """The name of the style that the job is for."""
        self._host, self._desk, self._desks = host, desk, desks
        self._last: tuple[object, Prospect] | None = None
        self._lock, self._looking = Lock(), Lock()

    def prospect(self, books: Sequence[Path]) -> Prospect:
        host = self._host
        model = host.file()
        key = model, [(path, (path / "history.sqlite").stat().st_mtime_ns) for path in books]
        with self._looking:
            if not (self._last and self._last[0] == key):
                teaching.require_prose(books)
                engine, blueprint = host.engine(), host.blueprint(model)
                blueprint.require_trainable(model.stem)
                states = list(map(Book.read, books))
                corpus = build(states, engine)
                unread = sum(s.words(n) for s in states for n in teaching.unread(s, engine.window))
                tokens = corpus.tokens + round(unread * _TOKENS_PER_UNREAD_WORD)
                longest = min(engine.window, tokens) if unread else corpus.longest
                costs = {p: fit(p, blueprint, host.device, tokens, longest) for p in PRESETS}
                self._last = key, Prospect(corpus, unread, costs)
            return self._last[1]

    def start(self, course: Course) -> Job:
        teaching.require_teachable(course, self._host)

        def work(stop: Event) -> Work:
            adapter = yield from teaching.prepare(course, self._host, stop, self._opened)
            yield from self._train(adapter, stop)

        return self._begin(course.name.strip(), work)

    def resume(self, name: str) -> Job:
        adapter = self._host.rack.find(name)
        return self._begin(adapter.name, lambda stop: self._train(adapter, stop))

    def stop(self) -> None:
        if job := self.job:
            job.end()

    def _begin(self, name: str, work: Callable[[Event], Work]) -> Job:
        with self._lock:
            if self.job and self.job.running:
                raise UserError(f"“{self.pupil}” is being trained; wait, or stop it.")
            self.pupil, self.job = name, Job(work)
            return self.job

    @contextmanager
    def _opened(self, path: Path) -> Iterator[Book]:
        desk = self._desk(path.name)
        with desk.reserved():
            yield desk.book

    def _train(self, adapter: Adapter, stop: Event) -> Work:
        while any(desk.writing for desk in self._desks()):
            yield Progress("Waiting for the model to finish writing")
            stop.wait(_WAIT_SECONDS)
        with ExitStack() as quiet:
            for desk in self._desks():
                quiet.enter_context(desk.reserved())
            yield from teaching.train(adapter, self._host, stop)
