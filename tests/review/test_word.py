import shutil
import subprocess
from copy import deepcopy

import docx
import pytest
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from hypothesis import given
from hypothesis import strategies as st

from ex3_models.errors import UserError
from ex3_studio.book import editing
from ex3_studio.book.anchors import anchor_at
from ex3_studio.book.book import Book
from ex3_studio.diff import applied
from ex3_studio.formats.export import export
from ex3_studio.formats.flat import Styled, flatten
from ex3_studio.formats.prose import Span
from ex3_studio.formats.report import report
from ex3_studio.review import amendments, comments
from ex3_studio.review.word import read_review
from tests.sagas import written
from tests.support import QUAY, ex3, shown, type_in

FIRST = f"{QUAY}\n\nIt was *very* cold, and _nobody_ came.\n\nThe tide turned."
SECOND = "Ilse counted the barrels twice.\n\nOne was missing.\n\n“Find it,” she said."
THIRD = "潮水退了。Tobias rowed out alone, and he did not look back."


@pytest.fixture
def book(home):
    text = f"# Chapter 1: Salt\n\n{FIRST}\n\n* * *\n\n{SECOND}\n\n# Chapter 2: Oars\n\n{THIRD}"
    with Book.open(written(home.books / "Tides", text)) as opened:
        type_in(opened, opened.state.outline.scenes[0].id, FIRST)
        yield opened


class Word:
    """Marks a file up as Word does."""

    def __init__(self, book, file, **options):
        export(book.state, book.path, file, **options)
        self.file, self.document = file, docx.Document(file)

    def run(self, words):
        """The run that has just these words, cut out of its own."""
        run = next(r for p in self.document.paragraphs for r in p.runs if words in r.text)
        before, _, after = run.text.partition(words)
        for text, put in ((before, run._r.addprevious), (after, run._r.addnext)):
            if text:
                put(other := deepcopy(run._r))
                other.text = text
        run.text = words
        return run

    def tracked(self, tag, by):
        stamp = {qn("w:id"): "9", qn("w:author"): by, qn("w:date"): "2027-01-04T10:00:00Z"}
        return OxmlElement(tag, stamp)

    def insert(self, after, words, by="Eve"):
        after.addnext(mark := self.tracked("w:ins", by))
        mark.append(run := OxmlElement("w:r"))
        run.text = words

    def replace(self, old, new="", by="Eve"):
        run = self.run(old)._r
        run.addnext(mark := self.tracked("w:del", by))
        mark.append(run)
        run.find(qn("w:t")).tag = qn("w:delText")
        if new:
            self.insert(mark, new, by)
        return mark.getparent()

    def delete_paragraph(self, text):
        self.replace(text).get_or_add_pPr().append(properties := OxmlElement("w:rPr"))
        properties.append(self.tracked("w:del", "Eve"))

    def saved(self):
        self.document.save(self.file)
        return self.file


def through_libreoffice(file):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not on PATH")
    folder = file.parent / "again"
    profile = f"-env:UserInstallation={(file.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "docx", "--outdir", folder, file]
    subprocess.run(command, check=True, capture_output=True)
    return folder / file.name


def suggested(book):
    return [(each["old"], each["new"], each["by"]) for each in report(book.state)["suggestions"]]


def threads(book):
    found = report(book.state)["comments"]
    return [(each["quote"], *((r["by"], r["text"]) for r in each["remarks"])) for each in found]


def texts(book):
    return [book.state.text(scene.id) for scene in book.state.outline.scenes]


@pytest.mark.parametrize("resave", [lambda file: file, through_libreoffice])
def test_a_marked_copy_gives_exactly_its_changes_and_comments(book, tmp_path, resave):
    first, second, _ = (scene.id for scene in book.state.outline.scenes)
    with book.signed("Ann"):
        start = FIRST.index("gulls")
        comments.comment(book, first, "Too many birds?", anchor_at(FIRST, start, start + 5))
        comments.comment(book, second, "Is this needed?")
    word = Word(book, tmp_path / "out.docx", comments=True)
    word.replace("walked", "ran")
    word.insert(word.run("him her")._r, " red", by="Max")
    word.replace(" and Maren sighed")
    word.document.add_comment(word.run("gulls"), "Keep them.", "Eve")
    word.document.add_comment(word.run("locked his door"), "Why?\nHe never does.", "Eve")
    word.run("nobody").text = "no one"
    word.run("turned").italic = True
    word.delete_paragraph("One was missing.")
    word.replace("Oars", "Adrift")
    word.replace("退了", "涨了")
    file = resave(word.saved())
    type_in(book, first, own := f"A new opening.\n\n{FIRST.replace('her lamp', 'the lamp')}")
    type_in(book, editing.add(book, second, "scene"), "A scene that the editor never saw.")
    before = texts(book)

    assert read_review(book, file) == (8, 2)
    assert suggested(book) == [
        ("walked", "ran", "Eve"),
        ("", " red", "Max"),
        (" and Maren sighed", "", "Eve"),
        ("nobody", "no one", "Eve"),
        ("turned", "*turned*", "Eve"),
        ("One was missing.\n\n", "", "Eve"),
        ("Chapter 2: Oars", "Chapter 2: Adrift", "Eve"),
        ("退了", "涨了", "Eve"),
    ]
    assert threads(book) == [
        ("gulls", ("Ann", "Too many birds?"), ("Eve", "Keep them.")),
        ("", ("Ann", "Is this needed?")),
        ("locked his door", ("Eve", "Why?\nHe never does.")),
    ]
    assert texts(book) == before
    assert read_review(book, file) == (0, 0)
    amendments.accept_amendments(book, [a.id for a in book.state.amendments.values() if a.anchor])
    for old, new, _ in (
        ("walked", "ran", 0),
        ("him her", "him her red", 0),
        (" and Maren sighed", "", 0),
    ):
        own = own.replace(old, new)
    assert texts(book)[0] == own.replace("nobody", "no one").replace("turned", "*turned*")


