"""A book as `ex3 show --json` prints it. Scripts depend on these keys."""

from typing import Any

from ex3_studio.book.proposals import would_replace
from ex3_studio.book.records import Node
from ex3_studio.book.state import State


def report(state: State) -> dict[str, Any]:
    return {
        "title": state.outline.root.title,
        "language": state.settings.language,
        "words": state.words(state.outline.root),
        "settings": state.settings.model_dump(exclude={"id"}),
        "outline": _node(state, state.outline.root),
        "entities": [
            entity.model_dump(include={"name", "kind", "aliases", "notes"})
            | {
                "facts": [
                    fact.model_dump(include={"text", "scene", "quote"})
                    for fact in state.history_of(entity)
                ]
            }
            for entity in state.cast.entities
        ],
        "suggestions": [
            {
                "node": proposal.node,
                "kind": proposal.kind,
                "old": would_replace(state, proposal),
                "new": proposal.text,
            }
            for proposal in state.proposals.values()
            if proposal.node in state.outline
        ],
        # Format 1 stores no plot graph. The key is there because scripts may count on it.
        "plot": {"events": [], "links": []},
    }


def _node(state: State, node: Node) -> dict[str, Any]:
    return node.model_dump(include={"id", "kind", "title", "summary"}) | {
        "status": state.status(node),
        "text": state.text(node.id),
        "children": [_node(state, child) for child in state.outline.children(node)],
    }
