"""Our own parsers, on input that nobody would write. Each must do its job, or say why not."""

import io
import json
import re
import tempfile
import zipfile
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import cycle
from pathlib import Path
from threading import Event

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.expand.cowriting import Selection
from ex3_studio.expand.start import NewBook
from ex3_studio.extract.arrival import Arrival
from ex3_studio.formats.export import exported
from ex3_studio.formats.report import report
from ex3_studio.studio.tasks import Task, perform
from tests.manuscripts import PROSE, manuscript, words_in
from tests.support import PREMISE, THOROUGH, add_scene, finish


def runs(thorough):
    return settings(
        max_examples=thorough if THOROUGH else thorough // 25,
        suppress_health_check=list(HealthCheck),
    )


def pieces(*rows):
    """Strings made of these fragments, which are parted by bars, and of any characters."""
    fragments = st.sampled_from("|".join(rows).split("|"))
    return st.lists(fragments | st.text(max_size=3), max_size=7).map("".join)


HEADINGS = pieces(
    "Chapter |CHAPTER |Part |Book |Prologue|Epilogue|Contents|THE END|第|章|回|卷|楔子",
    "1|2|3|0|007|²|٣|Ⅻ|I|II|IV|One|Twenty-|Two|the First|一|二|十|百|〇",
    ". |: |\t| |\n|# |### |* * *|_|*|\\|<b>|> |- |===|\u3000|“|by ",
    "9" * 500,
)
REPLIES = pieces(
    ' |\n|\n\n|.|,|"|“|。|*|#|\\|(|[|{{|- |:|<think>|</think>|\0|INT. |Title: |Chapter 1',
    "Maren| Voss|Tobias|Mr. | the| person| place|林小雨|1| took the lamp to the quay.",
)
RTF = r"{\rtf1\ansi{\fonttbl{\f0\i Times;}}The caf\'e9 was {\i very} cold.\par It \u28526?ed.}"
_ITEM = '<BinderItem UUID="{0}" Type="{1}"><Title>T{0}</Title><Children>{2}</Children></BinderItem>'
_CHAPTER = _ITEM.format(1, "", _ITEM.format(2, "", ""))
PROJECTS = {
    "scrivener.zip": {
        "T.scrivx": f"<P>{_ITEM.format(0, 'DraftFolder', _CHAPTER)}</P>",
        "Files/Data/2/content.rtf": RTF,
        "Files/Data/1/notes.rtf": RTF,
    },
    "novelwriter.zip": {
        "nwProject.nwx": '<x><content><item handle="a" class="NOVEL"><name>A</name></item>'
        '<item handle="b" class="CHARACTER"><name>B</name></item></content></x>',
        "content/a.nwd": "%%~name: x\n# Ebb\n## Salt\n%Synopsis: S.\n"
        "### Dawn\n@pov: M\n\nIt [i]was[/i].",
        "content/b.nwd": "# Maren\n@tag: Maren | M\n\nDeaf.",
    },
    "lorebook.json": {
        "": json.dumps({"entries": [{"keys": ["Gate"], "comment": "Saltgate", "content": "Wet."}]})
    },
}
MARKUP = pieces('<|>|"|/|../|\\|{|}|&#0;|%00|#|\n| |null', r"\u|\'|\ansicpg|\bin|\uc|-|9|99999999")
SPLICES = st.lists(
    st.tuples(st.integers(0, 10**6), st.integers(0, 8), MARKUP), min_size=1, max_size=3
)


def brought(name, data, folder):
    (file := Path(folder, name)).write_bytes(data)
    Arrival.of(file).create(Path(folder, "book"))
    return Book.read(Path(folder, "book"))


@cache
def members(name):
    if name in PROJECTS:
        return PROJECTS[name]
    with tempfile.TemporaryDirectory() as folder:
        state = brought("a.txt", manuscript("Chapter 1", "Chapter 2").encode(), folder)
    with zipfile.ZipFile(io.BytesIO(exported(state, Path(name).suffix))) as archive:
        wanted = r".*(Types\].xml|\.rels|document.xml|container.xml|\.opf|\.xhtml|\.css)"
        names = sorted(each for each in archive.namelist() if re.fullmatch(wanted, each))
        return {each: archive.read(each).decode() for each in names}


@runs(1000)
@given(st.lists(HEADINGS | st.just(PROSE), max_size=12), st.sampled_from(["a.txt", "a.md"]))
@example(["o A bullet", "ı", "ſıx", PROSE], "a.txt")
def test_whatever_the_headings_no_paragraph_is_lost(lines, name):
    text = "\n\n".join(lines)
    with tempfile.TemporaryDirectory() as folder, suppress(UserError):
        state = brought(name, text.encode("utf-8-sig"), folder)
        assert Counter(words_in(state))["thumb."] == lines.count(PROSE)
        for extension in (".md", ".epub"):
            exported(state, extension)


@pytest.mark.parametrize("name", [*PROJECTS, "book.epub", "book.docx"])
@runs(1000)
@given(pick=st.integers(0, 99), splices=SPLICES)
@example(pick=1, splices=[(0, 0, "\\uc")])
@example(pick=0, splices=[(30, 1, "")])
def test_a_mangled_project_is_read_or_refused(name, pick, splices):
    files = dict(members(name))
    member = list(files)[pick % len(files)]
    for place, length, new in splices:
        at = place % (len(files[member]) + 1)
        files[member] = files[member][:at] + new + files[member][at + length :]
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for each, content in files.items():
            archive.writestr(each or "only", content)
    with tempfile.TemporaryDirectory() as folder, suppress(UserError):
        state = brought(name, files[""].encode() if "" in files else data.getvalue(), folder)
        assert report(state)["outline"]["kind"] == "book"


@pytest.mark.parametrize("action", ["advance", "extract", "plot", "cowrite", "ideas", "ask"])
@runs(150)
@given(
    replies=st.lists(st.none() | REPLIES, min_size=1, max_size=7),
    form=st.sampled_from(["prose", "screenplay"]),
    language=st.sampled_from(["en", "zh"]),
)
def test_whatever_the_model_replies_the_authors_words_stand(
    host, engine, action, replies, form, language
):
    answers = cycle(replies)
    engine.answer = lambda request: next(answers)
    with tempfile.TemporaryDirectory() as folder:
        new = NewBook(PREMISE, language=language, words=200, chapters=2, scenes=1, form=form)
        new.create(path := Path(folder, "book"))
        with Book.open(path) as book, suppress(UserError):
            own = None if action in ("advance", "plot") else add_scene(book, PROSE)
            node = own if action in ("cowrite", "ideas") else "book"
            selection = Selection("rewrite", 0, 40) if replies[0] else None
            task = Task(action, node, "Who is late?", count=1, selection=selection, seed=1)
            finish(perform(task, book, host, Event()))
        state = Book.read(path)
        assert not own or state.text(own) == PROSE
        assert report(state) == report(book.state)
