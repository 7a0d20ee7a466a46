"""Reads a Word file as its editor left it: with what was inserted and deleted, and the comments."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

from ex3_models.errors import UserError
from ex3_studio.formats.flat import BOLD, ITALIC, LINE_BREAK, Styled
from ex3_studio.formats.source import Allowance, xml

KEPT, INSERTED, DELETED = range(3)
STAMP = "ex3-version-{version} {chapters}"
_STAMPED = re.compile(r"ex3-version-(\d{1,12})[ ,]*([\d\s,，–—-]*)")
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FATES = {"ins": INSERTED, "moveTo": INSERTED, "del": DELETED, "moveFrom": DELETED}
_CHARACTERS = {"tab": "\t", "br": LINE_BREAK, "cr": LINE_BREAK, "noBreakHyphen": "‑"}
_NOT_PROSE = {"pPr", "rPr", "drawing", "pict", "object", "sectPr", "AlternateContent"}


class Comment(NamedTuple):
    start: int
    end: int
    by: str
    text: str
    time: float


@dataclass
class MarkedCopy:
    whole: Styled = field(default_factory=Styled)
    fates: bytes = b""
    """For each character."""
    tracked: list[tuple[int, int, str]] = field(default_factory=list)
    """Each insertion and deletion, with who made it."""
    comments: list[Comment] = field(default_factory=list)
    saved_by: str = ""
    version: int = 0
    chapters: str = ""
    """These two say what was exported, if the file still does."""

    def without(self, fate: int, start: int = 0, end: int | None = None) -> Styled:
        part, staying = self.whole[start:end], [each != fate for each in self.fates[start:end]]
        return Styled("".join(compress(part.text, staying)), bytes(compress(part.styles, staying)))

    @cached_property
    def original(self) -> Styled:
        """As it would be with every tracked change rejected."""
        return self.without(INSERTED)


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _is_on(properties: Any, name: str) -> bool:
    found = properties.find(_W + name)
    return found is not None and found.get(f"{_W}val") not in ("0", "false", "off", "none")


def _style(run: Any) -> int:
    if (properties := run.find(f"{_W}rPr")) is None:
        return 0
    named = next((each.get(f"{_W}val") for each in properties.iterfind(f"{_W}rStyle")), "")
    italic = _is_on(properties, "i") or named == "Emphasis"
    return italic * ITALIC + (_is_on(properties, "b") or named == "Strong") * BOLD


class _Body:
    def __init__(self, body: Any) -> None:
        self.texts: list[str] = []
        self.styles, self.fates = bytearray(), bytearray()
        self.tracked: list[tuple[int, int, str]] = []
        self.ranges: dict[str, list[int]] = {}
        self._read(body, 0, KEPT, "")

    def _add(self, text: str, style: int, fate: int, by: str) -> None:
        if fate != KEPT:
            self.tracked.append((len(self.fates), len(self.fates) + len(text), by))
        self.texts.append(text)
        self.styles += bytes([style]) * len(text)
        self.fates += bytes([fate]) * len(text)

    def _read(self, parent: Any, style: int, fate: int, by: str) -> None:
        for element in parent:
            name, start = _name(element), len(self.fates)
            if name in ("t", "delText") and element.text:
                self._add(element.text.replace("\n", " "), style, fate, by)
            elif name in _CHARACTERS and element.get(f"{_W}type") not in ("page", "column"):
                self._add(_CHARACTERS[name], style, fate, by)
            elif name in ("commentRangeStart", "commentRangeEnd", "commentReference"):
                self.ranges.setdefault(element.get(f"{_W}id"), []).append(start)
            elif name in _FATES:
                if fate == KEPT:  # What one inserted and another deleted is in neither text.
                    self._read(element, style, _FATES[name], element.get(f"{_W}author", ""))
            elif name not in _NOT_PROSE:
                self._read(element, _style(element) if name == "r" else style, fate, by)
            if name == "p":
                self._end_paragraph(element, empty=start == len(self.fates))

    def _end_paragraph(self, paragraph: Any, empty: bool) -> None:
        marks = [m for m in paragraph.iterfind(f"{_W}pPr/{_W}rPr/*") if _name(m) in _FATES]
        fates = {_FATES[_name(mark)] for mark in marks}
        after_an_end = not self.texts or (self.texts[-1] == "\n" and self.fates[-1] == KEPT)
        if len(fates) == 1:
            self._add("\n", 0, fates.pop(), marks[0].get(f"{_W}author", ""))
        elif not fates and not (empty and after_an_end):
            self._add("\n", 0, KEPT, "")


def _comments(root: Any, ranges: dict[str, list[int]]) -> Iterator[Comment]:
    for comment in root.iterfind(f"{_W}comment"):
        body, when = _Body(comment), time.time()
        with suppress(ValueError):
            when = (
                datetime.fromisoformat(comment.get(f"{_W}date", "")).replace(tzinfo=UTC).timestamp()
            )
        text = MarkedCopy(Styled("".join(body.texts), bytes(body.styles)), bytes(body.fates))
        said = text.without(DELETED).text.replace(LINE_BREAK, "\n").strip()
        places = ranges.get(comment.get(f"{_W}id"), [0])[:2]
        yield Comment(places[0], places[-1], comment.get(f"{_W}author", ""), said, when)


def read_copy(path: Path) -> MarkedCopy:
    if path.suffix.lower() != ".docx" or not path.is_file():
        raise UserError(f"{path.name} is not a .docx file; save the editor's copy as one.")
    with Allowance(path).archive(path) as archive:
        wanted = "word/document.xml", "word/comments.xml", "docProps/core.xml"
        if wanted[0] not in archive.namelist():
            raise UserError(f"{path.name} is not a Word file inside; save it again as .docx.")
        document, comments, core = (
            xml(archive.read(name) if name in archive.namelist() else b"<none/>", path.name)
            for name in wanted
        )
    body = _Body(document)
    whole = Styled("".join(body.texts), bytes(body.styles))
    size = len(whole.text) - (whole.text.endswith("\n") and body.fates[-1] == KEPT)
    stamp = _STAMPED.search(core.findtext("{*}keywords") or "")
    return MarkedCopy(
        whole[:size],
        bytes(body.fates[:size]),
        body.tracked,
        list(_comments(comments, body.ranges)),
        (core.findtext("{*}lastModifiedBy") or "").strip(),
        int(stamp[1]) if stamp else 0,
        stamp[2].strip() if stamp else "",
    )
