"""Finds the runs of consecutive numbers among a text's possible headings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from statistics import median_low

from ex3_models.words import count_words
from ex3_studio.formats.document import Block
from ex3_studio.formats.labels import CHAPTER, Label, is_prose, label_of

# What a heading is worth to a series, and what it costs to break the count for it.
_SURE, _DOUBTFUL, _EMPTY = 1.0, 0.4, 0.1
_RESTART, _JUMP_WITH_A_WORD, _JUMP = 0.3, 0.6, 1.5
_LIST_SHARE = 0.05


@dataclass(frozen=True)
class Heading:
    at: int
    label: Label


class Survey:
    """A text's blocks, each read once."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.labels = [None if block.matter else label_of(block.text) for block in blocks]
        self.prose = [
            not (block.level or block.matter or (label and not label.doubtful))
            and is_prose(block.text)
            for block, label in zip(blocks, self.labels, strict=True)
        ]
        sizes = (count_words(b.text) if p else 0 for b, p in zip(blocks, self.prose, strict=True))
        self._words = [0, *accumulate(sizes)]

    def words(self, start: int, end: int) -> int:
        """Words of prose in a range of blocks."""
        return self._words[min(end, len(self.blocks))] - self._words[min(start, len(self.blocks))]

    def sizes(self, places: Sequence[int], end: int) -> list[int]:
        """Words of prose under each of some headings."""
        return [self.words(a + 1, b) for a, b in zip(places, [*places[1:], end], strict=False)]


def series_in(survey: Survey, start: int, end: int) -> dict[str, list[Heading]]:
    """For each way of numbering, the headings that best keep its count."""
    candidates = defaultdict(list)
    for at in range(start, end):
        if label := survey.labels[at]:
            candidates[label.series].append(Heading(at, label))
    found = {name: _counted(survey, headings, end) for name, headings in candidates.items()}
    if CHAPTER in found:
        found[CHAPTER] = _with_bare_numbers(survey, found[CHAPTER], candidates, end)
    return {name: headings for name, headings in found.items() if headings}


def _with_bare_numbers(
    survey: Survey, chapters: list[Heading], candidates: dict[str, list[Heading]], end: int
) -> list[Heading]:
    """An author who writes "Chapter 1", "2", "Three": the bare ones count if they fill gaps."""
    numbers = {heading.label.number for heading in chapters}
    missing = [
        heading
        for headings in candidates.values()
        for heading in headings
        if heading.label.is_bare
        and not heading.label.doubtful
        and heading.label.number not in numbers
    ]
    mixed = _counted(survey, sorted(chapters + missing, key=lambda heading: heading.at), end)
    counts = [heading.label.number for heading in mixed]
    unbroken = counts == list(range(min(counts, default=0), max(counts, default=0) + 1))
    return mixed if unbroken and set(chapters) <= set(mixed) else chapters


def _counted(survey: Survey, headings: list[Heading], end: int) -> list[Heading]:
    """The best-scoring subsequence, by dynamic programming, less any contents list in it."""
    nothing = (0.0, -1)
    best, by_number, links = nothing, dict[int, tuple[float, int]](), []
    sizes = survey.sizes([heading.at for heading in headings], end)
    for index, (heading, size) in enumerate(zip(headings, sizes, strict=True)):
        label, styled = heading.label, survey.blocks[heading.at].level
        worth = _SURE if styled else _EMPTY if not size else _DOUBTFUL if label.doubtful else _SURE
        cost = _RESTART if label.number <= 1 else _JUMP_WITH_A_WORD if label.is_known else _JUMP
        ways = [(best[0] - cost, best[1]), (0.0 if label.number <= 1 else -cost, -1)]
        ways += [by_number[label.number - 1]] if label.number - 1 in by_number else []
        score, link = max(ways)
        links.append(link)
        here = (score + worth, index)
        by_number[label.number] = max(by_number.get(label.number, here), here)
        best = max(best, here)
    chain, index = [], best[1]
    while index >= 0:
        chain.append(headings[index])
        index = links[index]
    return _without_lists(survey, chain[::-1], end)


def _without_lists(survey: Survey, chain: list[Heading], end: int) -> list[Heading]:
    """A run of numbers with next to nothing under them, beside one with a story, is a list."""
    runs: list[list[tuple[Heading, int]]] = []
    for heading, size in zip(chain, survey.sizes([h.at for h in chain], end), strict=True):
        if not runs or heading.label.number <= runs[-1][-1][0].label.number:
            runs.append([])
        runs[-1].append((heading, size))
    usual = [median_low(size for _, size in run) for run in runs]
    # The last entry of a list has under it whatever comes next.
    filled = [sum(size > 0 for _, size in run[:-1] or run) for run in runs]
    has_story = any(filled) or (len(chain) > 2 and survey.words(0, end) > 0)
    kept: list[Heading] = []
    for run, size, full in zip(runs, usual, filled, strict=True):
        outline_to_come = bool(kept) and all(survey.blocks[h.at].level for h, _ in run)
        listed = size < max(usual) * _LIST_SHARE and full < len(run) / 2
        blurbs = not kept and size < max(usual) * _LIST_SHARE and len(run) > 2
        if outline_to_come or not (listed or blurbs or (not full and has_story)):
            kept += [heading for heading, _ in run]
    return kept
