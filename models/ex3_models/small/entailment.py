"""Whether one sentence bears another out or goes against it, by a model trained for that."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from ex3_models.small.fetched import Fetched

REPOSITORY = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"


class Verdict(NamedTuple):
    entails: float
    contradicts: float


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        """For each pair, what its first text does to its second."""


class EntailmentModel(Fetched):
    """For English."""

    head = "sequence"
    quantized = False  # DeBERTa's answers do not survive it.

    def __init__(self, models: Path, repository: str = REPOSITORY) -> None:
        super().__init__(models, repository, 380)

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Verdict]:
        from scipy.special import softmax

        wanted = [self._labels["entailment"], self._labels["contradiction"]]
        return [
            Verdict(*softmax(row)[wanted].tolist()) for row in self._outputs(self._tokens(pairs))
        ]
