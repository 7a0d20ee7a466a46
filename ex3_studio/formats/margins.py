"""Puts a book's open comments into the margins of its Word manuscript."""

from bisect import bisect_right
from collections.abc import Sequence
from copy import deepcopy
from datetime import UTC, datetime
from itertools import accumulate
from typing import Any

from docx.oxml.ns import qn

from ex3_studio.formats.galley import Galley
from ex3_studio.formats.manuscript import Manuscript, Note


def _range(galley: Galley, note: Note) -> tuple[int, int] | None:
    """A comment on a whole node goes on its heading, or on its first paragraph."""
    own = [s for s in galley.segments if s.node == note.node and s.role != "layout"]
    if not own:
        return None
    segment = own[-1] if note.place else own[0]
    text = segment.flat.text
    start, end = (
        segment.flat.from_source(*note.place) if note.place else (0, f"{text}\n".index("\n"))
    )
    start = min(start + (text[start : start + 1] == "\n"), len(text) - 1)
    end = max(end - (text[end - 1 : end] == "\n"), start + 1)
    return segment.start + start, segment.start + end


def _cut(paragraph: Any, at: int) -> tuple[Any, Any]:
    """The runs on each side of a place, made by cutting one in two if need be."""
    before = None
    for run in paragraph.runs:
        if not (text := run.text):
            continue
        if at == 0:
            return before, run
        if at < len(text):
            run._r.addnext(deepcopy(run._r))
            rest = type(run)(run._r.getnext(), paragraph)
            run.text, rest.text = text[:at], text[at:]
            return run, rest
        before, at = run, at - len(text)
    return before, None


def add_comments(document: Any, manuscript: Manuscript, paragraphs: Sequence[Any]) -> None:
    galley = Galley(manuscript)
    written = [paragraph for paragraph in paragraphs if paragraph.text]
    starts = [0, *accumulate(len(line) + 1 for line in galley.styled.text.split("\n"))]

    def cut(at: int) -> tuple[Any, Any]:
        number = bisect_right(starts, at) - 1
        return _cut(written[number], at - starts[number])

    for note in manuscript.notes:
        if place := _range(galley, note):
            cut(place[0])
            last, first = cut(place[1])[0], cut(place[0])[1]
            for remark in note.remarks:
                made = document.add_comment([first, last or first], remark.text, remark.by, None)
                when = datetime.fromtimestamp(remark.time, UTC)
                made._comment_elm.set(qn("w:date"), f"{when:%Y-%m-%dT%H:%M:%SZ}")
