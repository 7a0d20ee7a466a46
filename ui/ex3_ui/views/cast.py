"""The entity database: all of it, or as it stands at one node."""

from collections.abc import Iterable
from typing import Any

from ex3_studio.book.records import Entity, Fact, Node
from ex3_studio.book.state import State

_FACTS_SHOWN = 4


def cast_at(state: State, node: Node, in_text: Iterable[Entity]) -> list[dict[str, Any]]:
    """Who is in the node, with their latest facts as of its end."""
    told = [node.summary]
    told += [proposal.text for proposal in state.proposals_for(node, "draft")]
    told += [child.summary for child in state.outline.children(node)]
    told += [state.settings.premise] if node.kind == "book" else []
    return [
        _card(state, entity, state.history_of(entity, node, through=True, last=_FACTS_SHOWN))
        for entity in {e.id: e for e in (*in_text, *state.cast.named_in("\n".join(told)))}.values()
    ]


def whole_cast(state: State) -> list[dict[str, Any]]:
    """Without their facts, which are many; the most written about come first."""
    entities = sorted(state.cast.entities, key=lambda e: -len(state.cast.facts_about(e)))
    return [_card(state, entity, ()) for entity in entities]


def entity_view(state: State, entity: Entity) -> dict[str, Any]:
    return _card(state, entity, state.history_of(entity))


def _card(state: State, entity: Entity, facts: Iterable[Fact]) -> dict[str, Any]:
    outline = state.outline
    return entity.model_dump() | {
        "facts": [
            fact.model_dump(include={"id", "text", "scene", "quote", "hidden_until"})
            | {
                "where": outline.label(outline[fact.scene]),
                "until": (until := outline.get(fact.hidden_until or "")) and outline.label(until),
            }
            for fact in facts
        ]
    }
