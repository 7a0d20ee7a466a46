"""An open book, the people who are at it, and the job that a model is doing for each."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from threading import RLock
from typing import Any

from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_studio.book.backups import Backups
from ex3_studio.book.book import Book
from ex3_studio.book.history import words_this_morning
from ex3_studio.extract.outlining import lags
from ex3_studio.prompts.inspecting import inspect
from ex3_studio.run import Run
from ex3_studio.studio.job import Job
from ex3_studio.studio.surveyor import Surveyor
from ex3_studio.studio.tasks import Action, Task, perform
from ex3_studio.studio.turns import Turns

QUIET_SECONDS = 5.0
"""How long the author must have left the book alone before the model reads it."""
_PRESENT_SECONDS, _PAUSE_SECONDS = 2.0, 1.0
# Two of these at once would plan or write the same node twice.
_SWEEPING: set[Action] = {"advance", "plan", "continue", "draw", "criticise", "plot"}


def _server_of(host: Host) -> str:
    return server.host if (server := host.server) else ""


class Desk:
    """People are known by their names. With no sign-in, the one person's is empty."""

    def __init__(self, path: Path, host: Host, backups: Path, turns: Turns) -> None:
        self.book = Book.open(path)
        self.begun = self.book.journal.begun
        self.reading: Job | None = None
        """Extract, which gives way to any other job."""
        self.asked: dict[tuple[str, Action], Job] = {}
        """Each person's last job of each kind, the latest last."""
        self.surveyor = Surveyor(self.book, host)
        self.problem = ""
        """What went wrong at the last `tend`."""
        self.server = _server_of(host)
        """Where text goes, as of the last `tend`, if the model is not this machine's."""
        self.used = time.monotonic()
        self.reservations = 0
        self._morning = date.min, 0
        self._host, self._turns = host, turns
        self._backups = Backups(backups, path)
        self._lock = RLock()
        self._seen = (self.book.version, time.monotonic())
        self._level_at: int | None = None  # The version that was last checked for reading to do.
        self._ahead: tuple[object, Job] | None = None
        """The job that reads ahead, after what it was started for."""
        self._present: dict[str, tuple[str, float]] = {}

    @property
    def halted(self) -> bool:
        """Reading that was stopped, or that failed, stays so until the author starts a job."""
        return bool(self.reading and (self.reading.stop.is_set() or self.reading.error))

    @property
    def busy(self) -> bool:
        return self.writing or bool(self.reading and self.reading.running)

    @property
    def writing(self) -> bool:
        return any(job.running for job in self.asked.values())

    def job_of(self, person: str = "") -> Job | None:
        """Their last, until the book is being read again."""
        own = (job for (by, _), job in reversed(self.asked.items()) if by == person)
        return self.reading or next(own, None)

    def start(self, task: Task, person: str = "") -> Job:
        with self._lock:
            for (by, action), job in self.asked.items():
                if job.running and (by == person or task.action == "extract"):
                    raise UserError("The model is still at work on this book; wait, or press Stop.")
                if job.running and {action, task.action} <= _SWEEPING:
                    raise UserError(f"{by} has the model planning or writing this book; wait.")
            self.stop_reading()
            self._stop_reading_ahead()
            self.reading = self._level_at = None
            book, host = self.book, self._host
            if task.action == "extract":
                self.reading = Job(lambda stop: perform(task, book, host, stop, background=True))
                return self.reading
            job = Job(lambda stop: self._turns.take(person, perform(task, book, host, stop), stop))
            earlier = {
                key: each for key, each in self.asked.items() if key != (person, task.action)
            }
            self.asked = earlier | {(person, task.action): job}
            return job

    def inspect(self, node: str) -> dict[str, Any]:
        state = self.book.state
        encoder = self._host.encoder(state.settings.language)
        return inspect(Run(self.book, self._host.engine(), 0, encoder=encoder), state.outline[node])

    @property
    def words_today(self) -> int:
        if self._morning[0] != date.today():
            self._morning = date.today(), words_this_morning(self.book)
        state = self.book.state
        return state.words(state.outline.root) - self._morning[1]

    def attend(self, person: str, node: str | None = None) -> None:
        """Say that somebody is still here, or where they have gone."""
        node = node or self._present.get(person, ("", 0))[0]
        self._present = self._present | {person: (node, time.monotonic())}

    @property
    def present(self) -> dict[str, str]:
        """Who has the book open, and at which node."""
        since = time.monotonic() - _PRESENT_SECONDS
        return {person: node for person, (node, seen) in self._present.items() if seen > since}

    def stop(self, person: str | None = None) -> None:
        """One person's job, or everybody's. Returns once what was written is saved."""
        for (by, _), job in self.asked.items():
            if person in (None, by):
                job.end()

    def stop_reading(self) -> None:
        if job := self.reading:
            job.end()

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """For another's use of the book or the model: no reading is begun or left running."""
        with self._lock:
            self.reservations += 1
            self._stop_reading_ahead()
            if self.reading and self.reading.running:
                self.stop_reading()
                self.reading = self._level_at = None
        try:
            yield
        finally:
            with self._lock:
                self.reservations -= 1

    def tend(self, quiet: float = QUIET_SECONDS) -> None:
        """Take in outside edits, back up, and bring the facts level with the text."""
        try:
            self.server = _server_of(self._host)
            self.book.refresh()
            self._backups.take_if_due(self.book)
            self.problem = ""
        except (UserError, OSError) as error:
            self.problem = str(error)
        if self._seen[0] != self.book.version:
            self._seen = (self.book.version, time.monotonic())
        with self._lock:
            version, since = self._seen
            held = self.busy or self.halted or self.reservations or self._host.lent
            due = not held and time.monotonic() - since >= quiet
            if due and version != self._level_at and self._host.chosen:
                if lags(self.book.state):
                    self.start(Task("extract"))
                self._level_at = version
            if time.monotonic() - since >= _PAUSE_SECONDS:
                self._read_ahead(version)

    def _read_ahead(self, version: int) -> None:
        """For the scene that somebody has open. If it fails, so will what they ask for, aloud."""
        book, host, outline = self.book, self._host, self.book.state.outline
        shown = (outline.get(node) for node in self.present.values())
        scene = next((node for node in shown if node and node.kind == "scene"), None)
        held = self.writing or self.reservations or host.lent or self.server
        if not scene or scene.locked or held or not (model := host.chosen):
            return
        # Extract changes the book at every passage, and would be held up each time.
        purpose = scene.id, model, None if self.busy else version
        if not self._ahead or (self._ahead[0] != purpose and not self._ahead[1].running):
            task = Task("anticipate", scene.id)
            self._ahead = purpose, Job(lambda stop: perform(task, book, host, stop))

    def _stop_reading_ahead(self) -> None:
        if self._ahead:
            self._ahead[1].end()
            self._ahead = None

    def close(self) -> None:
        self._stop_reading_ahead()
        self.stop()
        self.stop_reading()
        self.surveyor.stop()
        with self.book, suppress(UserError):  # `tend` has reported why backups fail.
            self._backups.take_if_due(self.book, interval=0)
