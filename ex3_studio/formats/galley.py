"""The Word manuscript as one text, each stretch with the node that it came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ex3_studio.book.records import ROOT
from ex3_studio.formats.flat import Flat, Styled, flatten
from ex3_studio.formats.manuscript import Manuscript
from ex3_studio.formats.prose import Span

Role = Literal["prose", "title", "layout"]
SCENE_BREAK = "#"


@dataclass(frozen=True)
class Segment:
    node: str
    role: Role
    start: int
    flat: Flat

    @property
    def end(self) -> int:
        return self.start + len(self.flat.text)

    def within(self, start: int, end: int) -> tuple[int, int]:
        """The part of a range of the galley that is in this, counted from its own start."""
        first, last = (min(max(at, self.start), self.end) - self.start for at in (start, end))
        return first, last


def contact_line(manuscript: Manuscript) -> str:
    return f"{manuscript.author}\t{manuscript.length}"


def _pieces(manuscript: Manuscript) -> Iterator[tuple[str, Role, Flat]]:
    def line(text: str) -> Flat:
        return Flat(text, Styled.of([Span(text)]))

    yield ROOT, "layout", line(contact_line(manuscript))
    yield ROOT, "title", line(manuscript.title)
    yield ROOT, "layout", line(manuscript.byline)
    for section in manuscript.sections:
        yield section.node, "title", line(section.heading)
        for number, (node, text) in enumerate(section.leaves):
            yield node, "layout", line(SCENE_BREAK if number else "")
            yield node, "prose", flatten(text)


class Galley:
    """It has the paragraphs that the Word file has, but for the empty ones."""

    def __init__(self, manuscript: Manuscript) -> None:
        self.segments: list[Segment] = []
        for node, role, flat in _pieces(manuscript):
            if flat.text:
                start = self.segments[-1].end + 1 if self.segments else 0
                self.segments.append(Segment(node, role, start, flat))
        self.styled = Styled.lines([segment.flat.styled for segment in self.segments])

    def segments_at(self, start: int, end: int) -> list[Segment]:
        """Those that a range has some of; or else the one that it starts in."""
        first = max(bisect_right(self.segments, start, key=lambda each: each.start) - 1, 0)
        last = bisect_left(self.segments, end, key=lambda each: each.start)
        found = [each for each in self.segments[first:last] if each.end > start]
        return found or [self.segments[first]]
