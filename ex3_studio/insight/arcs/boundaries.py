"""Boundaries by the words that chapters dwell on: the default, and the baseline that it beats.

A boundary is given as the number of chapters before it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import log, sqrt
from statistics import fmean

from ex3_studio.insight.vocabulary import subjects_of

Vector = dict[str, float]
_REACH = 2  # Chapters on each side.
_NEXT_DOOR, _ACROSS = 0.27, 0.35  # Of a likeness of 1 for a chapter's usual nearest neighbour.
_FEWEST_CHAPTERS = 4


def counts_of(chapters: Iterable[Iterable[str]]) -> list[Counter[str]]:
    """`chapters`: the texts of each one's scenes."""
    return [sum(map(subjects_of, texts), Counter[str]()) for texts in chapters]


def tf_idf(
    counts: Sequence[Counter[str]], tf: Callable[[int], float] = float, rarity: float = 1
) -> list[Vector]:
    """Of unit length, without the words that only one chapter has."""
    spread = Counter(word for chapter in counts for word in chapter)
    idf = {word: log((len(counts) + 1) / n) ** rarity for word, n in spread.items() if n > 1}
    vectors = []
    for chapter in counts:
        vector = {word: tf(n) * idf[word] for word, n in chapter.items() if word in idf and tf(n)}
        length = sqrt(sum(weight**2 for weight in vector.values()))
        vectors.append({word: weight / length for word, weight in vector.items()})
    return vectors


def _cosine(one: Vector, other: Vector) -> float:
    return sum(weight * other.get(word, 0) for word, weight in one.items())


def below_the_mean(counts: Sequence[Counter[str]]) -> list[int]:
    alike = [_cosine(*pair) for pair in pairwise(tf_idf(counts))]
    return [at for at, likeness in enumerate(alike, 1) if likeness < fmean(alike)]


def where_threads_break(counts: Sequence[Counter[str]]) -> list[int]:
    """Where two chapters have little in common, and nor have their neighbours across the gap.

    A word that a chapter uses once has no weight, since log 1 is 0: an episode is known by what it
    keeps coming back to. Looking across lets a story leave a thread for a chapter and return.
    """
    if (total := len(counts)) < _FEWEST_CHAPTERS:
        return []
    vectors = tf_idf(counts, log, rarity=1.5)
    alike = {
        (one, other): _cosine(vectors[one], vectors[other])
        for one in range(total)
        for other in range(one + 1, min(one + 2 * _REACH, total))
    }
    nearest = [
        max(alike.get((min(at, n), max(at, n)), 0) for n in range(at - _REACH, at + _REACH + 1))
        for at in range(total)
    ]
    # Half by the book and half by the chapter, for some stretches hang together more loosely.
    usual = fmean(nearest)
    scales = [sqrt(own * usual) or 1 for own in nearest]

    def likeness(one: int, other: int) -> float:
        return alike.get((one, other), 0) / sqrt(scales[one] * scales[other])

    def across(at: int) -> float:
        before, after = range(max(at - _REACH, 0), at), range(at, min(at + _REACH, total))
        return max(likeness(one, other) for one in before for other in after)

    breaks = (at for at in range(1, total) if likeness(at - 1, at) < _NEXT_DOOR)
    return [at for at in breaks if across(at) < _ACROSS] if usual else []
