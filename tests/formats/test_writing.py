import io
import shutil
import subprocess

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ex3_models.errors import UserError
from ex3_studio.book import editing, entities
from ex3_studio.formats.export import exported
from ex3_studio.formats.prose import Span, plain, spans, stored
from tests.manuscripts import CHINESE, PROSE, chapters_of, kinds_of, manuscript
from tests.support import add_scene, type_in

FORMATS = [".txt", ".md", ".docx", ".epub"]
AWKWARD = (
    "<b>Hi</b> & ${x} {{y}} 2 * 3 and snake_case, **so** *there*.\n\nA line,  \nAnd its fellow."
)


@pytest.fixture
def finished(book):
    """Two parts; a prologue; a chapter of two scenes; a chapter still to write."""
    type_in(book, "book", "Tides <&>", "title")
    type_in(book, "book", "Ann Lee", "author")
    for titles in (("Ebb", "Prologue", "Salt"), ("", "", "Snow")):
        part = editing.add(book, "book", "part")
        type_in(book, part, titles[0], "title")
        for title in titles[1:]:
            type_in(book, editing.add(book, part, "chapter"), title, "title")
            for text in {"Salt": (PROSE, AWKWARD), "Snow": ()}.get(title, (PROSE,)):
                type_in(book, add_scene(book, text, "A summary."), "SECRET", "notes")
    return book


@pytest.mark.parametrize("extension", FORMATS)
def test_an_export_comes_back_as_the_same_chapters_and_words(finished, imported, extension):
    state = imported(exported(finished.state, extension), extension)
    assert chapters_of(state) == [
        ("Prologue", [PROSE]),
        ("Chapter 1: Salt", [PROSE, AWKWARD]),
        ("Chapter 2", [PROSE]),
        ("Chapter 3: Snow", []),
    ]
    assert kinds_of(state) == "p1 c2 c2 p1 c2 c2"
    assert (state.outline.root.title, state.settings.author) == ("Tides <&>", "Ann Lee")
    assert exported(state, ".txt") == exported(finished.state, ".txt")


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize(
    "text",
    [
        manuscript("第一章 雨", "第二章 雪", prose=CHINESE),
        manuscript("THE WRECK", "SALT", "HOME"),
        f"{PROSE}\n\n* * *\n\n{PROSE}",
        manuscript("Dedication\n\nFor my mother.\n\nChapter 1", "Chapter 2", "Acknowledgements"),
    ],
    ids=["Chinese", "titles", "no headings", "matter"],
)
def test_an_imported_book_goes_round_unchanged(imported, text, extension):
    state = imported(text)
    assert chapters_of(imported(exported(state, extension), extension)) == chapters_of(state)


def test_chosen_chapters_keep_their_numbers_and_their_part(finished, imported):
    text = exported(finished.state, ".txt", "3").decode()
    assert all(heading in text for heading in ("Part 2", "Chapter 2"))
    assert "Salt" not in text
    with pytest.raises(UserError, match="4 chapters"):
        exported(finished.state, ".txt", "9")


def test_word_has_a_title_page_a_running_header_and_double_spacing(finished):
    document = docx.Document(io.BytesIO(exported(finished.state, ".docx")))
    assert [p.text for p in document.paragraphs[:3]] == [
        "Ann Lee\tAbout 300 words",
        "Tides <&>",
        "by Ann Lee",
    ]
    header = document.sections[0].header.paragraphs[0]
    assert header.text.startswith("Lee / TIDES <&> / ")
    assert "PAGE" in header._p.xml
    assert document.paragraphs[-2].style.paragraph_format.line_spacing == 2


def test_the_bible_has_the_outline_and_the_cast_but_no_private_notes(finished):
    entities.save_entity(finished, None, "Maren", "character", ["Mar"], "She is deaf.")
    text = exported(finished.state, ".md", bible=True).decode()
    assert all(words in text for words in ("Chapter 1: Salt", "A summary.", "Maren / Mar", "deaf"))
    assert "SECRET" not in text


@pytest.mark.skipif(not shutil.which("epubcheck"), reason="epubcheck is not on PATH")
def test_epubcheck_passes(finished, tmp_path):
    add_scene(finished, "A bell\x07 and 潮水.")
    (tmp_path / "book.epub").write_bytes(exported(finished.state, ".epub"))
    tool = shutil.which("epubcheck")
    with open(tool, "rb") as file:  # noqa: PTH123
        is_jar = b".jar" in tool.encode() or file.read(2) == b"PK"  # As Debian installs it.
    command = ["java", "-jar", tool] if is_jar else [tool]
    done = subprocess.run(
        [*command, "--failonwarnings", tmp_path / "book.epub"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@given(
    st.lists(st.tuples(st.text("ab *_\\“.潮", min_size=1, max_size=6), st.booleans()), max_size=5)
)
def test_whatever_a_paragraph_holds_is_stored_without_loss(pieces):
    paragraph = [Span(text, italic) for text, italic in pieces]
    assert plain(spans(stored(paragraph))) == plain(paragraph).strip()
