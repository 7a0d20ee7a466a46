"""Keeps comments and suggestions on their words, wherever those go."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from ex3_studio.book.anchors import anchor_at, fit, locate
from ex3_studio.book.records import Anchor, Mark, Thread
from ex3_studio.book.state import State
from ex3_studio.diff import Edit, edits, moved, trimmed

_UNMISTAKABLE = 30  # Characters of an anchor and what is round it.


def marks_of(state: State) -> list[Mark]:
    return [*state.threads.values(), *state.amendments.values()]


def place_of(state: State, mark: Mark) -> tuple[int, int] | None:
    return locate(mark.anchor, state.text(mark.node)) if mark.anchor and not mark.adrift else None


def followed(state: State, texts: Mapping[str, str]) -> Iterator[Mark]:
    """The marks that these new texts would leave in the wrong place, put right."""
    return carried(marks_of(state) if texts else (), state, texts)


def carried[Marked: Mark](
    marks: Sequence[Marked],
    state: State,
    texts: Mapping[str, str],
    known: Mapping[str, Sequence[Edit]] | None = None,
) -> Iterator[Marked]:
    """`known`: the edits that made a text, which then need not be guessed."""

    @cache
    def changes(node: str) -> Sequence[Edit]:
        old = state.text(node)
        return (known or {}).get(node) or [trimmed(old, e) for e in edits(old, texts[node])]

    for mark in marks:
        if not mark.anchor or not (mark.adrift or mark.node in texts):
            continue
        was = place_of(state, mark)
        place = was and _after(was, changes(mark.node))
        text = texts.get(mark.node, "")
        if place and text[slice(*place)] == mark.anchor.words:
            if locate(mark.anchor, text) != place:
                yield mark.but(anchor=anchor_at(text, *place))
        elif found := _elsewhere(mark.anchor, {mark.node: text} | dict(texts)):
            yield mark.but(node=found[0], anchor=found[1], adrift=False)
        elif place and isinstance(mark, Thread) and text[slice(*place)].strip():
            # A comment stays on its words as they are mended. A suggestion was for the old ones.
            yield mark.but(anchor=anchor_at(text, *place))
        elif not mark.adrift:
            yield mark.but(adrift=True)


def _after(place: tuple[int, int], changes: Sequence[Edit]) -> tuple[int, int] | None:
    """None for a caret among words that have been replaced."""
    start, end = place
    if start == end:
        inside = any(change.start < start < change.end for change in changes)
        return None if inside else (moved(start, changes),) * 2
    touching = [change for change in changes if change.start < end and change.end > start]
    if touching:
        start, end = min(start, touching[0].start), max(end, touching[-1].end)
    first = moved(start, [change for change in changes if change not in touching])
    return first, first + end - start + sum(len(c.text) - (c.end - c.start) for c in touching)


def _elsewhere(anchor: Anchor, texts: Mapping[str, str]) -> tuple[str, Anchor] | None:
    """After a cut and paste, a split or an undo. A word by itself could be any such word."""
    whole = len(anchor.before + anchor.words + anchor.after)
    for node, text in texts.items():
        place = locate(anchor, text)
        if place and len(anchor.words) + fit(anchor, text, place[0]) >= min(_UNMISTAKABLE, whole):
            return node, anchor_at(text, *place)
    return None
