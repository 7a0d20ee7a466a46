"""The plot-boundaries paper's method (3.2 to 3.4): chapter graphs, their embedding, the operator.

Names are linked where they share a sentence. The paper's dependency parser, LTP, is not free.
"""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

import numpy as np

from ex3_models.small.autoencoder import Graph, embed
from ex3_models.small.encoder import Encoder
from ex3_studio.book.cast import Spellings
from ex3_studio.insight.arcs.boundaries import counts_of, tf_idf
from ex3_studio.insight.story import sentences_of

_TOP_WORDS = 10
LOOK_BACK, THRESHOLD, SAFETY_DISTANCE = 3, 1.0, 1


def chapter_graphs(
    chapters: Sequence[Sequence[str]], names: Sequence[str], encoder: Encoder
) -> list[Graph]:
    """A chapter's nodes are the names in it and its ten words of the highest TF-IDF."""
    named, found = Spellings((name, name.lower()) for name in names), []
    for texts, vector in zip(chapters, tf_idf(counts_of(chapters)), strict=True):
        top = sorted(vector, key=lambda word: -vector[word])[:_TOP_WORDS]
        finders = named, Spellings((word, word) for word in top)
        lines = [
            {word for finder in finders for word, _, _ in finder.find(line)}
            for text in texts
            for line in sentences_of(text)
        ]
        found.append((sorted(set(top).union(*lines)) or [""], lines, [(w, vector[w]) for w in top]))
    every = sorted({node for nodes, _, _ in found for node in nodes})
    embedding, graphs = dict(zip(every, encoder.encode(every), strict=True)), []
    for number, (nodes, lines, weights) in enumerate(found):
        place = {node: at for at, node in enumerate(nodes)}
        more = np.zeros((len(nodes), _TOP_WORDS + 1), np.float32)
        more[:, -1] = number / len(chapters)
        for rank, (word, weight) in enumerate(weights):
            more[place[word], rank] = weight
        links = {
            pair for line in lines for pair in combinations(sorted(map(place.__getitem__, line)), 2)
        }
        graphs.append(Graph(np.hstack([[embedding[n] for n in nodes], more]), sorted(links)))
    return graphs


def steps_between(graphs: Sequence[Graph]) -> list[float]:
    """How far each chapter is from the next, in the paper's two dimensions."""
    rows = embed(graphs)
    rows -= rows.mean(0)
    plane = rows @ np.linalg.svd(rows, full_matrices=False)[2][:2].T
    return list(map(float, np.linalg.norm(np.diff(plane, axis=0), axis=1)))


def operator(
    steps: Sequence[float],
    look_back: int = LOOK_BACK,
    threshold: float = THRESHOLD,
    safety_distance: int = SAFETY_DISTANCE,
) -> list[int]:
    """A boundary is a step longer than `threshold` times the mean of the last few (equation 7)."""
    found: list[int] = []
    for at in range(1, len(steps)):
        safe = at + 1 - (found[-1] if found else 0) >= safety_distance
        if safe and steps[at] > threshold * fmean(steps[max(at - look_back, 0) : at]):
            found.append(at + 1)
    return found
