"""The commands that need no model."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ex3_models.home import Home
from ex3_studio.book.backups import Backups, restore_backup
from ex3_studio.book.book import Book
from ex3_studio.book.folder import Folder
from ex3_studio.book.records import Form, Language, PointOfView, Tense
from ex3_studio.book.state import State
from ex3_studio.expand.start import NewBook
from ex3_studio.formats.report import report
from ex3_ui.messages import counted

BookPath = Annotated[Path, Argument(metavar="BOOK", help="The book's folder.")]
Chapters = Annotated[str, Option(help="Only these, such as 1-3,7.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


def new(
    book: BookPath,
    premise: Annotated[str, Option(help="Who it is about, and what stands in their way.")] = "",
    title: Annotated[str, Option(help="Without one, the model proposes one.")] = "",
    genre: Annotated[str, Option(help="Enough to start from, without a premise.")] = "",
    language: Annotated[Language | None, Option(help="By default, that of the premise.")] = None,
    words: Annotated[int | None, Option(help="The length of the whole book.")] = None,
    chapters: Annotated[int | None, Option(help="By default, what suits the length.")] = None,
    scenes: Annotated[int | None, Option(help="Scenes in each chapter.")] = None,
    point_of_view: PointOfView = "third",
    tense: Tense = "past",
    style: Annotated[str, Option(help="Notes on style, for the model.")] = "",
    author: str = "",
    cast_from: Annotated[Path | None, Option(help="A book whose entities to start with.")] = None,
    form: Form = "prose",
) -> None:
    """Start a book, from a premise or blank."""
    NewBook(
        premise,
        title,
        genre,
        language,
        words,
        chapters,
        scenes,
        point_of_view,
        tense,
        style,
        author,
        cast_from,
        form,
    ).create(book)
    print(book)


def show(book: BookPath, as_json: AsJson = False) -> None:
    """Print a book's outline and entities; as JSON, its text too."""
    state = Book.read(book)
    if as_json:
        print(json.dumps(report(state), ensure_ascii=False))
        return
    for node in state.outline:
        indent = "  " * (len(state.outline.path(node)) - 1)
        about = f"{node.kind}, {state.status(node)}, {counted(state.words(node), 'word')}"
        print(f"{indent}{state.outline.label(node)} ({about})")
        if node.summary:
            print(f"{indent}  {node.summary}")
    for entity in state.cast.entities:
        print(f"\n{', '.join(entity.names)} ({entity.kind})")
        for fact in state.history_of(entity):
            print(f"  {fact.text}")


def bring(
    file: Annotated[Path, Argument(metavar="FILE", help="A file, a folder or a project.")],
    book: BookPath,
    review: Annotated[
        bool, Option("--review", help="FILE is an editor's copy of this book's .docx export.")
    ] = False,
    by: Annotated[str, Option(help="The editor's name, in place of those in the file.")] = "",
) -> None:
    """Make a book from a manuscript; or add a lorebook, or an editor's marks, to a book."""
    if review:
        from ex3_studio.review.word import read_review

        with Book.open(book) as opened:
            suggestions, comments = read_review(opened, file, by)
        print(f"{counted(suggestions, 'suggestion')} and {counted(comments, 'comment')} added")
        return
    from ex3_studio.extract.arrival import Arrival

    arrival = Arrival.of(file)
    if not arrival.document.blocks and Folder(book).holds_a_book():
        with Book.open(book) as opened:
            print(f"{counted(arrival.join(opened), 'entry', 'entries')} added")
        return
    arrival.create(book)
    print(described(Book.read(book)))


def described(state: State) -> str:
    outline = state.outline
    words = counted(state.words(outline.root), "word")
    chapters = counted(len(outline.chapters), "chapter")
    scenes = counted(len(outline.scenes), "scene")
    return f"{outline.label(outline.root)}: {words} in {chapters} and {scenes}"


def export(
    book: BookPath,
    file: Annotated[
        Path, Argument(metavar="FILE", help=".docx, .epub, .md, .txt, .fountain or .json")
    ],
    chapters: Chapters = "",
    bible: Annotated[bool, Option("--bible", help="The outline and the entities instead.")] = False,
    comments: Annotated[bool, Option("--comments", help="Put open comments in a .docx.")] = False,
) -> None:
    """Write a book to a file, in the format that its extension names; .json is a lorebook."""
    from ex3_studio.formats.export import export

    export(Book.read(book), book, file, chapters, bible, comments)
    print(file)


def backups(book: BookPath) -> None:
    """List a book's backups, newest first. Each is a zip of the book's folder."""
    for file in Backups(Home.find().backups, book).files():
        print(file)


def restore(
    backup: Annotated[Path, Argument(metavar="BACKUP", help="One that `ex3 backups` lists.")],
    book: BookPath,
) -> None:
    """Make a new book from a backup."""
    restore_backup(backup, book)
    print(described(Book.read(book)))
