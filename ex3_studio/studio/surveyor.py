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
        """Does nothing while a survey is under way, or if the book is as it was at the last."""
        with self._lock:
            new, now = self._surveys[1], self._book.state.tables
            then = new.story.state.tables if new and new.style else {}
            level = all(then.get(t) is now[t] for t in ("texts", "nodes", "entities", "settings"))
            if level or (self.job and self.job.running):
                return
            shown, survey = self.survey, Survey.of(self._book)
            self._surveys = shown if shown and shown.style else None, survey
            self.job = Job(lambda _: survey.take(self._host))

    def stop(self) -> None:
        if job := self.job:
            job.end()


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
