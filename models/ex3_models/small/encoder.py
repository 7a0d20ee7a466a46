"""Sentence embeddings, from a small model beside the one that writes."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from ex3_models.small.fetched import Fetched

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

# Each with its download in megabytes.
ENCODERS = {
    "en": ("all-MiniLM-L6-v2", 90),
    "zh": ("paraphrase-multilingual-MiniLM-L12-v2", 480),
}


class Encoder(Protocol):
    @property
    def name(self) -> str: ...

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text."""


class SentenceEncoder(Fetched):
    head = "embedding"
    beside_writer = True

    def __init__(self, models: Path, language: str) -> None:
        name, megabytes = ENCODERS[language]
        super().__init__(models, f"sentence-transformers/{name}", megabytes)

    def encode(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        return np.array(self._outputs(self._tokens(texts)), np.float32)
