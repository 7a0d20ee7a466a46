"""The signed character network of the character-networks paper (3.2), and its measures (3.3)."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, groupby
from statistics import fmean
from typing import Literal

from ex3_studio.insight.story import Person, Sentence

Unit = Literal["hundredth", "scene"]
Pair = tuple[int, int]
"""Two people, by their places in the company; the lower first."""
_LEAST_NODES, _LEAST_DENSITY = 10, 0.1


@dataclass(frozen=True)
class Measures:
    nodes: int
    edges: int
    density: float
    average_edge_weight: float
    clustering: float
    assortativity: float | None
    """None where it is not defined: with no links, or with everyone alike."""

    @property
    def passes_filter(self) -> bool:
        return self.nodes >= _LEAST_NODES and self.density >= _LEAST_DENSITY


def measures(signs: Mapping[Pair, int], people: Iterable[int] = ()) -> Measures:
    """Of a graph with these links, and with `people` in it even if they have none."""
    import networkx

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_nodes_from(people)
    graph.add_weighted_edges_from((*pair, sign) for pair, sign in signs.items())
    strength = dict(graph.degree(weight="weight"))
    # The paper's own neighbour degree: the enemy of an enemy counts as a friend.
    standing = {
        node: round(fmean(link["weight"] * strength[other] for other, link in links.items()), 9)
        for node, links in graph.adjacency()
        if links
    }
    assortativity = None
    if len(set(standing.values())) > 1:
        import numpy as np

        ends = np.array([(standing[one], standing[other]) for one, other in signs])
        assortativity = float(np.corrcoef(ends.ravel(), ends[:, ::-1].ravel())[0, 1])
    return Measures(
        len(graph),
        len(signs),
        float(networkx.density(graph)),
        fmean(signs.values() or [0]),
        networkx.average_clustering(graph) if graph else 0.0,
        assortativity,
    )


def units_of(sentences: Sequence[Sentence], unit: Unit) -> list[range]:
    if unit == "hundredth":
        size = max(len(sentences) // 100, 1)
        return [range(at, min(at + size, len(sentences))) for at in range(0, len(sentences), size)]
    runs = groupby(range(len(sentences)), lambda at: sentences[at].scene)
    return [range(places[0], places[-1] + 1) for places in (list(run) for _, run in runs)]


class Network:
    def __init__(
        self, people: Sequence[Person], units: Sequence[range], logits: Sequence[float]
    ) -> None:
        """`logits`: the sentiment of each sentence. That of a unit is their mean."""
        self.people, self.units = people, units
        self.moods = [fmean(logits[unit.start : unit.stop]) for unit in units]
        unit_of = [number for number, unit in enumerate(units) for _ in unit]
        present = defaultdict(list)
        for who, person in enumerate(people):
            for unit in {unit_of[place] for place in person.places}:
                present[unit].append(who)
        self.shared: dict[Pair, list[int]] = defaultdict(list)
        """The units that name both of a pair, in order."""
        for unit in sorted(present):
            for pair in combinations(present[unit], 2):
                self.shared[pair].append(unit)

    def link(self, pair: Pair, before: int | None = None) -> tuple[int, int]:
        """Its sign and how many units it rests on, of those that begin before a sentence."""
        moods = [
            self.moods[unit]
            for unit in self.shared.get(pair, ())
            if before is None or self.units[unit].start < before
        ]
        return (1 if sum(moods) > 0 else -1), len(moods)

    @cached_property
    def measures(self) -> dict[str, Measures]:
        signs = {pair: self.link(pair)[0] for pair in self.shared}
        return {
            "whole": measures(signs, range(len(self.people))),
            "positive": measures({pair: sign for pair, sign in signs.items() if sign > 0}),
            "negative": measures({pair: sign for pair, sign in signs.items() if sign < 0}),
        }
