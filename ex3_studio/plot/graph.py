"""PLOTTER's event graph: its two constraints, and the depth-first order that makes it a story."""

from typing import TYPE_CHECKING

from ex3_models.errors import UserError
from ex3_studio.book.plot_parts import Event
from ex3_studio.book.records import Plot

if TYPE_CHECKING:
    import networkx

    Graph = networkx.DiGraph[str]

MAX_EVENTS = 1_000


def graph_of(plot: Plot, *kinds: str) -> Graph:
    """With the links of some kinds; by default, of all."""
    import networkx  # Slow to import, and most commands never need it.

    graph: Graph = networkx.DiGraph()
    graph.add_nodes_from(event.id for event in plot.events)
    graph.add_edges_from((k.source, k.target) for k in plot.links if not kinds or k.kind in kinds)
    return graph


def brief(event: Event) -> str:
    return f"“{event.text[:60].rstrip()}{'…' if event.text[60:] else ''}”"


def require_sound(plot: Plot) -> None:
    """Causal rationality and narrative completeness.

    A path may follow links of any kind. Otherwise no event could ever lack a cause, and the gap
    that the critics look for could not be drawn.
    """
    import networkx

    events = plot.by_id
    if len(events) > MAX_EVENTS:
        raise UserError(f"A plot holds {MAX_EVENTS:,} events at most; take some out first.")
    if any(k.target == plot.opening or k.source == plot.ending for k in plot.links):
        raise UserError("Nothing can lead to the opening, or follow from the ending.")
    if not networkx.is_directed_acyclic_graph(graph_of(plot, "causal")):
        raise UserError("That would make an event its own cause; take another link out first.")
    whole = graph_of(plot)
    reached = networkx.descendants(whole, plot.opening) | {plot.opening}
    leading = networkx.ancestors(whole, plot.ending) | {plot.ending}
    for event in plot.events:
        if event.id not in reached or event.id not in leading:
            end = "the ending" if event.id in reached else "the opening"
            raise UserError(f"That would cut {brief(event)} off from {end}; link it first.")


def order(plot: Plot) -> list[Event]:
    """Depth first from the opening, suspense first. No event comes before any of its causes.

    Nor does a pay-off come before its set-up, unless the causes leave no other way.
    """
    import networkx

    events, waits = plot.by_id, graph_of(plot, "causal")
    for link in plot.links:
        if link.kind != "causal" and not networkx.has_path(waits, link.target, link.source):
            waits.add_edge(link.source, link.target)
    waits.add_edges_from((key, plot.ending) for key in events if key != plot.ending)
    waits.add_edges_from((plot.opening, key) for key in events if key != plot.opening)
    suspense = {(link.source, link.target) for link in plot.links if link.kind == "suspense"}
    left, told, stack = dict(waits.in_degree()), [], [plot.opening]
    while stack:
        told.append(events[now := stack.pop()])
        for following in waits.successors(now):
            left[following] -= 1
        ready = [key for key in waits.successors(now) if not left[key]]
        ready.sort(key=lambda key: ((now, key) not in suspense, events[key].time, key))
        stack += reversed(ready)
    return told