@pytest.mark.parametrize("chapters", ["", "1"])
@pytest.mark.parametrize("stamped", [True, False])
def test_an_untouched_copy_gives_nothing_though_the_author_has_written_on(
    book, tmp_path, chapters, stamped
):
    word = Word(book, tmp_path / "out.docx", chapters=chapters)
    if not stamped:
        word.document.core_properties.keywords = ""
    type_in(book, book.state.outline.scenes[1].id, f"{SECOND.replace('twice', 'again')}\n\nMore.")
    assert read_review(book, word.saved()) == (0, 0)


def test_paragraphs_are_added_and_cut_at_the_edges_of_scenes(book, tmp_path):
    word = Word(book, tmp_path / "out.docx")
    by_text = {paragraph.text: paragraph for paragraph in word.document.paragraphs}
    by_text["#"].insert_paragraph_before("She went in.")
    by_text["Ilse counted the barrels twice."].insert_paragraph_before("Night fell.")
    by_text["One was missing."].insert_paragraph_before("")
    word.delete_paragraph("“Find it,” she said.")
    word.document.add_paragraph("He was gone.")
    read_review(book, word.saved(), by="Ed")
    amendments.accept_amendments(book, list(book.state.amendments))
    assert texts(book) == [
        f"{FIRST}\n\nShe went in.",
        "Night fell.\n\nIlse counted the barrels twice.\n\nOne was missing.",
        f"{THIRD}\n\nHe was gone.",
    ]
    assert threads(book) == []


def test_a_change_to_words_that_the_author_has_rewritten_is_shown_and_not_applied(book, tmp_path):
    word = Word(book, tmp_path / "out.docx")
    word.replace("walked", "ran")
    type_in(book, book.state.outline.scenes[0].id, FIRST.replace("walked", "limped"))
    read_review(book, word.saved())
    assert [each.adrift for each in book.state.amendments.values()] == [True]


def test_a_copy_of_another_book_is_refused(book, tmp_path):
    other = docx.Document()
    other.add_paragraph("Call me Ishmael. Some years ago, never mind how long precisely.")
    other.save(tmp_path / "other.docx")
    with pytest.raises(UserError, match="not a copy of this book"):
        read_review(book, tmp_path / "other.docx")


def test_a_whole_novel_comes_back_by_the_command_line(shared_data, tmp_path):
    path = tmp_path / "Pride"
    ex3("import", shared_data / "novels" / "pride_and_prejudice.txt", path)
    with Book.open(path) as book:
        word = Word(book, tmp_path / "out.docx")
    word.replace("universally acknowledged", "widely known")
    word.run("ardently I admire").text = "much I admire"
    ended = ex3("import", through_libreoffice(word.saved()), path, "--review")
    assert ended.stdout == "2 suggestions and 0 comments added\n"
    assert [(each["old"], each["new"]) for each in shown(path)["suggestions"]] == [
        ("universally acknowledged", "widely known"),
        ("ardently", "much"),
    ]


@given(st.data())
def test_any_change_to_the_words_is_one_that_the_scene_can_take(data):
    flat = flatten("She *never* said _so_,  \nand **left**.\n\nIt was 2 \\* 3 o’clock.")
    start = data.draw(st.integers(0, len(flat.text)))
    end = data.draw(st.integers(start, len(flat.text)))
    new = Styled.of(
        [Span(data.draw(st.sampled_from(["", "new", "a*b"])), data.draw(st.booleans()))]
    )
    edit = flat.edit(start, end, new)
    wanted = flat.styled[:start] + new + flat.styled[end:]
    assert flatten(applied(flat.source, [edit] if edit else [])).text.split() == wanted.text.split()


def test_a_comment_on_a_scene_that_has_since_been_deleted_is_still_shown(book, tmp_path):
    word = Word(book, tmp_path / "out.docx")
    word.document.add_comment(word.run("barrels"), "Of what?", "Eve")
    editing.delete(book, book.state.outline.scenes[1].id)
    read_review(book, word.saved())
    assert threads(book) == [("barrels", ("Eve", "Of what?"))]
