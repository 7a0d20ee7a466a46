"""All that a running studio holds. It is built once, and handed to the pages."""

import math
import time
import uuid
from collections.abc import Sequence
from contextlib import suppress
from threading import Event, Lock, Thread
from typing import Self

from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.extract.arrival import Arrival
from ex3_studio.studio.desk import QUIET_SECONDS, Desk
from ex3_studio.studio.job import Job
from ex3_studio.studio.library import Library
from ex3_studio.studio.people import People, Person
from ex3_studio.studio.school import School
from ex3_studio.studio.seat import Standing
from ex3_studio.studio.surveyor import Comparison
from ex3_studio.studio.turns import Turns

_ARRIVALS_HELD = 3
_TEND_SECONDS = 1.0
_IDLE_SECONDS = 120.0  # Then a book that no tab shows is let go, for the command line's sake.


class Studio:
    def __init__(self, home: Home, host: Host) -> None:
        self.home, self.host = home, host
        self.library = Library(home)
        self.people = People(home.people)
        self._turns = Turns()
        self.download: Job | None = None
        self.comparison: Comparison | None = None
        self._desks: dict[str, Desk] = {}
        self.school = School(host, self.desk, lambda: list(self._desks.values()))
        self._arrivals: dict[str, Arrival] = {}
        self._queue: list[str] = []
        self._lock = Lock()
        self._closing = Event()
        self._tender = Thread(target=self._tend, daemon=True)

    def __enter__(self) -> Self:
        self._tender.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._tender.join()
        self.school.stop()
        if self.download:
            self.download.stop.set()
        for desk in self._desks.values():
            desk.close()
        self.host.close()

    def desk(self, name: str) -> Desk:
        with self._lock:
            if name not in self._desks:
                self._desks[name] = Desk(
                    self.library.path(name), self.host, self.home.backups, self._turns
                )
            self._desks[name].used = time.monotonic()
            return self._desks[name]

    def standing(self, person: Person, book: str | None) -> Standing | None:
        """In a book. Outside any, every guest is a reader."""
        if person.owner or book is None:
            return "owner" if person.owner else "reader"
        if grant := person.books.get(book):
            with suppress(UserError):
                desk = self._desks.get(book)
                if grant.begun == (desk.begun if desk else self.library.begun(book)):
                    return grant.role
        return None

    def choose_model(self, name: str) -> Job:
        with self._lock:
            if self.download and self.download.running:
                raise UserError("Another model is on its way; wait for it, or stop it.")
            self.download = Job(lambda _: self.host.choose(name.strip()))
            return self.download

    def compare(self, one: Sequence[str], other: Sequence[str]) -> Comparison:
        sides = [list(map(self.library.path, names)) for names in (one, other)]
        with self._lock:
            if self.comparison:
                self.comparison.job.stop.set()
            self.comparison = Comparison(self.host, *sides)
            return self.comparison

    def receive(self, arrival: Arrival) -> str:
        """Hold a manuscript while the author looks it over. Gives its key."""
        key = uuid.uuid4().hex
        self._arrivals = dict([*self._arrivals.items(), (key, arrival)][-_ARRIVALS_HELD:])
        return key

    def arrival(self, key: str) -> Arrival:
        if key not in self._arrivals:
            raise UserError("That preview has lapsed; drop the file in again.")
        return self._arrivals[key]

    def queue(self, name: str, wanted: bool) -> None:
        """Have a book extracted in its turn, whether or not a tab shows it."""
        desk = self.desk(name)
        if wanted:
            self.host.engine()  # To say now, and not in an hour, that there is no model.
        else:
            desk.stop_reading()
        self._queue = [other for other in self._queue if other != name] + [name] * wanted
        if wanted and desk.halted:
            desk.reading = None

    def reading_of(self, name: str) -> dict[str, object]:
        desk = self._desks.get(name)
        job = desk.reading if desk else None
        told = job and (job.meter.summary if job.running else job.error)
        return {"queued": name in self._queue, "reading": told or ""}

    def _tend(self) -> None:
        while not self._closing.wait(_TEND_SECONDS):
            queue = self._queue
            for name, desk in list(self._desks.items()):
                waiting = name in queue[1:]
                desk.tend(quiet=math.inf if waiting else 0 if name in queue else QUIET_SECONDS)
                with self._lock:
                    if name in queue[:1] and not desk.busy:
                        self._queue = [other for other in self._queue if other != name]
                    elif (
                        not (desk.busy or waiting or desk.reservations)
                        and time.monotonic() - desk.used > _IDLE_SECONDS
                    ):
                        self._desks.pop(name).close()
