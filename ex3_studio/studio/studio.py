"""All that a running studio holds. It is built once, and handed to the pages."""

import time
from threading import Event, Lock, Thread
from typing import Self

from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.job import Job
from ex3_studio.studio.library import Library

_TEND_SECONDS = 1.0
_IDLE_SECONDS = 120.0  # Then a book that no tab shows is let go, for the command line's sake.


class Studio:
    def __init__(self, home: Home, host: Host) -> None:
        self.home, self.host = home, host
        self.library = Library(home.books)
        self.download: Job | None = None
        self._desks: dict[str, Desk] = {}
        self._lock = Lock()
        self._closing = Event()
        self._tender = Thread(target=self._tend, daemon=True)

    def __enter__(self) -> Self:
        self._tender.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._tender.join()
        if self.download:
            self.download.stop.set()
        for desk in self._desks.values():
            desk.close()
        self.host.close()

    def desk(self, name: str) -> Desk:
        with self._lock:
            if name not in self._desks:
                self._desks[name] = Desk(self.library.path(name), self.host, self.home.backups)
            self._desks[name].used = time.monotonic()
            return self._desks[name]

    def choose_model(self, name: str) -> Job:
        with self._lock:
            if self.download and self.download.running:
                raise UserError("Another model is on its way; wait for it, or stop it.")
            self.download = Job(lambda _: self.host.choose(name.strip()))
            return self.download

    def _tend(self) -> None:
        while not self._closing.wait(_TEND_SECONDS):
            for name, desk in list(self._desks.items()):
                desk.tend()
                with self._lock:
                    if not desk.busy and time.monotonic() - desk.used > _IDLE_SECONDS:
                        self._desks.pop(name).close()
