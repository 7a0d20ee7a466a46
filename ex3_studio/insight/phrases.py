"""The phrases that a text uses far more often than some other prose does."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import log

import regex

from ex3_models.words import has_han
from ex3_studio.insight.style import grams
from ex3_studio.insight.vocabulary import words_of
from ex3_studio.text import FUNCTION_WORDS

_CLAUSE = regex.compile(r"\p{L}+(?:[ '’]\p{L}+)*")
_SIZES, _CHINESE_SIZES = (3, 4, 5), (2, 3, 4)
_LEAST_USES, _LEAST_RATIO = 3, 4


@dataclass(frozen=True)
class Rates:
    """How often some prose uses each phrase, in a million words."""

    known: Mapping[str, float]
    otherwise: float

    @classmethod
    def of(cls, texts: Iterable[str]) -> Rates:
        counts, words = count_phrases(texts)
        return cls({phrase: 1e6 * count / words for phrase, count in counts.items()}, 5e5 / words)


@dataclass(frozen=True)
class Overuse:
    phrase: str
    count: int
    ratio: float
    """How many times as often as the other prose."""


@lru_cache(maxsize=256)
def _phrases(text: str) -> tuple[tuple[str, ...], int]:
    space, sizes = ("", _CHINESE_SIZES) if has_han(text) else (" ", _SIZES)
    clauses = [words_of(clause) for clause in _CLAUSE.findall(text)]
    found = (space.join(gram) for words in clauses for size in sizes for gram in grams(words, size))
    return tuple(found), sum(map(len, clauses))


def count_phrases(texts: Iterable[str]) -> tuple[Counter[str], int]:
    """With the number of words. No phrase runs across punctuation."""
    counts, words = Counter[str](), 0
    for phrases, length in map(_phrases, texts):
        counts.update(phrases)
        words += length
    return counts, words


def overused(texts: Iterable[str], usual: Rates, names: Collection[str]) -> Iterator[Overuse]:
    """The most telling first, by Poisson's likelihood. A phrase with a name in it is no habit."""
    counts, words = count_phrases(texts)
    scored = []
    for phrase, count in counts.items():
        expected = usual.known.get(phrase, usual.otherwise) * words / 1e6
        if count >= _LEAST_USES and count >= _LEAST_RATIO * expected:
            surprise = count * log(count / expected) - count + expected
            scored.append((surprise, len(phrase), Overuse(phrase, count, count / expected)))
    named = {word.removesuffix("'s") for name in names for word in words_of(name)} - FUNCTION_WORDS
    taken: set[tuple[str, ...]] = set()
    for _, _, found in sorted(scored, key=lambda each: (-each[0], -each[1])):
        own = [word.removesuffix("'s") for word in words_of(found.phrase)]
        telling = {pair for pair in grams(own, 2) if not FUNCTION_WORDS.issuperset(pair)}
        slight = has_han(found.phrase) and (
            len(found.phrase) < 4 or any(name in found.phrase for name in names)
        )
        if telling and not (slight or named.intersection(own)):
            if not telling & taken:
                yield found
            taken |= telling  # A long habit is a chain of phrases, and is listed once.


def pattern_of(phrase: str) -> regex.Pattern[str]:
    letters = regex.escape(phrase, literal_spaces=True).replace("'", "['’]")
    return regex.compile(letters if has_han(phrase) else rf"\b{letters}\b", regex.IGNORECASE)
