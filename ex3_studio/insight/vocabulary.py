"""A text as the words that are counted in it, in English or Chinese."""

from collections import Counter
from functools import lru_cache

import regex

from ex3_models.words import has_han
from ex3_studio.insight import chinese
from ex3_studio.text import FUNCTION_WORDS

_WORD = regex.compile(r"\p{L}+(?:['’]\p{L}+)*")


def words_of(text: str) -> list[str]:
    """In lower case. Chinese is cut into words of a character or more."""
    if has_han(text):
        return [word for word, _, _ in chinese.tagged(text) if word.isalpha()]
    return _WORD.findall(text.lower().replace("’", "'"))


@lru_cache(maxsize=8192)
def subjects_of(text: str) -> Counter[str]:
    """The words that could say what a text is about. Do not change the result."""
    words = (word.removesuffix("'s") for word in words_of(text))
    return Counter(word for word in words if word[1:] and word not in FUNCTION_WORDS)
