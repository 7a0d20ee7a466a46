"""A small model in a folder of its own, run by ONNX Runtime.

torch and transformers take eight seconds and half a gigabyte to start. They are used once, in
another process, to make the graph.
"""

import json
import subprocess
import sys
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from filelock import FileLock

from ex3_models.errors import UserError
from ex3_models.machine import Machine
from ex3_models.progress import Progress

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from tokenizers import Encoding

    Array = NDArray[Any]

Head = Literal["embedding", "sequence", "token", "masked"]
_FILES = ["*.json", "model.safetensors", "vocab.txt", "merges.txt", "sentencepiece.bpe.model"]
_BATCH_TOKENS = 768


class Fetched:
    """Loads at its first use, and goes online only in `fetch`."""

    head: ClassVar[Head]
    quantized: ClassVar[bool] = True
    most_tokens = 256
    beside_writer: ClassVar[bool] = False
    """It takes one core: llama.cpp's threads stall if they must share theirs."""

    def __init__(self, models: Path, repository: str, megabytes: int) -> None:
        self.name = repository.partition("/")[2]
        self.folder = models / "encoders" / self.name
        self.megabytes = megabytes
        self._repository = repository
        self._graph = self.folder / "graph"
        self._lock = Lock()
        self._started: tuple[Any, Any] | None = None

    @property
    def ready(self) -> bool:
        return self.folder.is_dir()

    def fetch(self) -> Generator[Progress]:
        if not self.ready:
            yield Progress(f"Downloading {self.name}")
            self._download()
        if not self._graph.is_dir():
            yield Progress(f"Preparing {self.name}")
            self._prepare()

    def _download(self) -> None:
        from huggingface_hub import snapshot_download
        from huggingface_hub.utils import disable_progress_bars

        disable_progress_bars()
        partial = self.folder.with_name(f"{self.name}.part")
        try:
            snapshot_download(
                self._repository, local_dir=partial, allow_patterns=_FILES, ignore_patterns="*/*"
            )
            (partial / "model.safetensors").stat()  # Offline, the hub makes do with what is there.
        except Exception as error:  # The hub's client raises its own errors and its transport's.
            raise UserError(
                f"{self.name} could not be downloaded; check the connection and try again."
            ) from error
        partial.rename(self.folder)

    def _prepare(self) -> None:
        with FileLock(self.folder / ".lock"):
            if self._graph.is_dir():
                return
            command = [
                sys.executable,
                "-P",
                "-m",
                "ex3_models.small.export",
                str(self._graph),
                self.head,
            ]
            command += ["int8"] * self.quantized
            ended = subprocess.run(command, capture_output=True, text=True, check=False)
        if ended.returncode:
            reason = (ended.stderr.strip().splitlines() or ["it was stopped"])[-1]
            raise UserError(
                f"{self.name} could not be prepared ({reason}); delete {self.folder} and try again."
            )

    @cached_property
    def _labels(self) -> dict[str, int]:
        names = json.loads((self.folder / "config.json").read_bytes())["id2label"]
        return {name.lower(): int(number) for number, name in names.items()}

    def _start(self) -> tuple[Any, Any]:
        with self._lock:
            if not self._started:
                import onnxruntime
                from tokenizers import Tokenizer

                self._prepare()
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = 1 if self.beside_writer else Machine.detect().cores
                options.add_session_config_entry("session.intra_op.allow_spinning", "0")
                options.log_severity_level = 3
                session = onnxruntime.InferenceSession(
                    self._graph / "model.onnx", options, ["CPUExecutionProvider"]
                )
                tokenizer = Tokenizer.from_file(str(self._graph / "tokenizer.json"))
                tokenizer.no_padding()
                tokenizer.enable_truncation(self.most_tokens)
                self._started = tokenizer, session
            return self._started

    def _tokens(self, texts: Sequence[str | tuple[str, str]]) -> list[Encoding]:
        return list(self._start()[0].encode_batch(list(texts)))

    def _run(self, rows: Sequence[Sequence[int]], **more: Array) -> list[Array]:
        import numpy as np

        ids = np.zeros((len(rows), max(map(len, rows))), np.int64)
        mask = np.zeros_like(ids)
        for at, row in enumerate(rows):
            ids[at, : len(row)], mask[at, : len(row)] = row, 1
        return list(self._start()[1].run(None, {"ids": ids, "mask": mask, **more}))

    def _outputs(self, tokens: Sequence[Encoding], **more: Array) -> list[Array]:
        """The graph's first output for each text."""
        rows, found = [each.ids for each in tokens], dict[int, "Array"]()
        for batch in batches(rows):
            found.update(zip(batch, self._run([rows[at] for at in batch], **more)[0], strict=True))
        return [found[at] for at in range(len(rows))]


def batches(rows: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """The places of rows that are of a like length, so that little is spent on padding."""
    batch: list[int] = []
    for at in sorted(range(len(rows)), key=lambda at: len(rows[at])):
        if batch and (len(batch) + 1) * len(rows[at]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch
