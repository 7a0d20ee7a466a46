"""What changed between two texts, word by word, and how two such changes combine."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ex3_models.words import HAN

_LINE = re.compile(r"[^\n]+|\n+")
_TOKEN = re.compile(f"[^\\W{HAN}]+|\\s+|.")
_MAX_TOKENS = 30_000  # Aligning costs the square of this. A longer stretch is cut in two.
_LANDMARK_TOKENS, _LANDMARK_TRIES = 16, 50


class Edit(NamedTuple):
    """Puts `text` in the place of a range of the old text."""

    start: int
    end: int
    text: str


def edits(old: str, new: str) -> list[Edit]:
    """In order, and apart from each other. Paragraphs are aligned first, then their words."""
    return [
        Edit(block.start + start, block.start + end, text)
        for block in _aligned(_LINE.findall(old), _LINE.findall(new))
        for start, end, text in _aligned(
            _TOKEN.findall(old[block.start : block.end]), _TOKEN.findall(block.text)
        )
    ]


def trimmed(old: str, edit: Edit) -> Edit:
    """Without the characters that it would only put back."""
    was = old[edit.start : edit.end]
    head = len(commonprefix([was, edit.text]))  # noqa: RUF071
    tail = len(commonprefix([was[head:][::-1], edit.text[head:][::-1]]))  # noqa: RUF071
    return Edit(edit.start + head, edit.end - tail, edit.text[head : len(edit.text) - tail])


def applied(text: str, changes: Sequence[Edit]) -> str:
    pieces, at = [], 0
    for edit in changes:
        pieces += [text[at : edit.start], edit.text]
        at = edit.end
    return "".join(pieces) + text[at:]


def moved(place: int, changes: Sequence[Edit]) -> int:
    """Where a place in the old text is once the changes that end by it are made."""
    return place + sum(len(c.text) - (c.end - c.start) for c in changes if c.end <= place)


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Both changes to `base`, or None where they meet."""
    both = sorted({*edits(base, ours), *edits(base, theirs)})
    if any(earlier.end >= later.start for earlier, later in pairwise(both)):
        return None
    return applied(base, both)


def _aligned(old: Sequence[str], new: Sequence[str]) -> Iterator[Edit]:
    if min(len(old), len(new)) > _MAX_TOKENS:
        if landmark := _landmark(old, new):
            i, j = landmark
            shift = sum(map(len, old[:i]))
            yield from _aligned(old[:i], new[:j])
            yield from (
                Edit(a + shift, b + shift, text) for a, b, text in _aligned(old[i:], new[j:])
            )
        elif old != new:
            yield Edit(0, sum(map(len, old)), "".join(new))
        return
    offsets = [0, *accumulate(map(len, old))]
    i = j = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        # A space that two rewritten passages happen to share is no landmark.
        between_changes = (block.a, block.b) != (0, 0) and block.a + block.size < len(old)
        if block.size == 1 and old[block.a].isspace() and between_changes:
            continue
        if (i, j) != (block.a, block.b):
            yield Edit(offsets[i], offsets[block.a], "".join(new[j : block.b]))
        i, j = block.a + block.size, block.b + block.size


def _landmark(old: Sequence[str], new: Sequence[str]) -> tuple[int, int] | None:
    """The middle of a run from the middle of the old tokens, which each has just once."""
    wholes = ["\0".join(("", *tokens, "")) for tokens in (old, new)]
    for step in range(_LANDMARK_TRIES):
        at = len(old) // 2 + step * len(old) // (4 * _LANDMARK_TRIES)
        run = "\0".join(("", *old[at : at + _LANDMARK_TOKENS], ""))
        if all(whole.count(run) == 1 for whole in wholes):
            half = _LANDMARK_TOKENS // 2
            return at + half, wholes[1].count("\0", 0, wholes[1].index(run)) + half
    return None
