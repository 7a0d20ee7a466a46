"""Sentence embeddings, from a small model beside the one that writes."""

from collections.abc import Generator, Sequence
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, Protocol

from ex3_models.errors import UserError
from ex3_models.progress import Progress

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

# Each with its download in megabytes.
ENCODERS = {
    "en": ("all-MiniLM-L6-v2", 90),
    "zh": ("paraphrase-multilingual-MiniLM-L12-v2", 480),
}
_FILES = ["*.json", "model.safetensors", "vocab.txt", "sentencepiece.bpe.model"]


class Encoder(Protocol):
    @property
    def name(self) -> str: ...

    def encode(self, texts: Sequence[str]) -> "Vectors":
        """A row of unit length for each text."""


class SentenceEncoder:
    """Loads at its first use, and goes online only in `fetch`."""

    def __init__(self, models: Path, language: str) -> None:
        self.name = ENCODERS[language][0]
        self.folder = models / "encoders" / self.name
        self._model: Any = None
        self._lock = Lock()

    @property
    def ready(self) -> bool:
        return self.folder.is_dir()

    def fetch(self) -> Generator[Progress]:
        if self.ready:
            return
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils import disable_progress_bars

        yield Progress(f"Downloading {self.name}")
        disable_progress_bars()
        partial = self.folder.with_name(f"{self.name}.part")
        try:
            snapshot_download(
                f"sentence-transformers/{self.name}", local_dir=partial, allow_patterns=_FILES
            )
            (partial / "model.safetensors").stat()  # Offline, the hub makes do with what is there.
        except Exception as error:  # The hub's client raises its own errors and its transport's.
            raise UserError(
                f"{self.name} could not be downloaded; check the connection and try again."
            ) from error
        partial.rename(self.folder)

    def encode(self, texts: Sequence[str]) -> "Vectors":
        with self._lock:
            self._model = self._model or self._load()
            vectors: Vectors = self._model.encode(list(texts), normalize_embeddings=True)
            return vectors

    def _load(self) -> Any:
        import torch
        from sentence_transformers import SentenceTransformer
        from transformers.utils import logging

        logging.disable_progress_bar()
        torch.set_num_threads(1)  # llama.cpp's threads stall if they must share their cores.
        return SentenceTransformer(str(self.folder), device="cpu", local_files_only=True)
