"""Places in a scene that are known by their words, so that they follow the text through edits."""

import re
from collections.abc import Iterator, Mapping
from os.path import commonprefix

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from ex3_models.words import has_han, sentences
from ex3_studio.book.records import Anchor, Fact
from ex3_studio.book.state import State
from ex3_studio.diff import edits

_CONTEXT = 48
_SMALL_WORDS_THAT_MATTER = re.compile(r"no|not|nor|never|he|she|his|her|him|\d+")


def anchor_at(text: str, start: int, end: int) -> Anchor:
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return Anchor(start=start, before=before, words=text[start:end], after=after)


def fit(anchor: Anchor, text: str, start: int) -> int:
    """How many characters round a place are those that were round the anchor."""
    end = start + len(anchor.words)
    before = commonprefix([text[max(start - _CONTEXT, 0) : start][::-1], anchor.before[::-1]])  # noqa: RUF071
    after = commonprefix([text[end : end + _CONTEXT], anchor.after])  # noqa: RUF071
    return len(before) + len(after)


def locate(anchor: Anchor, text: str) -> tuple[int, int] | None:
    """Where the anchor's words now are. A caret is found by the words on one side of it."""

    def places(words: str, shift: int = 0) -> list[int]:
        return (
            [found.start() + shift for found in re.finditer(re.escape(words), text)]
            if words
            else []
        )

    if anchor.words:
        starts = places(anchor.words)
    else:
        lead = anchor.before[-_CONTEXT // 3 :]
        starts = places(lead, len(lead)) + places(anchor.after[: _CONTEXT // 3])
        starts = starts or ([] if anchor.before else [0])
    start = max(
        starts, key=lambda at: (fit(anchor, text, at), -abs(at - anchor.start)), default=None
    )
    return None if start is None else (start, start + len(anchor.words))


def differ_by_typos(old: str, new: str) -> bool:
    """Whether only spelling, case, spacing and punctuation have changed."""
    for edit in edits(old, new):
        was, now = (
            re.sub(r"[\W_]", "", words).lower() for words in (old[edit.start : edit.end], edit.text)
        )
        if was == now:
            continue
        doubled = not now and re.search(rf"\b{was}\W+$", old[: edit.start], re.IGNORECASE)
        matters = any(map(_SMALL_WORDS_THAT_MATTER.fullmatch, (was, now)))
        slips = 1 if has_han(was + now) else 0 if not (was and now) else 1 + (len(was) > 7)
        if not doubled and (matters or OSA.distance(was, now) > slips):
            return False
    return True


def requoted(state: State, texts: Mapping[str, str]) -> Iterator[Fact]:
    """The facts whose quotation has had a typo mended in these new texts, with the new one."""
    for fact in (fact for scene in texts for fact in state.facts_in(scene)):
        text = texts[fact.scene]
        if text and fact.quote not in text:
            nearest = process.extractOne(fact.quote, sentences(text), scorer=fuzz.ratio)
            if nearest and differ_by_typos(fact.quote, nearest[0]):
                yield fact.but(quote=nearest[0])
