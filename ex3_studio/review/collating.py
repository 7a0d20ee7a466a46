"""Lines an editor's copy up with the text that it was made from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ex3_studio.diff import edits
from ex3_studio.formats.flat import Styled
from ex3_studio.formats.marked_copy import DELETED, INSERTED, MarkedCopy


class Difference(NamedTuple):
    start: int
    end: int
    """In the base."""
    new: Styled
    by: str


class _Stretch(NamedTuple):
    first: int
    last: int
    """In the copy, which has both what was inserted and what was deleted."""
    start: int
    end: int
    by: str | None
    """None if it was not tracked."""


class Collation:
    """Tracked changes are taken as they were made. The rest is found by comparing."""

    def __init__(self, base: Styled, copy: MarkedCopy) -> None:
        self._base, self._copy = base, copy
        self._edits = edits(base.text, copy.original.text)
        self._shifts = [0, *accumulate(len(e.text) - (e.end - e.start) for e in self._edits)]
        self._starts = [
            e.start + shift for e, shift in zip(self._edits, self._shifts, strict=False)
        ]
        self._kept = np.flatnonzero(np.frombuffer(copy.fates, np.uint8) != INSERTED)
        """Where each character of the original is in the copy."""
        lost = sum(edit.end - edit.start for edit in self._edits)
        self.in_common = 1 - lost / max(len(base.text), 1)

    def in_base(self, first: int, last: int) -> tuple[int, int]:
        """A range of the copy. An end among words that were changed untracked takes them all in."""
        start, end = map(int, np.searchsorted(self._kept, (first, last)))
        ends = self._place(start, after=False), self._place(end, after=True)
        return min(ends), max(ends)

    def _place(self, at: int, after: bool) -> int:
        number = (bisect_left if after else bisect_right)(self._starts, at) - 1
        if number >= 0 and at < self._starts[number] + len(self._edits[number].text):
            return self._edits[number].end if after else self._edits[number].start
        return at - self._shifts[number + 1]

    def _in_copy(self, start: int, end: int) -> tuple[int, int]:
        """A range of the original, with what was inserted at its edges."""
        last = int(self._kept[end]) if end < len(self._kept) else len(self._copy.fates)
        return int(self._kept[start - 1]) + 1 if start else 0, last

    def _stretches(self) -> Iterator[_Stretch]:
        for edit, start in zip(self._edits, self._starts, strict=True):
            yield _Stretch(
                *self._in_copy(start, start + len(edit.text)), edit.start, edit.end, None
            )
        for first, last, by in self._copy.tracked:
            yield _Stretch(first, last, *self.in_base(first, last), by)
        yield from self._restyled()

    def _restyled(self) -> Iterator[_Stretch]:
        """Words that are the same, but for italics or bold."""
        base, original = self._base, self._copy.original
        starts, ends = (
            [0, *(e.end for e in self._edits)],
            [*(e.start for e in self._edits), len(base.text)],
        )
        for start, end, shift in zip(starts, ends, self._shifts, strict=True):
            was, now = base.styles[start:end], original.styles[start + shift : end + shift]
            differs = np.frombuffer(was, np.uint8) != np.frombuffer(now, np.uint8)
            for run in re.finditer(b"\1+", differs.tobytes()):
                a, b = start + run.start(), start + run.end()
                if any(map(str.isalnum, base.text[a:b])):
                    first, last = map(int, self._kept[[a + shift, b - 1 + shift]])
                    yield _Stretch(first, last + 1, a, b, None)

    def differences(self, editor: str) -> list[Difference]:
        """In order. A deletion and the insertion beside it are one, if one person made both."""
        joined: list[_Stretch] = []
        for each in sorted(self._stretches(), key=lambda stretch: stretch[:4]):
            last = joined[-1] if joined else None
            one_hand = last and (last.by == each.by or None in (last.by, each.by))
            if last and each.first <= last.last and (one_hand or each.first < last.last):
                ends = (
                    max(last.last, each.last),
                    min(last.start, each.start),
                    max(last.end, each.end),
                )
                joined[-1] = _Stretch(last.first, *ends, last.by or each.by)
            else:
                joined.append(each)
        return [
            Difference(s.start, s.end, self._copy.without(DELETED, s.first, s.last), s.by or editor)
            for s in joined
        ]
