"""The folder of books that the studio lists."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename

from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_studio.book.backups import Backups, restore_backup, taken
from ex3_studio.book.book import Book
from ex3_studio.book.folder import Folder
from ex3_studio.book.journal import Journal

_NAME_BYTES = 120


@dataclass(frozen=True)
class Spine:
    """What the library shows of a book."""

    name: str
    changed: float
    title: str = ""
    about: str = ""
    words: int = 0
    chapters: int = 0
    unread: int = 0
    """Words that Extract has still to read."""
    problem: str = ""


def file_name(title: str) -> str:
    """A name that every platform takes, and that leads nowhere else."""
    name = sanitize_filename(" ".join(title.split()), platform="universal", max_len=_NAME_BYTES)
    return name.strip(". ") or "Untitled"


class Library:
    def __init__(self, home: Home) -> None:
        self.folder, self._backups = home.books, home.backups
        self._spines: dict[str, Spine] = {}

    def path(self, name: str) -> Path:
        if name not in self._names():
            raise UserError(f"The library has no book called {name}.")
        return self.folder / name

    def begun(self, name: str) -> float:
        try:
            with closing(Journal(Folder(self.path(name)).journal)) as journal:
                return journal.begun
        except sqlite3.Error as error:
            raise Folder(self.path(name)).damaged("history.sqlite") from error

    def free_path(self, title: str) -> Path:
        name = file_name(title)
        paths = (self.folder / (f"{name} {n}" if n > 1 else name) for n in count(1))
        return next(path for path in paths if not path.exists())

    def backups(self, name: str) -> dict[str, Path]:
        """By their names, newest first."""
        return {file.name: file for file in Backups(self._backups, self.path(name)).files()}

    def restore(self, name: str, backup: str) -> str:
        """Gives the name of the new book."""
        if not (file := self.backups(name).get(backup)):
            raise UserError("That backup is no longer kept; choose another.")
        path = self.free_path(f"{name[:30]}, restored from {taken(file).astimezone():%Y-%m-%d}")
        restore_backup(file, path)
        return path.name

    def spines(self) -> list[Spine]:
        """The book last worked on comes first."""
        self._spines = {name: self._spine(name) for name in self._names()}
        return sorted(self._spines.values(), key=lambda spine: -spine.changed)

    def _names(self) -> list[str]:
        found = self.folder.glob("[!.]*")
        return [path.name for path in found if Folder(path).holds_a_book()]

    def _spine(self, name: str) -> Spine:
        changed = (self.folder / name).stat().st_mtime  # Each save makes and removes a journal.
        if (known := self._spines.get(name)) and known.changed == changed and not known.problem:
            return known
        try:
            state = Book.read(self.folder / name)
        except UserError as error:
            return Spine(name, changed, problem=str(error))
        root = state.outline.root
        chapters = len(state.outline.chapters)
        about = state.settings.premise or root.summary
        unread = sum(state.words(s) for s in state.outline.scenes if state.is_unread(s))
        return Spine(name, changed, root.title, about, state.words(root), chapters, unread)
