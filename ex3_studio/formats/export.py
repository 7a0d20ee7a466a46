"""Sends a book out, in the format that a file's extension names."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from ex3_models.disk import replace_file
from ex3_models.errors import UserError
from ex3_studio.book.records import FILES
from ex3_studio.book.state import State
from ex3_studio.formats import lorebook
from ex3_studio.formats.manuscript import manuscript, open_comments, story_bible
from ex3_studio.formats.marked_copy import STAMP

_WRITERS = {
    ".docx": "docx",
    ".epub": "epub",
    ".md": "markdown",
    ".txt": "text",
    ".fountain": "fountain",
}
_LOREBOOK = ".json"


def exported(
    state: State, extension: str, chapters: str = "", bible: bool = False, comments: bool = False
) -> bytes:
    """`chapters`: such as "1-3, 7". None given means the whole book."""
    if comments and (bible or extension.lower() != ".docx"):
        raise UserError("Only a manuscript in a .docx file can carry comments.")
    if extension.lower() == _LOREBOOK:
        return lorebook.write(state)
    if extension.lower() not in _WRITERS:
        raise UserError(f"The file's name must end in one of {', '.join([*_WRITERS, _LOREBOOK])}.")
    chosen = state.outline.chapters_numbered(chapters) if chapters.strip() else None
    writer = import_module(f"{__package__}.{_WRITERS[extension.lower()]}")
    if bible:
        return bytes(writer.write(story_bible(state)))
    stamp = STAMP.format(version=state.version, chapters="".join(chapters.split())).strip()
    notes = open_comments(state) if comments else ()
    return bytes(writer.write(replace(manuscript(state, chosen), notes=notes, stamp=stamp)))


def export(
    state: State,
    book: Path,
    file: Path,
    chapters: str = "",
    bible: bool = False,
    comments: bool = False,
) -> None:
    own = {(book / name).resolve() for name in FILES}
    if file.resolve() in own or file.resolve().parent == (book / "scenes").resolve():
        raise UserError("That would overwrite a file of the book itself; export to another folder.")
    if not file.parent.is_dir():
        raise UserError(f"There is no folder {file.parent}; make it, or export to another.")
    replace_file(file, exported(state, file.suffix, chapters, bible, comments))
