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


@dataclass(frozen=True)
class Measures:
    nodes: int
    edges: int
    density: float
    average_edge_weight: float
    clustering: float
    assortativity: float | None
    """None where it is not defined: with no links, or with everyone alike."""


def measures(signs: Mapping[Pair, int], people: Iterable[int] = ()) -> Measures:
    """Of a graph with these links, and with `people` in it even if they have none."""
    import numpy as np

    nodes = sorted({*people, *(who for pair in signs for who in pair)})
    if not signs:
        return Measures(len(nodes), 0, 0.0, 0.0, 0.0, None)
    # As matrices: networkx takes a minute over the triangles of a cast of a thousand.
    one, other = np.searchsorted(nodes, np.array(list(signs)).T)
    weights = np.zeros((len(nodes), len(nodes)), np.float32)
    weights[one, other] = weights[other, one] = list(signs.values())
    links = abs(weights)
    degrees = links.sum(1, float)
    clustering = ((links @ links) * links).sum(1, float) / np.maximum(degrees * (degrees - 1), 1)
    # The paper's own neighbour degree: the enemy of an enemy counts as a friend.
    standing = weights @ weights.sum(1, float) / np.maximum(degrees, 1)
    ends = standing[np.r_[one, other]], standing[np.r_[other, one]]
    return Measures(
        len(nodes),
        len(signs),
        2 * len(signs) / (len(nodes) * (len(nodes) - 1)),
        fmean(signs.values()),
        float(clustering.mean()),
        float(np.corrcoef(*ends)[0, 1]) if np.ptp(ends[0]) else None,
    )


def units_of(sentences: Sequence[Sentence], unit: Unit, most: int = 10**9) -> list[range]:
    """`most`: sentences in a hundredth."""
    if unit == "hundredth":
        size = min(max(len(sentences) // 100, 1), most)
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
