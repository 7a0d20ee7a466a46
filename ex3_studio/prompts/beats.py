"""A scene is asked for a beat at a time: a sentence of its summary, and a share of its length.

Told the whole plan, a small model dwells on its start, and is cut off before its end. Where each
beat's prose ends follows from the text alone, so the same conversation can be made again later.
"""

import re
from itertools import pairwise

from ex3_models.words import count_words, sentences
from ex3_studio.text import terms

_LEAST_WORDS, _MOST_BEATS = 100, 6
_OVERRUN = 20  # Half a paragraph.
_THING = re.compile(r"(?:\b(?i:the|an?|his|her|their|some|of)|'s) (?=([a-z]+)(?: ([a-z]+))?)")


def beats_of(summary: str, words: int, space: str) -> tuple[str, ...]:
    """None, if the summary or the scene is too short to divide."""
    lines = sentences(summary)
    count = min(len(lines), words // _LEAST_WORDS, _MOST_BEATS)
    if count < 2:
        return ()
    cuts = [len(lines) * step // count for step in range(count + 1)]
    return tuple(space.join(lines[first:end]) for first, end in pairwise(cuts))


def bounds(words: int, count: int) -> list[int]:
    """Each beat but the last ends with the first paragraph that reaches its bound."""
    return [words * step // count - _OVERRUN for step in range(1, count)]


def stretches(text: str, words: int, count: int) -> list[str]:
    """The prose of each beat so far. A paragraph is over once a line break follows it."""
    found, start, before = [], 0, 0
    ahead = bounds(words, count)
    for end in re.finditer(r"\n+", text):
        length = count_words(text[start : end.start()])
        if ahead and length and before + length >= ahead[0]:
            found.append(text[start : end.start()])
            start, before, ahead = end.end(), before + length, ahead[1:]
    return [*found, text[start:]]


def things_owed(beat: str, text: str) -> tuple[str, ...]:
    """The words of what a beat speaks of, in English, that the text does not have yet."""
    words = (
        word
        for first, second in _THING.findall(beat)
        for word in (first, *[second] * (not second.endswith(("s", "ing"))))  # "The ledger holds".
    )
    told = terms(text)
    return tuple(dict.fromkeys(word for word in words if terms(word) - told))
