import io
import json
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from ex3_models.errors import UserError
from ex3_studio.extract.arrival import Arrival
from ex3_studio.formats import source
from ex3_studio.formats.export import exported
from tests.manuscripts import CHINESE, PROSE, chapters_of, kinds_of, manuscript


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def folder_of(path, files):
    for name, content in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(content, encoding="utf-8")
    return path


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "prose"),
    [
        *((encoding, PROSE) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *((encoding, CHINESE) for encoding in ("utf-8", "utf-16", "gb18030", "big5")),
    ],
    ids=lambda value: value[:9] if value.isascii() else "",
)
def test_encoding_and_line_ends_make_no_difference(imported, encoding, prose, line_end):
    headings = ("Chapter 1", "Chapter 2") if prose == PROSE else ("第一章", "第二章")
    data = manuscript(*headings, prose=prose).replace("\n", line_end).encode(encoding)
    assert chapters_of(imported(data)) == [(heading, [prose]) for heading in headings]


def test_word_keeps_insertions_and_italics_and_drops_deletions(imported):
    document = docx.Document()
    for title in ("Salt", "Rain"):
        document.add_heading(title)
        paragraph = document.add_paragraph("It was ")
        paragraph.add_run("very ").italic = True
        marks = f'{nsdecls("w")} w:id="1" w:author="Ed"'
        paragraph._p.append(
            parse_xml(f"<w:del {marks}><w:r><w:delText>hot.</w:delText></w:r></w:del>")
        )
        paragraph._p.append(parse_xml(f"<w:ins {marks}><w:r><w:t>cold.</w:t></w:r></w:ins>"))
        document.add_paragraph("#")
        document.add_paragraph("Then it thawed.")
    data = io.BytesIO()
    document.save(data)
    scenes = ["It was *very* cold.", "Then it thawed."]
    assert chapters_of(imported(data.getvalue(), ".docx")) == [("Salt", scenes), ("Rain", scenes)]


def epub(pages, **more):
    items = "".join(f'<item id="p{n}" href="p%20{n}.html"/>' for n in range(len(pages)))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="b/c.opf"/></container>',
            "b/c.opf": f"<package>{items}{spine}</package>",
            **{
                f"b/p {n}.html": f"<html><head><title/></head><body>{page}</body></html>"
                for n, page in enumerate(pages)
            },
            **more,
        }
    )


def test_an_epub_with_no_headings_is_cut_at_its_files_and_keeps_styled_italics(imported):
    pages = ['<p>It was <span class="x">very</span>\n cold.</p>', "<div>It&nbsp;thawed.</div>"]
    state = imported(epub(pages, **{"s.css": ".x { font-style: italic }"}), ".epub")
    assert chapters_of(state) == [("", ["It was *very* cold."]), ("", ["It\u00a0thawed."])]


def test_a_folder_is_read_in_the_order_of_its_numbers(imported, tmp_path):
    files = {
        "10 Snow.txt": PROSE,
        "2 Rain.md": f"# Wet\n\n{PROSE}",
        "1 Salt.txt": PROSE,
        ".junk.txt": "x",
    }
    state = imported(folder_of(tmp_path / "Tides", files))
    assert chapters_of(state) == [(title, [PROSE]) for title in ("1 Salt", "Wet", "10 Snow")]


@pytest.mark.parametrize(
    ("ending", "header"), [("md", '+++\nname = "x"\n+++\n'), ("nwd", "%%~name: x\n")]
)
def test_a_novelwriter_project_keeps_its_structure_synopses_and_people(
    imported, tmp_path, ending, header
):
    def item(handle, parent, name, kind="NOVEL", active="yes"):
        return f'<item handle="{handle}" parent="{parent}" class="{kind}"><name active="{active}">{name}</name></item>'

    items = [
        item("r", "None", "Novel"),
        item("a", "r", "One"),
        item("b", "a", "Two"),
        item("c", "r", "Cut", active="no"),
    ]
    items += [item("s", "None", "People", "CHARACTER"), item("d", "s", "Maren Voss", "CHARACTER")]
    texts = {
        "a": "# Ebb\n\n## Salt\n%Synopsis: She waits.\n",
        "b": "### Dawn\n@pov: Maren\n% Synopsis: It starts.\n\nIt was _very_ [i]cold[/i].\n",
        "c": "### Cut\n\nNever mind.",
        "d": "# Maren\n@tag: Maren\n\nShe is deaf.",
    }
    files = {f"content/{handle}.{ending}": header + text for handle, text in texts.items()}
    files["nwProject.nwx"] = (
        f"<x><project><name>Tides</name></project><content>{''.join(items)}</content></x>"
    )
    state = imported(folder_of(tmp_path / "project", files))
    assert [(node.kind, node.title, node.summary) for node in state.outline][:4] == [
        ("book", "Tides", ""), ("part", "Ebb", ""), ("chapter", "Salt", "She waits."), ("scene", "Dawn", "It starts."),
    ]  # fmt: skip
    assert chapters_of(state) == [("Salt", ["It was *very* *cold*."])]
    assert "Never mind." in list(state.outline)[-1].notes
    assert state.cast.called("Maren").notes == "She is deaf."


