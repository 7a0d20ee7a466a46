"""Networks beside those of the character-networks paper, and one set of books beside another."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from ex3_studio.insight.network import Measures

MEASURES = ("density", "average_edge_weight", "clustering", "assortativity")
# The paper's table 1: a mean and a standard deviation for each measure, of short science fiction.
PAPER = {
    "Human writers": ((0.182, 0.056), (-0.061, 0.398), (0.485, 0.140), (0.012, 0.260)),
    "GPT-4o": ((0.372, 0.097), (0.659, 0.214), (0.665, 0.087), (0.047, 0.168)),
    "GPT-4o mini": ((0.470, 0.094), (0.235, 0.214), (0.766, 0.062), (-0.072, 0.118)),
    "Gemini 1.5 Pro": ((0.378, 0.112), (0.312, 0.227), (0.709, 0.082), (0.052, 0.151)),
    "Gemini 1.5 Flash": ((0.338, 0.102), (0.374, 0.248), (0.623, 0.108), (0.044, 0.184)),
}


def is_high(network: Measures, measure: str) -> bool:
    """More than a standard deviation above the human writers' mean."""
    mean, deviation = PAPER["Human writers"][MEASURES.index(measure)]
    return bool(getattr(network, measure) > mean + deviation)


@dataclass(frozen=True)
class Difference:
    measure: str
    one: float
    other: float
    wasserstein: float
    p: float | None
    """Of Welch's test, which needs two books in each set, and some spread."""


def compare(one: Sequence[Measures], other: Sequence[Measures]) -> list[Difference]:
    from scipy import stats

    found = []
    for measure in MEASURES:
        a, b = (
            [v for m in side if (v := getattr(m, measure)) is not None] for side in (one, other)
        )
        if a and b:
            p = None
            if min(len(a), len(b)) > 1 and stdev(a) + stdev(b):
                summaries = (figure for v in (a, b) for figure in (fmean(v), stdev(v), len(v)))
                p = float(stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue)
            distance = float(stats.wasserstein_distance(a, b))
            found.append(Difference(measure, fmean(a), fmean(b), distance, p))
    return found
