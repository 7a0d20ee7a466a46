"""A book's arcs, as runs of its chapters."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from ex3_studio.insight.arcs.boundaries import counts_of, tf_idf, where_threads_break
from ex3_studio.insight.story import Story

Method = Literal["threads", "attention", "tf-idf"]
_KEYWORDS = 6


@dataclass(frozen=True)
class Span:
    chapters: range
    """Counted from 0."""
    keywords: tuple[str, ...]


def written_texts(story: Story) -> list[list[str]]:
    return [texts for texts in story.texts if texts]


def spans_of(story: Story, boundaries: Sequence[int] | None = None) -> list[Span]:
    """Boundaries count the written chapters. An empty chapter stays with the one before it."""
    written = [number for number, texts in enumerate(story.texts) if texts]
    counts = counts_of(written_texts(story))
    cuts = [0, *(where_threads_break(counts) if boundaries is None else boundaries), len(counts)]
    starts = [0, *(written[at] for at in cuts[1:-1]), len(story.texts)]
    vectors, spans = tf_idf(counts), []
    for (first, end), chapters in zip(pairwise(cuts), pairwise(starts), strict=True):
        weights = Counter[str]()
        for vector in vectors[first:end]:
            weights.update(vector)
        spans.append(Span(range(*chapters), tuple(w for w, _ in weights.most_common(_KEYWORDS))))
    return spans if written else []
