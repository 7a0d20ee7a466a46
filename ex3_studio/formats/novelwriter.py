"""A novelWriter project: its novel with the synopses, and its notes on people and places."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from lxml.etree import _Element as Element

from ex3_studio.book.records import Entity, EntityKind, Kind
from ex3_studio.formats.document import INNERMOST, Block, Document
from ex3_studio.formats.prose import spans
from ex3_studio.formats.source import Allowance, xml
from ex3_studio.text import decode

PROJECT_FILE = "nwProject.nwx"
_ENTITY_KINDS: dict[str, EntityKind] = {
    "CHARACTER": "character",
    "WORLD": "place",
    "OBJECT": "thing",
    "ENTITY": "group",
}
_HEADINGS: dict[str, Kind] = {"#!": "matter", "#": "part", "##": "chapter", "##!": "chapter"}
_FILE_HEADER = re.compile(r"\A\+\+\+\n.*?\n\+\+\+\n|\A(%%~[^\n]*\n)+", re.DOTALL)
_SHORTCODES = {"i": "*", "b": "**", "u": "*"}


def _value(item: Element, name: str) -> str:
    """Before version 1.4 of the format, what is now an attribute was an element."""
    return item.get(name) or item.findtext(name) or ""


def _in_order(items: list[Element]) -> Iterator[tuple[str, Element]]:
    """Each item with the class of its root folder."""
    children = defaultdict(list)
    for item in items:
        children[item.get("parent", "None")].append(item)
    waiting = [(_value(root, "class"), root) for root in reversed(children.pop("None", []))]
    while waiting:
        root, item = waiting.pop()
        yield root, item
        waiting += [(root, child) for child in reversed(children.pop(item.get("handle", ""), []))]


def read(path: Path, allowance: Allowance) -> Document:
    project = xml(allowance.read(path), path.name)
    title = project.findtext("project/title") or project.findtext("project/name") or ""
    document = Document([], title, project.findtext("project/author") or "")
    set_aside = []
    for root, item in _in_order(project.findall("content/item")):
        files = (path.parent / "content" / f"{item.get('handle')}{end}" for end in (".md", ".nwd"))
        file, name = next(filter(Path.is_file, files), None), item.find("name")
        if not file or name is None or root in ("TRASH", "TEMPLATE"):
            continue
        label, text = name.text or "", _FILE_HEADER.sub("", decode(allowance.read(file), file.name))
        active = name.get("active") or name.get("exported") or item.findtext("exported")
        if root in _ENTITY_KINDS and label.strip():
            document.entities.append(_entity(label, _ENTITY_KINDS[root], text))
        elif root == "NOVEL" and _value(item, "layout") != "NOTE" and active not in ("no", "False"):
            _add(document, label, text)
        else:
            set_aside.append(f"{label}\n\n{text}")
    for text in set_aside:  # As the author's notes, which no model and no export sees.
        document.start("matter", text.partition("\n")[0], 0, notes=text.partition("\n\n")[2])
    return document


def _entity(name: str, kind: EntityKind, text: str) -> Entity:
    tags = re.findall(r"^@tag: *(.+)", text, re.MULTILINE)
    aliases = [alias.strip() for tag in tags for alias in tag.split("|")]
    notes = re.sub(r"^(#+ .*|@tag:.*)\n?|^% *\w+: *", "", text, flags=re.MULTILINE)
    return Entity(id="new", name=name, kind=kind, aliases=tuple(aliases), notes=notes.strip())


def _add(document: Document, label: str, text: str) -> None:
    if not re.search(r"^#{1,4}!? ", text, re.MULTILINE):
        within_chapter = document.marks and document.marks[-1].kind in ("chapter", "scene")
        document.start("scene" if within_chapter else "matter", label)
    tight = False
    for line in map(str.strip, text.splitlines()):
        if heading := re.fullmatch(r"(#{1,4}!?) (.*)", line):
            kind = _HEADINGS.get(heading[1], "scene")
            document.start(kind, heading[2], 0 if kind == "part" else INNERMOST)
        elif line.startswith(("%", "@")) and document.marks:
            last = document.marks[-1]
            if synopsis := re.fullmatch(r"% *synopsis: *(.*)", line, re.IGNORECASE):
                document.marks[-1] = replace(last, summary=f"{last.summary} {synopsis[1]}".strip())
            else:
                document.marks[-1] = replace(last, notes=f"{last.notes}\n{line}".strip())
        elif prose := _without_codes(line):
            document.blocks.append(Block(spans(prose), tight=tight))
        tight = bool(line) and line[0] not in "#%@"


def _without_codes(line: str) -> str:
    line = re.sub(r"^>>? *| *<<?$|\[(vspace|new ?page|br)[^\]]*\]", " ", line, flags=re.IGNORECASE)
    return re.sub(r"\[/?([ibusm]|sup|sub)\]", lambda c: _SHORTCODES.get(c[1], ""), line).strip()
