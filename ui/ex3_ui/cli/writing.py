"""The commands that set a model to work on a book."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Annotated

from typer import Argument, Option

from ex3_models import catalogue
from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.book.backups import Backups
from ex3_studio.book.book import Book
from ex3_studio.book.records import MAX_STRENGTH
from ex3_studio.book.state import State
from ex3_studio.run import Notice, Work
from ex3_studio.studio.tasks import Task, needs_writer, perform, require_doable
from ex3_ui.cli.bars import follow
from ex3_ui.cli.books import BookPath, Chapters, described

Model = Annotated[
    str | None,
    Option(help="A catalogue name, a GGUF file, or a Hugging Face repository or folder."),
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
    books: Annotated[list[Path], Argument(metavar="BOOK...", help="Read one after another.")],
    model: Model = None,
    chapters: Chapters = "",
) -> None:
    """Fill in the outline and the cast from the text. Run it again to resume."""
    task = Task("extract", chapters=chapters)
    for book in books:  # A mistake in the last is not left to be found in the morning.
        require_doable(task, Book.read(book))
    with closing(Host(Home.find())) as host:
        for book in books:
            state = run_task(task, book, host, model)
            read = sum(not state.is_unread(scene) for scene in state.outline.scenes)
            print(f"{described(state)}; {read:,} read, {len(state.cast.entities):,} entities")


def run_task(task: Task, path: Path, host: Host, model: str | None) -> State:
    backups = Backups(Home.find().backups, path)
    with Book.open(path) as book:
        require_doable(task, book.state)
        if needs_writer(task, book.state):
            if model:
                follow(host.shelf.get(model))
            host.engine(model)  # It loads while the rest is done.
        backups.take_if_due(book)
        # The encoder comes with a model of the catalogue. Writing with another does not go online.
        listed = task.action == "advance" and catalogue.find(model or host.chosen or "")
        if task.action in ("extract", "plot") or listed:
            follow(_with_encoder(host, book.state.settings.language))
        try:
            follow(perform(task, book, host, Event(), model))
        finally:
            backups.take_if_due(book, interval=0)
        return book.state


def _with_encoder(host: Host, language: str) -> Work:
    try:
        yield from host.encoders[language].fetch()
    except UserError:
        yield Notice("The encoder could not be downloaded, so texts are compared by their words.")
