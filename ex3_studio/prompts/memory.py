"""What a prompt recalls of the story before a node, cut to a number of tokens."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ex3_models.words import sentences
from ex3_studio.book.records import Entity, Fact, Node
from ex3_studio.book.state import State
from ex3_studio.text import likeness

Count = Callable[[str], int]

_RECENT_ENTITIES = 5  # As in Ex3.
_SAME_FACT = 0.6


@dataclass(frozen=True)
class Card:
    """An entity as it stood at some point in the story."""

    entity: Entity
    facts: tuple[Fact, ...]


def last_that_fit(texts: Sequence[str], budget: int, count: Count) -> int:
    """How many texts, from the end, fit the budget."""
    for taken, text in enumerate(reversed(texts)):
        budget -= count(text) + 1
        if budget < 0:
            return taken
    return len(texts)


def tail(text: str, budget: int, count: Count) -> str:
    """The end of `text`, from the start of a sentence, within the budget."""
    text = text[-budget * 12 :] if budget > 0 else ""  # No token is that long on average.
    if count(text) <= budget:
        return text
    start = len(text)
    parts = sentences(text)
    for sentence in reversed(parts[len(parts) - last_that_fit(parts, budget, count) :]):
        start = text.rindex(sentence, 0, start)
    return text[start:] or text[-max(budget // 4, 1) :]


def story_before(state: State, node: Node, budget: int, count: Count) -> list[Node]:
    """The summarised nodes that lead up to `node`: whole parts far back, single scenes close by."""
    outline = state.outline
    earlier = [
        sibling
        for step in outline.path(node)[1:]
        for sibling in outline.earlier_siblings(step)
        if sibling.summary.strip()
    ]
    fitting = last_that_fit([other.summary for other in earlier], budget, count)
    return earlier[len(earlier) - fitting :]


def collect(state: State, node: Node, about: str) -> list[Entity]:
    """Ex3's collecting stage: the entities that `about` names, then those visited last.

    The paper asks a model for the names. Matching aliases costs no tokens and misses none.
    """
    cast = state.cast
    written = (s for s in reversed(state.outline.scenes_before(node)) if state.is_written(s))
    previous = next(written, None)
    mentions = list(cast.mentions(state.text(previous.id))) if previous else []
    recent = list({mention.entity.id: mention.entity for mention in reversed(mentions)}.values())
    return list({e.id: e for e in (*cast.named_in(about), *recent[:_RECENT_ENTITIES])}.values())


def cards(histories: Iterable[tuple[Entity, list[Fact]]], budget: int, count: Count) -> list[Card]:
    """Condense histories to the budget: each one's latest fact, its first, then back in time.

    The author's notes are outside the budget, because they are never left out.
    """
    histories = list(histories)
    queues = [
        list(dict.fromkeys([*facts[-1:], *facts[:1], *facts[::-1]])) for _, facts in histories
    ]
    chosen: list[list[Fact]] = [[] for _ in histories]
    while budget > 0 and any(queues):
        for queue, kept in zip(queues, chosen, strict=True):
            if not queue:
                continue
            fact = queue.pop(0)
            if any(likeness(fact.text, other.text) > _SAME_FACT for other in kept):
                continue
            if (budget := budget - count(fact.text)) >= 0:
                kept.append(fact)
    return [
        Card(entity, tuple(fact for fact in facts if fact in kept))
        for (entity, facts), kept in zip(histories, chosen, strict=True)
        if kept or entity.notes.strip()
    ]
