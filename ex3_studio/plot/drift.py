"""How near a plot keeps to its premise. Drift is what the PLOTTER paper found its worst fault."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ex3_models.small.encoder import Encoder
from ex3_models.words import sentences
from ex3_studio.book.records import Plot
from ex3_studio.book.state import State
from ex3_studio.text import terms

_SLACK = 0.02
_NEAR_ENOUGH = 0.75


def premise_of(state: State) -> str:
    return state.settings.premise.strip() or state.outline.root.summary.strip()


class Gauge:
    """Likeness of texts: by embedding, or with no encoder by the words that they share."""

    def __init__(self, premise: str, encoder: Encoder | None) -> None:
        self._premise, self._encoder = premise, encoder
        self._vectors: dict[str, NDArray[np.float32]] = {}

    def alike(self, ones: Sequence[str], others: Sequence[str]) -> NDArray[np.floating]:
        if not self._encoder:
            rows, columns = list(map(terms, ones)), list(map(terms, others))
            return np.array(
                [[len(a & b) / (len(a) * len(b) or 1) ** 0.5 for b in columns] for a in rows]
            )
        if new := [text for text in dict.fromkeys((*ones, *others)) if text not in self._vectors]:
            self._vectors.update(zip(new, self._encoder.encode(new), strict=True))
        left, right = (np.array([self._vectors[text] for text in each]) for each in (ones, others))
        return np.asarray(left @ right.T)

    def nearness(self, texts: Sequence[str]) -> NDArray[np.floating]:
        return self.alike(texts, [self._premise])[:, 0]

    def fidelity(self, plot: Plot) -> float:
        """The mean of two things: how near each event is to the premise, and how near each
        sentence of the premise is to some event."""
        texts = [event.text for event in plot.events]
        covered = self.alike(sentences(self._premise) or [""], texts).max(axis=1)
        return float(self.nearness(texts).mean() + covered.mean()) / 2

    def drifts(self, before: Plot, after: Plot) -> bool:
        """Whether an edit leaves the plot less faithful than it was drawn, or adds an event that
        is much further from the premise than the others are."""
        if self.fidelity(after) < min(before.fidelity, self.fidelity(before)) - _SLACK:
            return True
        old = [event.text for event in before.events]
        new = [event.text for event in after.events if event.text not in old]
        return any(self.strays(text, old) for text in new)

    def strays(self, text: str, others: Sequence[str]) -> bool:
        return bool(self.nearness([text])[0] < _NEAR_ENOUGH * self.nearness(others).mean())
