"""What was written on the strength of what, and so which nodes an edit has left behind."""

from collections.abc import Iterable

from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.records import Node, Sources, digest
from ex3_studio.book.state import State
from ex3_studio.plot.bearing import bearing_on


def _now(state: State, source: str, reliant: Node) -> str | None:
    """The digest of a source as it stands for a node, or None if it has gone."""
    kind, _, key = source.partition(":")
    outline = state.outline
    if kind == "premise":
        return digest(state.settings.premise)
    if kind == "summary":
        return digest(state.nodes[key].summary) if key in state.nodes else None
    if kind == "plot":
        bearing = bearing_on(state, reliant)
        return bearing.digest if bearing else None
    if kind == "notes":
        return digest(state.entities[key].notes) if key in state.entities else None
    fact = state.facts.get(key)
    if not fact or fact.deleted or state.place_of(fact) is None:
        return None
    earlier = outline.moments[fact.scene] < outline.moments[reliant.id]
    return digest(fact.text) if earlier else None


def _reason(state: State, source: str, node: Node, gone: bool) -> str:
    kind, _, key = source.partition(":")
    if kind == "premise":
        return "The premise has changed."
    if kind == "plot":
        return "What the plot asks of it has changed."
    if kind == "summary":
        other = state.outline.get(key)
        whose = (
            "Its own summary"
            if key == node.id
            else f"The summary of “{state.outline.label(other)}”"
            if other
            else "A summary"
        )
        return f"{whose} has changed."
    if kind == "notes" and key in state.entities:
        return f"Your notes on {state.entities[key].name} have changed."
    fact = state.facts.get(key)
    said = f": “{fact.text}”" if fact else "."
    return f"A fact that it relied on {'no longer comes before it' if gone else 'now reads'}{said}"


def reasons(state: State, node: Node) -> list[str]:
    """Why a node may be out of date; nothing, if it is not."""
    return [
        _reason(state, source, node, now is None)
        for source, was in node.sources.items()
        if (now := _now(state, source, node)) != was
    ]


def reliants(state: State, node: Node) -> list[Node]:
    """The other nodes that rest on this one's summary, or on facts from its text."""
    sources = {
        f"summary:{node.id}",
        *(f"fact:{f.id}" for f in state.facts_in(node.id)),
    }
    return [n for n in state.outline if n.id != node.id and not sources.isdisjoint(n.sources)]


def current_sources(state: State, node: Node) -> Sources:
    found = ((source, _now(state, source, node)) for source in node.sources)
    return {source: now for source, now in found if now}


def carry_over(change: Change, nodes: Iterable[Node]) -> None:
    """For a change of wording only: what these nodes were level with, they still are."""
    before, after = change.before, change.after
    for old in nodes:
        if old.sources and not old.locked and (node := after.outline.get(old.id)):
            level = {s for s, was in old.sources.items() if _now(before, s, old) == was}
            fresh = {s: now for s, now in current_sources(after, node).items() if s in level}
            change.put(node.but(sources=node.sources | fresh))


def dismiss(book: Book, node_id: str, below: bool = False) -> None:
    """Say that a node is fine as it is, whatever has changed; with `below`, those under it too."""
    with book.change("Dismiss a mark") as change:
        state = change.before
        top = state.outline[node_id]
        for node in [n for n in state.outline.walk(top) if not n.locked] if below else [top]:
            change.put(node.but(sources=current_sources(state, node)))
