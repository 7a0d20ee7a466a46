"""Finds the parts that hold a manuscript's chapters, by what stands just above those."""

from collections.abc import Iterator
from itertools import pairwise

from ex3_studio.extract.bounds import CLOSING
from ex3_studio.extract.numbering import Heading, Survey
from ex3_studio.formats.labels import PART_WORDS, is_matter_heading, is_title

EPIGRAPH_WORDS = 150
_LINES_ABOVE = 12


def part_headings(
    survey: Survey, series: dict[str, list[Heading]], chapters: list[int], start: int, end: int
) -> dict[int, int]:
    """Where parts are headed, each with how many parts it may be inside."""
    blocks, labels, headed = survey.blocks, survey.labels, set(chapters)
    first = labels[chapters[0]]
    own, level = first.series if first else "", blocks[chapters[0]].level
    restarts = set([at for at in chapters if (found := labels[at]) and found.number == 1][1:])
    recurring = {
        b.level for b in blocks[chapters[0] : end] if not (b.matter or is_matter_heading(b.text))
    }
    # A row of any name counts parts if a chapter follows each of its headings at once.
    counting = {
        heading.at
        for row in series.values()
        if len(row) > 1 and all(headed & {h.at + 1, h.at + 2} for h in row)
        for heading in row
    }

    def rank_of(at: int, chapter: int) -> str:
        label, block = labels[at], blocks[at]
        if label and not label.doubtful and (label.series in PART_WORDS or at in counting):
            return label.series
        if 0 < block.level < level and block.level in recurring:
            return f"h{block.level}"
        titles_a_part = (above := labels[at - 1]) and above.series in PART_WORDS
        heads_a_restart = at == chapter - 1 and chapter in restarts and is_title(block.text)
        return (
            "part" if heads_a_restart and not (titles_a_part or CLOSING.match(block.text)) else ""
        )

    ranks: dict[int, str] = {}
    for before, chapter in pairwise([start - 1, *chapters]):
        seen = set()
        for at in _lines_above(survey, chapter, before, own):
            if (rank := rank_of(at, chapter)) in seen:
                break
            if rank:
                seen.add(rank)
                ranks[at] = rank
    for name in set(PART_WORDS) - {own}:  # Those with a long introduction of their own.
        if len(row := series.get(name, [])) > 1:
            ranks |= {h.at: name for h in row if h.at > chapters[0] and not h.label.doubtful}
    return _depths({at: rank for at, rank in ranks.items() if at not in headed})


def _lines_above(survey: Survey, chapter: int, limit: int, series: str) -> Iterator[int]:
    """Upwards, over an epigraph at most, and not into a contents list."""
    for at in range(chapter - 1, max(limit, chapter - _LINES_ABOVE), -1):
        label, block = survey.labels[at], survey.blocks[at]
        listed = (label and label.series == series) or block.matter or is_matter_heading(block.text)
        if listed or survey.words(at, chapter) > EPIGRAPH_WORDS:
            return
        yield at


def _depths(ranks: dict[int, str]) -> dict[int, int]:
    """A kind of part that directly heads another kind holds it."""
    pairs = ((ranks[a], ranks[b]) for a, b in pairwise(sorted(ranks)) if b - a <= 3)
    outer = {inner: outside for outside, inner in pairs if inner != outside}
    return {at: (rank in outer) + (outer.get(rank) in outer) for at, rank in ranks.items()}
