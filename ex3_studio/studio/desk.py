"""An open book, with the one job that a model is doing on it."""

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
from ex3_studio.studio.tasks import Task, perform

QUIET_SECONDS = 5.0
"""How long the author must have left the book alone before the model reads it."""


class Desk:
    def __init__(self, path: Path, host: Host, backups: Path) -> None:
        self.book = Book.open(path)
        self.job: Job | None = None
        self.question: Job | None = None
        """The last job that answered one."""
        self.background = False
        """Whether the job is one that nobody asked for, which gives way to any other."""
        self.surveyor = Surveyor(self.book, host)
        self.problem = ""
        """What went wrong at the last `tend`."""
        self.used = time.monotonic()
        self._morning = date.min, 0
        self._host = host
        self._backups = Backups(backups, path)
        self._lock = RLock()
        self._seen = (self.book.version, time.monotonic())
        self.reservations = 0
        self._level_at: int | None = None  # The version that was last checked for reading to do.

    @property
    def halted(self) -> bool:
        """Reading that was stopped, or that failed, stays so until the author starts a job."""
        return bool(self.job and self.background and (self.job.stop.is_set() or self.job.error))

    @property
    def busy(self) -> bool:
        return bool(self.job and self.job.running)

    def start(self, task: Task) -> Job:
        with self._lock:
            if self.busy and not self.background:
                raise UserError("The model is still at work on this book; wait, or press Stop.")
            self.stop()
            self._level_at = None
            self.background = background = task.action == "extract"
            self.job = Job(
                lambda stop: perform(task, self.book, self._host, stop, None, background)
            )
            self.question = self.job if task.action == "ask" else self.question
            return self.job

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

    def stop(self) -> None:
        """Returns once what the job had written is saved."""
        if job := self.job:
            job.stop.set()
            job.wait()

    @contextmanager
    def reserved(self) -> Iterator[None]:
        """For another's use of the book or the model: no reading is begun or left running."""
        with self._lock:
            self.reservations += 1
            if self.busy and self.background:
                self.stop()
                self.job = self._level_at = None
        try:
            yield
        finally:
            with self._lock:
                self.reservations -= 1

    def tend(self, quiet: float = QUIET_SECONDS) -> None:
        """Take in outside edits, back up, and bring the facts level with the text."""
        try:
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

    def close(self) -> None:
        self.stop()
        self.surveyor.stop()
        with self.book, suppress(UserError):  # `tend` has reported why backups fail.
            self._backups.take_if_due(self.book, interval=0)
