"""The plot tab: both graphs as vis-network draws them, and what there is to decide."""

from collections import Counter
from math import cos, sin, tau
from typing import Any

from ex3_studio.book import plot_parts as parts
from ex3_studio.book.records import Plot, Suggestion
from ex3_studio.book.state import State
from ex3_studio.plot.bearing import bonds_at, people_of
from ex3_studio.plot.faults import faults, main_characters
from ex3_studio.plot.graph import brief, order
from ex3_studio.plot.outlining import is_behind
from ex3_ui.views.graphs import canvas, drawn

_LABEL_CHARACTERS = 110
_LANES = 4
_LANE_HEIGHT, _STAGGER, _COLUMN = 135, 115, 225


def _event_graph(state: State, plot: Plot, told: list[parts.Event]) -> dict[str, Any]:
    """Story time runs to the right. Each of the leading people has a lane."""
    leads = {e.id: "".join(p.id for p in people_of(state, e)[:1]) for e in told}
    lanes = [lead for lead, _ in Counter(leads.values()).most_common(_LANES - 1)]
    numbers = {event.id: number for number, event in enumerate(told, 1)}
    network, x, ends = canvas(directed=True), 0, dict[int, int]()
    by_time = sorted(told, key=lambda event: event.time)
    for event in by_time:
        lane = lanes.index(leads[event.id]) if leads[event.id] in lanes else len(lanes)
        x = ends[lane] = max(x + _STAGGER, ends.get(lane, -_COLUMN) + _COLUMN)
        text = " ".join(event.text.split())
        label = text[:_LABEL_CHARACTERS] + "…" * bool(text[_LABEL_CHARACTERS:])
        place = {"x": x, "y": lane * _LANE_HEIGHT}
        network.add_node(
            event.id, f"{numbers[event.id]}. {label}", "box", group=event.stage, **place
        )
    places = {event.id: at for at, event in enumerate(by_time)}
    for link in plot.links:
        span = abs(places[link.target] - places[link.source])
        network.add_edge(link.source, link.target, kind=link.kind, span=span)
    return drawn(network)


def _character_graph(state: State, plot: Plot) -> dict[str, Any]:
    bound = {p.entity for p in plot.profiles} | {key for bond in plot.bonds for key in bond.pair}
    bound |= {person.id for person in main_characters(state, plot)}
    people, network = [e for e in state.cast.entities if e.id in bound], canvas(directed=True)
    radius = 150 + 12 * len(people)
    for at, person in enumerate(people):
        turn = tau * at / len(people)
        place = {"x": round(-1.5 * radius * cos(turn)), "y": round(-radius * sin(turn))}
        network.add_node(person.id, person.name, "box", group="person", **place)
    shown = {person.id for person in people}
    for number, bond in enumerate(plot.bonds):
        if bond.pair <= shown:
            network.add_edge(bond.one, bond.other, id=number, kind=bond.kind, label=bond.kind)
    return drawn(network)


def plot_view(state: State) -> dict[str, Any]:
    if not (plot := state.plot):
        return {"events": []}
    told, outline = order(plot), state.outline
    numbers = {bond: number for number, bond in enumerate(plot.bonds)}
    latest = plot.rounds[-1] if plot.rounds else None
    return {
        "events": [
            event.model_dump()
            | {
                "scene": outline.label(outline[event.node]) if event.node in outline else "",
                "bonds": [numbers[bond] for bond in bonds_at(plot, event)],
            }
            for event in told
        ],
        **plot.model_dump(include={"links", "bonds", "opening", "ending"}),
        "people": [
            plot.profile_of(person.id).model_dump() | {"name": person.name}
            for person in state.cast.entities
            if person.kind == "character"
        ],
        "graphs": {
            "events": _event_graph(state, plot, told),
            "characters": _character_graph(state, plot),
        },
        "faults": [
            {"message": f.message, "event": f.event.id, "entity": f.entity and f.entity.id}
            for f in faults(state, plot)
        ],
        "suggestions": [_suggestion(state, plot, each) for each in state.suggestions.values()],
        "round": latest and f"Round {len(plot.rounds)}: {latest.summary}. {plot.drift}.",
        "behind": is_behind(state),
    }


def _suggestion(state: State, plot: Plot, suggestion: Suggestion) -> dict[str, Any]:
    def called(event: str) -> str:
        return brief(plot.by_id[event]) if event in plot.by_id else "an event that has gone"

    def name(entity: str) -> str:
        return state.entities[entity].name if entity in state.entities else "somebody"

    edit, event = suggestion.edit, ""
    match edit:
        case parts.AddBridge(event=event):
            does, words = f"Add a bridge before {called(event)}", edit.text
        case parts.ReviseEvent(event=event):
            does, words = f"Revise {called(event)}", edit.text or ""
        case parts.AddLink(link=parts.Link(source=source, target=event)):
            does, words = f"Foreshadow {called(event)} in {called(source)}", edit.link.text
        case parts.ReviseBond(bond=parts.Bond(one=one, other=other, since=event)):
            does, words = f"Relate {name(one)} and {name(other)} by", edit.bond.kind
        case parts.ReviseCharacter():
            does, words = f"Give {name(edit.entity)} a goal", edit.goal or ""
        case _:
            does, words = "Change the plot", edit.model_dump_json()
    told = suggestion.model_dump(include={"id", "critics", "message"})
    return told | {"does": does, "words": words, "event": event}
