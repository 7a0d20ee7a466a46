"""Jobs that measure books. They need no writer, so they run beside whatever it is doing."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Event, Lock

from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_models.progress import Progress
from ex3_studio.book.book import Book
from ex3_studio.insight.comparing import Difference, compare
from ex3_studio.insight.network import Measures
from ex3_studio.insight.survey import Survey
from ex3_studio.studio.job import Job


class Surveyor:
    def __init__(self, book: Book, host: Host) -> None:
        self.job: Job | None = None
        self._book, self._host = book, host
        self._surveys: tuple[Survey | None, Survey | None] = None, None
        self._lock = Lock()

    @property
    def survey(self) -> Survey | None:
        """The first fills in as it goes. A later one is shown when it is whole."""
        last, new = self._surveys
        return new if new and (new.style or not last) else last

    def start(self) -> None:
        """Does nothing if the book is as it was at a survey that has not failed."""
        with self._lock:
            new, state = self._surveys[1], self._book.state
            alive = new and self.job and (new.style or self.job.running)
            tables = ("texts", "nodes", "entities", "settings")
            if new and alive and all(new.story.state.tables[t] is state.tables[t] for t in tables):
                return
            self.stop()
            shown, survey = self.survey, Survey.of(self._book)
            self._surveys = shown if shown and shown.style else None, survey
            self.job = Job(lambda _: survey.take(self._host))

    def stop(self) -> None:
        if job := self.job:
            job.stop.set()
            job.wait()


def compare_books(
    host: Host, one: Sequence[Path], other: Sequence[Path]
) -> Generator[Progress, None, list[Difference]]:
    if not (one and other):
        raise UserError("Choose at least one book for each set.")
    found: dict[Path, Measures] = {}
    for path in dict.fromkeys((*one, *other)):
        with Book(path.resolve(), writable=False) as book:
            survey = Survey.of(book)
        for progress in survey.take(host, ["network"]):
            yield replace(progress, label=f"{path.name}: {progress.label}")
        found[path] = survey.networks["hundredth"].measures["whole"]
    return compare([found[path] for path in one], [found[path] for path in other])


class Comparison:
    def __init__(self, host: Host, one: Sequence[Path], other: Sequence[Path]) -> None:
        self.differences: list[Difference] = []

        def work(_: Event) -> Generator[Progress]:
            self.differences = yield from compare_books(host, one, other)

        self.job = Job(work)
