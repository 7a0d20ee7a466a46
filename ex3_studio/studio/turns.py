"""Shares the model among people: one at a time, and a long job gives way after each step."""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from threading import Condition, Event

from ex3_models.engine import STOP_POLL_SECONDS
from ex3_models.progress import Progress
from ex3_studio.run import Report, Stopped, Work


class Turns:
    def __init__(self) -> None:
        self._line: list[str] = []
        """The first has the model, for all their jobs."""
        self._jobs = Counter[str]()
        self._changed = Condition()

    def take(self, person: str, work: Work, stop: Event) -> Work:
        with self._changed:
            self._jobs[person] += 1
            self._line += [person] * (person not in self._line)
        try:
            with closing(work):
                yield from self._wait(person, stop)
                yield from self._by_steps(person, work, stop)
        finally:
            with self._changed:
                self._jobs[person] -= 1
                if not self._jobs[person]:
                    self._line.remove(person)
                self._changed.notify_all()

    def _by_steps(self, person: str, work: Work, stop: Event) -> Generator[Report]:
        label, steps = "", 0
        for report in work:
            if isinstance(report, Progress) and report.label != label:
                label, steps = report.label, steps + 1
                if steps > 2:  # The first is only the model's start.
                    with self._changed:
                        self._line.sort(key=person.__eq__)
                        self._changed.notify_all()
                    yield from self._wait(person, stop)
            yield report

    def _wait(self, person: str, stop: Event) -> Generator[Progress]:
        while not stop.is_set():
            with self._changed:
                if not (place := self._line.index(person)):
                    return
            yield Progress(f"Waiting for the model: number {place} in the queue")
            with self._changed:
                self._changed.wait(STOP_POLL_SECONDS)
        raise Stopped
