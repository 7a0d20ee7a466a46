"""Lines of plain text into paragraphs, whether they are hard-wrapped or one to a paragraph."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ex3_models.words import CLOSERS, has_han
from ex3_studio.formats.document import Block
from ex3_studio.formats.prose import spans

_WIDE = re.compile("[\u2e80-\uffef]")
_FINISHED = re.compile(rf"[.!?…:。！？：][{CLOSERS}]*$")
_HASHES = re.compile(r"(#{1,6})\s+(\S.{0,400}?)(?:\s+#+)?")
_WIDEST_WRAP = 135


class Line(NamedTuple):
    text: str
    indent: int
    gap: int
    """Blank lines before it."""

    @property
    def width(self) -> int:
        wide = 0 if self.text.isascii() else len(_WIDE.findall(self.text))
        return self.indent + len(self.text) + wide


def lines_of(text: str) -> list[Line]:
    lines, gap = [], 1
    for raw in text.replace("\f", "\n\n\n\n").replace("\ufeff", "").splitlines():
        if stripped := raw.strip():
            margin = raw[: len(raw) - len(raw.lstrip())].replace("\u3000", "  ").expandtabs(4)
            lines.append(Line(stripped, len(margin), gap))
        gap = 0 if stripped else gap + 1
    return lines


def _wrap_width(lines: Sequence[Line]) -> int | None:
    """Hard-wrapped text has many lines that stop, at about one width, in mid-sentence."""
    broken = sorted(
        line.width
        for line, following in pairwise(lines)
        if not following.gap and not _FINISHED.search(line.text)
    )
    width = broken[len(broken) * 9 // 10] if broken else 0
    full = sum(found > width * 0.75 for found in broken)
    longer = sum(line.width for line in lines if line.width > width * 1.5)
    regular = longer < sum(line.width for line in lines) / 4
    return width if 28 < width <= _WIDEST_WRAP and full >= len(lines) / 8 and regular else None


def _runs_on(line: Line, following: Line, width: int) -> bool:
    if following.gap or _HASHES.fullmatch(line.text) or _HASHES.fullmatch(following.text):
        return False
    finished, chinese = _FINISHED.search(line.text), has_han(following.text)
    if following.indent > line.indent and (finished or chinese):
        return False
    next_word = 2 if chinese else len(following.text.split()[0])
    had_room = line.width + next_word < width * 0.8
    return not had_room or (following.text[0].islower() and not finished)


def unwrapped(lines: Sequence[Line]) -> Iterator[Line]:
    width = _wrap_width(lines)
    start = 0
    for end, line in enumerate(lines, 1):
        if width and end < len(lines) and _runs_on(line, lines[end], width):
            continue
        pieces = [lines[start].text]
        for more in lines[start + 1 : end]:
            # Chinese has no spaces, and a dash at the end of a line had none after it.
            closed = (
                _WIDE.match(pieces[-1][-1]) or _WIDE.match(more.text) or pieces[-1][-2:] == "--"
            )
            closed = closed or (has_han(pieces[-1][-8:]) and has_han(more.text[:8]))
            pieces += [more.text] if closed else [" ", more.text]
        yield lines[start]._replace(text="".join(pieces))
        start = end


def blocks_of(text: str, markdown: bool = False) -> list[Block]:
    lines = list(unwrapped(lines_of(text)))
    hashes = markdown or sum(bool(_HASHES.fullmatch(line.text)) for line in lines) > 1
    # Where blank lines part the paragraphs, a line without one belongs to the line before.
    parted = (
        sum(len(line.text) for line in lines if line.gap)
        > sum(len(line.text) for line in lines) * 0.7
    )
    usual_gap = sorted(line.gap for line in lines)[len(lines) // 2] if lines else 0
    blocks: list[Block] = []
    for line in lines:
        heading = _HASHES.fullmatch(line.text) if hashes else None
        if heading:
            blocks.append(Block(spans(heading[2]), level=len(heading[1])))
        elif re.fullmatch(r"={3,}|-{3,}", line.text) and not line.gap and _is_underlined(blocks):
            blocks[-1].level = 1 if line.text[0] == "=" else 2
        else:
            block = Block(spans(line.text), tight=parted and not line.gap)
            block.look = "spaced" if line.gap >= usual_gap + 2 else ""
            block.gap = line.gap > usual_gap * 2
            blocks.append(block)
    return blocks


def _is_underlined(blocks: Sequence[Block]) -> bool:
    return bool(blocks) and len(blocks[-1].text) < 100 and not _FINISHED.search(blocks[-1].text)
