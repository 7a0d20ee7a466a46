"""Sends a book out, in the format that a file's extension names."""

from pathlib import Path

from ex3_models.disk import replace_file
from ex3_models.errors import UserError
from ex3_studio.book.state import State
from ex3_studio.formats import markdown
from ex3_studio.formats.manuscript import Manuscript

_WRITERS = {".md": markdown.write}


def exported(state: State, extension: str) -> bytes:
    if extension.lower() not in _WRITERS:
        raise UserError(f"The file's name must end in one of {', '.join(_WRITERS)}.")
    return _WRITERS[extension.lower()](Manuscript.of(state))


def export(state: State, book: Path, file: Path) -> None:
    if file.resolve().parent == (book / "scenes").resolve():
        raise UserError("That folder holds the book's own scenes; export to another.")
    if not file.parent.is_dir():
        raise UserError(f"There is no folder {file.parent}; make it, or export to another.")
    replace_file(file, exported(state, file.suffix))
