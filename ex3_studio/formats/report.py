"""A book as `ex3 show --json` prints it. Scripts depend on these keys."""

from typing import Any

from ex3_studio.book.proposals import would_replace
from ex3_studio.book.records import Node
from ex3_studio.book.state import State
from ex3_studio.plot.graph import order
from ex3_studio.review.amendments import old_and_new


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
        ]
        + [
            dict(zip(("old", "new"), old_and_new(state, each), strict=True))
            | {"node": each.node, "kind": each.does, "by": each.by}
            for each in state.amendments.values()
            if each.node in state.outline
        ],
        "comments": [
            thread.model_dump(include={"node", "resolved", "remarks"})
            | {"quote": thread.anchor.words if thread.anchor else ""}
            for thread in state.threads.values()
            if thread.node in state.outline
        ],
        "plot": plot_report(state),
    }


def plot_report(state: State) -> dict[str, Any]:
    """The events are in the order in which they are told."""
    if not (plot := state.plot):
        return {"events": [], "links": []}
    names = {entity.id: entity.name for entity in state.cast.entities}
    return {
        "events": [event.model_dump(exclude={"placed"}) for event in order(plot)],
        "links": [
            {"from": k.source, "to": k.target, "kind": k.kind, "text": k.text} for k in plot.links
        ],
        "characters": [
            profile.model_dump(exclude={"entity"}) | {"name": names[profile.entity]}
            for profile in plot.profiles
            if profile.entity in names
        ],
        "relationships": [
            bond.model_dump() | {"one": names[bond.one], "other": names[bond.other]}
            for bond in plot.bonds
            if bond.pair <= names.keys()
        ],
        "fidelity": plot.fidelity,
        "rounds": [each.model_dump() for each in plot.rounds],
    }


def _node(state: State, node: Node) -> dict[str, Any]:
    return node.model_dump(include={"id", "kind", "title", "summary"}) | {
        "status": state.status(node),
        "text": state.text(node.id),
        "children": [_node(state, child) for child in state.outline.children(node)],
    }
