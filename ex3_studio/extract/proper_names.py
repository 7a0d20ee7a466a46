"""Finds names in text that has capitals, by where the capitals fall."""

import calendar
from collections import Counter

import regex

from ex3_models.words import sentences
from ex3_studio.book.names import TITLES, given_names
from ex3_studio.text import FUNCTION_WORDS

_WORD = r"(?:(?:Mr|Mrs|Ms|Dr|St|Lt|Sgt|Capt|Col|Prof|Rev|[A-HJ-Z])\.|(?:[OD]['’])?\p{Lu}\p{Ll}[\p{L}\p{M}]*(?:-\p{Lu}\p{L}+)*)"  # noqa: E501
_PARTICLE = r"(?:van|von|de|der|del|du|la|le|di|bin|al)"
_RUN = regex.compile(
    rf"(?<![\p{{L}}-]){_WORD}(?: (?:{_PARTICLE} ){{0,2}}{_WORD}){{0,4}}(?!\p{{L}})"
)
# A capital after any of these is explained by the punctuation.
_FRESH_START = regex.compile(r"(?:^|[\"“‘(:—]|--|(?:^|\s)')[\s_*\"“‘'(.…]*$")
_NEVER_NAMES = frozenset(
    (*calendar.day_name, *calendar.month_name, "God", "Heaven", "Heavens", "Christmas", "Chapter")
)


def proper_names(text: str) -> Counter[str]:
    """Each name as it is written, with the number of times."""
    runs = [
        (found[0].split(), bool(_FRESH_START.search(sentence, max(0, start - 8), start)))
        for sentence in sentences(text)
        for found in _RUN.finditer(sentence)
        for start in [found.start()]
    ]
    # A word that has its capital in the middle of a sentence has it for its own sake.
    vouched = {word for words, first in runs for word in words[first:]}
    lower_case = set(regex.findall(r"\b\p{Ll}+\b", text))
    names: Counter[str] = Counter()
    for words, first in runs:
        if first and words[0] not in vouched and not _opens_a_name(words, lower_case):
            words = words[1:]
        while words and (words[0].lower() in FUNCTION_WORDS - {"will"} or words[0].islower()):
            words = words[1:]
        if words and is_plausible(name := " ".join(words)):
            names[name] += 1
    return names


def is_plausible(name: str) -> bool:
    bare_title = name.endswith(".") or name.lower() in ("sir", "madam", "miss", "lord", "mister")
    return len(name) > 1 and not bare_title and name not in _NEVER_NAMES


def _opens_a_name(words: list[str], lower_case: set[str]) -> bool:
    """Whether the first word of a sentence, a capital either way, is part of a name."""
    word = words[0].lower().rstrip(".")
    if word in TITLES:
        return len(words) > 1
    if word in lower_case or word in FUNCTION_WORDS:
        return False
    return words[0] in given_names() or (len(words) > 1 and not word.endswith(("ly", "ing", "ed")))
