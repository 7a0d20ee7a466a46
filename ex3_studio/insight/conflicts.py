"""From a cast that is too friendly or too tight, as a model's tends to be, to what to do next."""

from collections.abc import Sequence
from dataclasses import dataclass

from ex3_studio.book.book import Book
from ex3_studio.book.entities import settle
from ex3_studio.book.plot_parts import Bond, ReviseBond
from ex3_studio.book.records import Node
from ex3_studio.book.state import State
from ex3_studio.insight.comparing import is_high
from ex3_studio.insight.network import Network, Pair, units_of
from ex3_studio.insight.survey import Survey
from ex3_studio.plot.edits import applied, plot_of
from ex3_studio.plot.graph import order

_PAIRS = 3
_SHORT_STORY_UNIT = 10  # Sentences.


@dataclass(frozen=True)
class Advice:
    friendly: bool
    tight: bool
    pairs: list[Pair]
    """Those who are most often together, and on good terms."""


def advice_for(state: State, survey: Survey) -> Advice | None:
    """In a hundredth of a novel everybody meets, so units are cut to those of a short story."""
    if not (survey.company and survey.networks):
        return None
    units = units_of(survey.story.sentences, "hundredth", _SHORT_STORY_UNIT)
    network = Network(survey.company.people, units, survey.logits)
    whole = network.measures["whole"]
    friendly = is_high(whole, "average_edge_weight")
    tight = is_high(whole, "density") and is_high(whole, "clustering")
    at_odds = {b.pair for b in state.plot.bonds if b.kind == "conflict"} if state.plot else set()
    pairs = [
        pair
        for pair in sorted(network.shared, key=lambda pair: -len(network.shared[pair]))
        if network.link(pair)[0] > 0
        and frozenset(network.people[who].entity.id for who in pair) not in at_odds
    ]
    return Advice(friendly, tight, pairs[:_PAIRS]) if friendly or tight else None


def next_unwritten(state: State) -> Node | None:
    """The first scene that is still to write, or a chapter that is still to plan."""
    outline = state.outline
    ahead = (n for n in outline if n.kind in ("scene", "chapter") and not outline.children(n))
    return next((node for node in ahead if not (node.locked or state.words(node))), None)


def set_at_odds(book: Book, one: Sequence[str], other: Sequence[str]) -> int:
    """In the plot graph, from its first event that is not written. Each is given by their names."""
    with book.change("Edit the plot") as change:
        state = change.before
        plot, outline = plot_of(state), state.outline
        events = order(plot)
        ahead = (e for e in events if not (e.node in outline and state.words(outline[e.node])))
        people = [settle(change, names).id for names in (one, other)]
        since = next(ahead, events[-1]).id
        bond = Bond(one=people[0], other=people[1], kind="conflict", since=since)
        change.put(applied(plot, ReviseBond(bond=bond)))
        return change.number
