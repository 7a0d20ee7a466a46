"""A Scrivener 2 or 3 project: the draft folder, with its synopses and notes."""

import re
from pathlib import Path

from lxml.etree import _Element as Element
from striprtf.striprtf import rtf_to_text

from ex3_models.errors import UserError
from ex3_studio.book.records import Kind
from ex3_studio.formats.document import Block, Document
from ex3_studio.formats.prose import Span, joined
from ex3_studio.formats.source import Allowance, damaged, xml
from ex3_studio.text import decode

_ITALIC, _UPRIGHT = "\ue000", "\ue001"
_RTF_TOKEN = re.compile(r"\\([a-z]+)(-?\d+)? ?|\\.|[{}]", re.DOTALL)
_PLACEHOLDER = re.compile(r"<!?\$Scr[^<>]*>")
# Where an item's files are in version 3, and in version 2.
_FILES = {
    "text": ("Data/{}/content.rtf", "Docs/{}.rtf"),
    "notes": ("Data/{}/notes.rtf", "Docs/{}_notes.rtf"),
    "synopsis": ("Data/{}/synopsis.txt", "Docs/{}_synopsis.txt"),
}


def rtf_blocks(rtf: str) -> list[Block]:
    """striprtf drops italics, so each change of slant is first written into the text."""
    slants = [False]

    def noting(token: re.Match[str]) -> str:
        before = slants[-1]
        if token[0] == "{":
            slants.append(before)
        elif token[0] == "}" and len(slants) > 1:
            slants.pop()
        elif token[1] in ("i", "plain"):
            slants[-1] = token[1] == "i" and token[2] != "0"
        return token[0] + ("" if slants[-1] == before else _ITALIC if slants[-1] else _UPRIGHT)

    try:
        text = rtf_to_text(_RTF_TOKEN.sub(noting, rtf), errors="replace")
    except (TypeError, ValueError, LookupError, OverflowError) as error:  # It checks nothing.
        raise damaged("A document of the Scrivener project") from error
    # RTF spells a character past U+FFFF as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    blocks, italic = [], False
    for line in _PLACEHOLDER.sub("", text).splitlines():
        spans = []
        for piece in re.split(f"([{_ITALIC}{_UPRIGHT}])", line):
            if piece in (_ITALIC, _UPRIGHT):
                italic = piece == _ITALIC
            else:
                spans.append(Span(piece, italic))
        blocks.append(Block(joined(spans)))
    return [block for block in blocks if block.text]


def read(path: Path, allowance: Allowance) -> Document:
    draft = xml(allowance.read(path), path.name).find(".//BinderItem[@Type='DraftFolder']")
    if draft is None:
        raise UserError(f"{path.name} has no draft folder; open it in Scrivener and save it again.")
    document = Document([], path.stem)

    def stored(item: Element, what: str) -> str:
        key = item.get("UUID") or item.get("ID")
        files = (path.parent / "Files" / place.format(key) for place in _FILES[what])
        file = next(filter(Path.is_file, files), None)
        return decode(allowance.read(file), file.name) if file else ""

    def add(item: Element, depth: int, in_chapter: bool) -> None:
        children = item.findall("Children/BinderItem")
        kind: Kind = "scene" if in_chapter else "chapter"
        if not in_chapter and any(
            child.find("Children/BinderItem") is not None for child in children
        ):
            kind = "part"
        document.start(
            kind,
            item.findtext("Title") or "",
            depth,
            summary=stored(item, "synopsis").strip(),
            notes="\n".join(block.text for block in rtf_blocks(stored(item, "notes"))),
        )
        document.blocks += rtf_blocks(stored(item, "text"))
        for child in children:
            add(child, depth + 1, kind != "part")

    for item in draft.findall("Children/BinderItem"):
        add(item, 0, False)
    return document
