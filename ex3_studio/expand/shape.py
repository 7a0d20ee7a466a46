"""The shape of the tree, worked out from the length that the author asks for."""

import math
from dataclasses import dataclass

from ex3_studio.book.records import Kind, Node
from ex3_studio.book.state import State

BOOK_WORDS = 10_000
SCENE_WORDS = 600
MIN_SCENE_WORDS = 30
_FAN_OUT = 8  # More children than this, and a small model starts to repeat itself.


@dataclass(frozen=True)
class Slot:
    """A child that is still to be planned."""

    kind: Kind
    words: int
    chapters: int | None = None


def split(total: int, count: int) -> list[int]:
    """`count` whole numbers, as even as can be, that add up to `total`."""
    return [total // count + (index < total % count) for index in range(count)]


def _scenes_per_chapter(state: State, book_words: int) -> int:
    usual = 3 if book_words < 30_000 else 4 if book_words < 80_000 else 5
    return state.settings.scenes_per_chapter or usual


def chapter_count(state: State, node: Node) -> int:
    per_chapter = SCENE_WORDS * _scenes_per_chapter(state, target_words(state, state.outline.root))
    return node.chapters or max(1, round(target_words(state, node) / per_chapter))


def target_words(state: State, node: Node) -> int:
    """The node's own target; failing that, its siblings', or the usual one for its kind."""
    if node.words:
        return node.words
    if node.kind == "book":
        scenes = state.settings.scenes_per_chapter or 3
        return node.chapters * scenes * SCENE_WORDS if node.chapters else BOOK_WORDS
    siblings = state.outline.siblings(node)
    if planned := [other.words for other in siblings if other.words and other.kind == node.kind]:
        return sum(planned) // len(planned)
    chapter = SCENE_WORDS * (state.settings.scenes_per_chapter or 3)
    return {"part": chapter * (node.chapters or 3), "chapter": chapter}.get(node.kind, SCENE_WORDS)


def slots(state: State, parent: Node) -> list[Slot]:
    words = target_words(state, parent)
    if parent.kind == "chapter":
        count = state.settings.scenes_per_chapter or max(1, round(words / SCENE_WORDS))
        return [Slot("scene", max(share, MIN_SCENE_WORDS)) for share in split(words, count)]
    chapters = chapter_count(state, parent)
    shares = split(max(words, chapters), chapters)
    if chapters <= _FAN_OUT:
        return [Slot("chapter", share) for share in shares]
    # The fewest levels that keep to the fan-out, and about as many children at each.
    levels = math.ceil(math.log(chapters, _FAN_OUT) - 1e-9)
    count = max(round(chapters ** (1 / levels)), math.ceil(chapters / _FAN_OUT ** (levels - 1)))
    parts = []
    for size in split(chapters, count):
        parts.append(Slot("part", sum(shares[:size]), size))
        shares = shares[size:]
    return parts
