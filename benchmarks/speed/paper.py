"""`ex3 write` and `ex3 extract`, each as a whole command, and the paper's pipeline after it."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gguf import GGUFReader

from benchmarks.commands import HERE, output_of, seconds_and_peak
from benchmarks.speed import Row
from benchmarks.speed.decoding import bare_words_a_minute
from ex3_models.engine import WINDOW
from ex3_models.llama.context import FORK_CELLS
from ex3_models.machine import GB
from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from ex3_studio.extract.arrival import Arrival


def _papers(gguf: Path, *job: object) -> float:
    return float(json.loads(output_of(HERE / "paper_pipeline.py", gguf, *job))["words_per_minute"])


def _cache_bytes(gguf: Path) -> int:
    """Keys and values, of two bytes each, for every layer."""
    keys = (t.shape[1] for t in GGUFReader(gguf).tensors if t.name.endswith("attn_k.weight"))
    return int(sum(keys)) * 2 * 2 * (WINDOW + FORK_CELLS)


def writing(gguf: Path, premise: str, path: Path) -> Iterator[Row]:
    NewBook(premise, words=2400, chapters=2, scenes=3).create(path)
    seconds, peak = seconds_and_peak("write", path, "--model", gguf, "--seed", 1)
    state = Book.read(path)
    speed = 60 * state.words(state.outline.root) / seconds
    prose = "\n\n".join(state.text(scene.id) for scene in state.outline.scenes)
    yield Row(
        "words written a minute, against bare decoding", speed, bare_words_a_minute(gguf, prose)
    )
    yield Row("words written a minute, against the paper's", speed, _papers(gguf, "write", premise))
    beyond = peak - gguf.stat().st_size - _cache_bytes(gguf)
    yield Row("GB while writing, beyond the model and its cache", beyond / GB)


def extracting(gguf: Path, manuscript: Path, numbers: str, path: Path) -> Iterator[Row]:
    Arrival.of(manuscript).create(path)
    seconds, _ = seconds_and_peak("extract", path, "--model", gguf, "--chapters", numbers)
    state = Book.read(path)
    chapters = state.outline.chapters_numbered(numbers)
    with tempfile.TemporaryDirectory() as scratch:
        files = [Path(scratch, f"{chapter.id}.txt") for chapter in chapters]
        for chapter, file in zip(chapters, files, strict=True):
            scenes = (state.text(scene.id) for scene in state.outline.children(chapter))
            file.write_text("\n\n".join(scenes), encoding="utf-8")
        speed = 60 * sum(map(state.words, chapters)) / seconds
        papers = _papers(gguf, "extract", *files)
    yield Row("words extracted a minute, against the paper's", speed, papers)
