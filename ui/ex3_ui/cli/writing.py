"""The commands that set a model to work on a book."""

from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Annotated

from typer import Option

from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.book.backups import Backups
from ex3_studio.book.book import Book
from ex3_studio.book.state import State
from ex3_studio.expand.pacing import require_something_to_go_on
from ex3_studio.studio.tasks import Task, perform
from ex3_ui.cli.bars import follow
from ex3_ui.cli.books import BookPath

Model = Annotated[
    str | None,
    Option(help="A catalogue name, a GGUF file, or a Hugging Face repository or folder."),
]


def write(
    book: BookPath,
    model: Model = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same book.")] = None,
) -> None:
    """Write and accept all that is unwritten. Run it again to resume."""
    state = _run(Task("advance") if seed is None else Task("advance", seed=seed), book, model)
    root = state.outline.root
    scenes = len(state.outline.scenes)
    print(f"{state.outline.label(root)}: {state.words(root):,} words in {scenes} scenes")


def _run(task: Task, path: Path, model: str | None) -> State:
    home = Home.find()
    backups = Backups(home.backups, path)
    with Book.open(path) as book, closing(Host(home)) as host:
        require_something_to_go_on(book.state)  # Before a download, not after it.
        if model:
            follow(host.shelf.get(model))
        host.engine(model)  # It loads while the backup is taken.
        backups.take_if_due(book)
        try:
            follow(perform(task, book, host, Event(), model))
        finally:
            backups.take_if_due(book, interval=0)
        return book.state
