"""The commands that set a model to work on a book."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Annotated

from typer import Argument, Option

from ex3_models import catalogue
from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_models.server.address import is_address
from ex3_studio.book.backups import Backups
from ex3_studio.book.book import Book
from ex3_studio.book.records import MAX_STRENGTH
from ex3_studio.book.state import State
from ex3_studio.run import Notice, Work
from ex3_studio.studio.tasks import Task, needs_writer, perform, require_doable
from ex3_ui.cli.bars import follow
from ex3_ui.cli.books import BookPath, Chapters, described
from ex3_ui.messages import counted

_SERVER_JOBS, _MOST_JOBS = 8, 128

Model = Annotated[
    str | None,
    Option(help="A catalogue name, GGUF file, Hugging Face repository or folder, or server's URL."),
]
Seed = Annotated[int | None, Option(help="The same seed gives the same book.")]
Strength = Annotated[
    float | None, Option(min=0, max=MAX_STRENGTH, help="Of the style: 1 as trained, 0 not at all.")
]


def write(
    book: BookPath,
    model: Model = None,
    seed: Seed = None,
    adapter: Annotated[str | None, Option(help="A style, in place of the book's own.")] = None,
    strength: Strength = None,
    careful: Annotated[
        bool | None, Option(help="Keep the best of several takes, which is slower.")
    ] = None,
) -> None:
    """Write and accept all that is unwritten. Run it again to resume."""
    task = Task("advance", adapter=adapter, strength=strength, careful=careful)
    task = task if seed is None else replace(task, seed=seed)
    with closing(Host(Home.find())) as host:
        print(described(run_task(task, book, host, model)))


def extract(
    books: Annotated[list[Path], Argument(metavar="BOOK...")],
    model: Model = None,
    chapters: Chapters = "",
    jobs: Annotated[
        int | None,
        Option(min=1, max=_MOST_JOBS, help=f"Books at once: 1, or with a server {_SERVER_JOBS}."),
    ] = None,
) -> None:
    """Fill in the outline and the cast from the text. Run it again to resume."""
    task = Task("extract", chapters=chapters)
    for book in books:  # A mistake in the last is not left to be found in the morning.
        require_doable(task, Book.read(book))
    with closing(Host(Home.find())) as host:
        jobs = jobs or (_SERVER_JOBS if is_address(model or host.chosen) else 1)
        if min(jobs, len(books)) == 1:
            states = (run_task(task, book, host, model) for book in books)
        else:
            states = _together(task, books, host, model, jobs)
        with closing(states):
            for state in states:
                read = sum(not state.is_unread(scene) for scene in state.outline.scenes)
                entities = counted(len(state.cast.entities), "entity", "entities")
                print(f"{described(state)}; {read:,} read, {entities}")


def _together(
    task: Task, books: list[Path], host: Host, model: str | None, jobs: int
) -> Generator[State]:
    """Each book as it is finished. At the first failure all stop, with their work saved."""
    stop = Event()
    if model:
        follow(host.fetch(model))
    for language in {Book.read(book).settings.language for book in books}:
        follow(_with_encoder(host, language))

    def read(path: Path) -> State:
        with _opened(path) as book:
            for _ in perform(task, book, host, stop, model):
                pass
            return book.state

    with ThreadPoolExecutor(jobs) as pool:
        try:
            paths = dict.fromkeys(book.resolve() for book in books)
            for done in as_completed([pool.submit(read, path) for path in paths]):
                yield done.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


@contextmanager
def _opened(path: Path) -> Iterator[Book]:
    """With a backup before the work, and after it."""
    backups = Backups(Home.find().backups, path)
    with Book.open(path) as book:
        backups.take_if_due(book)
        try:
            yield book
        finally:
            backups.take_if_due(book, interval=0)


def run_task(task: Task, path: Path, host: Host, model: str | None) -> State:
    with _opened(path) as book:
        require_doable(task, book.state)
        if needs_writer(task, book.state):
            if model:
                follow(host.fetch(model))
            host.engine(model)  # It loads while the rest is done.
        # The encoder comes with a model of the catalogue. Writing with another does not go online.
        listed = task.action == "advance" and catalogue.find(model or host.chosen or "")
        if task.action in ("extract", "plot") or listed:
            follow(_with_encoder(host, book.state.settings.language))
        follow(perform(task, book, host, Event(), model))
        return book.state


def _with_encoder(host: Host, language: str) -> Work:
    try:
        yield from host.encoders[language].fetch()
    except UserError:
        yield Notice("The encoder could not be downloaded, so texts are compared by their words.")
