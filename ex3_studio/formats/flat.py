"""A scene as a word processor has it, without marks, and the way back to the scene's own text."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import groupby

from ex3_studio.diff import Edit, applied, trimmed
from ex3_studio.formats.prose import Paragraph, Span, paragraphs, stored

ITALIC, BOLD = 1, 2
LINE_BREAK = "\u2028"
"""Inside a paragraph. A newline ends one."""


@dataclass(frozen=True)
class Styled:
    text: str = ""
    styles: bytes = b""
    """One for each character."""

    @classmethod
    def of(cls, paragraph: Paragraph) -> Styled:
        text = "".join(span.text for span in paragraph).replace("\n", LINE_BREAK)
        styles = (bytes([s.italic * ITALIC + s.bold * BOLD]) * len(s.text) for s in paragraph)
        return cls(text, b"".join(styles))

    @classmethod
    def lines(cls, lines: list[Styled]) -> Styled:
        return cls(
            "\n".join(each.text for each in lines), b"\0".join(each.styles for each in lines)
        )

    def __getitem__(self, part: slice) -> Styled:
        return Styled(self.text[part], self.styles[part])

    def __add__(self, other: Styled) -> Styled:
        return Styled(self.text + other.text, self.styles + other.styles)

    def as_source(self) -> str:
        found, at = [], 0
        for line in self.text.split("\n"):
            pairs = zip(line.replace(LINE_BREAK, "\n"), self.styles[at:], strict=False)
            spans = [
                Span("".join(each for each, _ in run), bool(style & ITALIC), bool(style & BOLD))
                for style, run in groupby(pairs, lambda pair: pair[1])
            ]
            found.append(stored(spans))
            at += len(line) + 1
        return "\n\n".join(filter(None, found))

    def reads_as(self, other: Styled) -> bool:
        """Apart from empty paragraphs, spaces at their ends, and the style of punctuation."""
        return self._essence() == other._essence()

    def _essence(self) -> tuple[list[str], list[int]]:
        lines = filter(None, map(str.strip, self.text.split("\n")))
        return list(lines), [s for c, s in zip(self.text, self.styles, strict=True) if c.isalnum()]


class Flat:
    def __init__(self, source: str, styled: Styled) -> None:
        self.source, self.styled, self.text = source, styled, styled.text
        self._offsets: list[int] = []

    @property
    def offsets(self) -> list[int]:
        """Where each character is in the source, which has them in order, among its marks."""
        if not self._offsets:
            at, source = 0, self.source
            for character in self.text:
                while at < len(source) and not (
                    source[at] == character
                    or (character in f" {LINE_BREAK}" and source[at] == "\n")
                ):
                    at += 1
                self._offsets.append(at)
                at = min(at + 1, len(source))
            self._offsets.append(len(source))
        return self._offsets

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        if start == end:
            return (self.offsets[start],) * 2
        ends_paragraph = self.text[end - 1] == "\n"
        return self.offsets[start], self.offsets[end] if ends_paragraph else self.offsets[
            end - 1
        ] + 1

    def from_source(self, start: int, end: int) -> tuple[int, int]:
        return bisect_left(self.offsets, start), bisect_left(self.offsets, end)

    def edit(self, start: int, end: int, new: Styled) -> Edit | None:
        """The least that makes the source read with this change; None if it would read the same."""
        text = self.text
        if not new.text and start < end:  # A first or last paragraph goes with the line beside it.
            start -= end == len(text) and text[start - 1 : start] == "\n"
            end += start == 0 and text[end : end + 1] == "\n"
        first, last = text.rfind("\n", 0, start) + 1, f"{text}\n".index("\n", end)
        wanted = self.styled[first:start] + new + self.styled[end:last]
        if wanted.reads_as(self.styled[first:last]):
            return None
        # The paragraphs' own source, with the marks at their edges.
        left = self.offsets[first - 1] if first else 0
        left += len(self.source[left:]) - len(self.source[left:].lstrip())
        whole = Edit(left, self.offsets[last], wanted.as_source())
        words = new.text.replace("\n", "\n\n").replace(LINE_BREAK, "  \n")
        places = [self.in_source(start, end)]
        places += [(self.offsets[start - 1] + 1,) * 2] if start == end > first else []
        for a, b in places:
            if whole.start <= a <= b <= whole.end:
                plain = Edit(a - whole.start, b - whole.start, words)
                source = applied(self.source[whole.start : whole.end], [plain])
                if flatten(source).styled.reads_as(wanted):
                    return Edit(a, b, words)
        return trimmed(self.source, whole)


def flatten(source: str) -> Flat:
    return Flat(source, Styled.lines(list(map(Styled.of, paragraphs(source)))))