@pytest.mark.parametrize(
    ("key", "text", "synopsis"),
    [
        ("UUID", "Data/3/content.rtf", "Data/3/synopsis.txt"),
        ("ID", "Docs/3.rtf", "Docs/3_synopsis.txt"),
    ],
)
def test_a_zipped_scrivener_project_keeps_structure_synopses_and_italics(
    imported, key, text, synopsis
):
    binder = f'<BinderItem {key}="3"><Title>Dawn</Title></BinderItem>'
    for number, title, kind in (
        (2, "Salt", "Folder"),
        (1, "Ebb", "Folder"),
        (0, "Draft", "DraftFolder"),
    ):
        binder = f'<BinderItem {key}="{number}" Type="{kind}"><Title>{title}</Title><Children>{binder}</Children></BinderItem>'
    rtf = r"{\rtf1\ansi{\fonttbl{\f0\i Times;}}<$Scr_Ps::0>The caf\'e9 was {\i very} \i cold\i0 .\par It \u28526?ed.}"
    files = {
        "Tides.scrivx": f"<P><Binder>{binder}</Binder></P>",
        f"Files/{text}": rtf,
        f"Files/{synopsis}": "It starts.",
    }
    state = imported(
        zipped({f"Tides.scriv/{name}": content for name, content in files.items()}), ".zip"
    )
    assert kinds_of(state) == "p1 c2"
    assert chapters_of(state) == [("Salt", ["The café was *very* *cold*.\n\nIt 潮ed."])]
    assert state.outline.scenes[0].summary == "It starts."


@pytest.mark.parametrize(
    "lorebook",
    [
        {
            "entries": {
                "0": {
                    "key": ["Gate", "/g.te/i"],
                    "comment": "Saltgate",
                    "content": "Drowned.",
                    "group": "Places",
                }
            }
        },
        {
            "lorebookVersion": 5,
            "entries": [
                {"displayName": "Saltgate", "keys": ["Gate"], "text": "Drowned.", "category": "c"}
            ],
            "categories": [{"id": "c", "name": "Locations"}],
        },
    ],
)
def test_a_lorebook_joins_a_book_once_and_goes_out_again(book, tmp_path, imported, lorebook):
    (tmp_path / "lore.json").write_text(json.dumps(lorebook))
    for _ in range(2):
        Arrival.of(tmp_path / "lore.json").join(book)
    for state in (book.state, imported(exported(book.state, ".json"), ".json")):
        (entity,) = state.cast.entities
        assert (entity.names, entity.kind, entity.notes) == (
            ("Saltgate", "Gate"),
            "place",
            "Drowned.",
        )


BAD = {
    "empty.txt": (b"", "is empty"),
    "blank.md": (b" \n\n", "is empty"),
    "empty.docx": (b"", "is empty"),
    "cut.epub": (epub([PROSE])[:300], "cut off"),
    "cut.docx": (zipped({"word/document.xml": "<w:document"}), "cut off"),
    "cut.json": (b'{"entries": [', "cut off"),
    "locked.docx": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "password-protected"),
    "locked.epub": (epub([PROSE], **{"META-INF/encryption.xml": '<e URI="b/p%200.html"/>'}), "DRM"),
    "text.docx": (PROSE.encode(), r"not a \.docx"),
    "epub.docx": (epub([PROSE]), "not a Word file"),
    "zip.txt": (epub([PROSE]), "zip archive"),
    "pdf.txt": (b"%PDF-1.7", "a PDF"),
    "noise.txt": (bytes(range(256)) * 9, "not readable text"),
    "book.pages": (b"x", "cannot be imported"),
    "bomb.epub": (epub(["a" * 200_000]), "the limit"),
    "long.txt": (b"a" * 200_000, "the limit"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_its_cause_named(tmp_path, monkeypatch, name):
    monkeypatch.setattr(source, "MAX_TEXT_BYTES", 100_000)
    (tmp_path / name).write_bytes(BAD[name][0])
    with pytest.raises(UserError, match=BAD[name][1]):
        Arrival.of(tmp_path / name)


def test_a_project_cannot_read_outside_its_folder(tmp_path):
    (tmp_path / "secret.md").write_text("Private.")
    project = (
        '<x><content><item handle="../../secret" class="NOVEL"><name>n</name></item></content></x>'
    )
    folder = folder_of(tmp_path / "project", {"nwProject.nwx": project, "content/a.md": ""})
    with pytest.raises(UserError, match="outside itself"):
        Arrival.of(folder)
