"""Ten clients type in one book while the model writes in it. Every save is then looked for."""

import argparse
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import httpx
import psutil

from benchmarks.commands import gguf_of, home_with, studio
from ex3_studio.book import editing
from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook

CLIENTS, _PAUSE_SECONDS = 10, 0.3
_PREMISE = "Maren Voss keeps the tide tables, and her uncle Tobias owes a smuggler."


@dataclass
class Typist:
    """Types numbered words into a scene of its own, and into its line of one that all share."""

    number: int
    scene: str
    own: list[str] = field(default_factory=list)
    shared: list[str] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)

    @property
    def line(self) -> str:
        return " ".join((f"Typist{self.number} says", *self.shared, f"and stops{self.number}."))

    def type(self, address: str, shared: str, until: float) -> None:
        chance = random.Random(self.number)
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
            while time.monotonic() < until:
                word = f"t{self.number}w{len(self.seconds)}"
                node = shared if chance.random() < 0.3 else self.scene
                base = client.get(f"nodes/{node}").json()["fields"]["text"]
                time.sleep(chance.uniform(0, 2 * _PAUSE_SECONDS))  # While others change it.
                line = self.line
                (self.shared if node == shared else self.own).append(word)
                value = base.replace(line, self.line) if node == shared else " ".join(self.own)
                start = time.perf_counter()
                save = {"node_id": node, "field": "text", "value": value, "bases": [base]}
                client.post("change/save", json=save).raise_for_status()
                self.seconds.append(time.perf_counter() - start)


def _prepare(path: Path) -> tuple[list[Typist], str]:
    NewBook(_PREMISE, words=100_000).create(path)
    with Book.open(path) as book:
        *own, shared = (editing.add(book, "book", "scene") for _ in range(CLIENTS + 1))
        typists = [Typist(number, scene) for number, scene in enumerate(own)]
        editing.save(book, shared, "text", "\n\n".join(t.line for t in typists), [""])
        for typist in typists:
            typist.own.append("Mine:")
            editing.save(book, typist.scene, "text", "Mine:", [""])
        for _ in range(40):
            scene = editing.add(book, editing.add(book, "book", "chapter"), "scene")
            editing.save(book, scene, "summary", "Maren asks Tobias about the debt.", [""])
            editing.set_options(book, scene, {"words": 150})
    return typists, shared


def crowd(gguf: Path, seconds: float, folder: Path) -> dict[str, Any]:
    typists, shared = _prepare(path := home_with(gguf, folder) / "books" / "Book")
    with studio(folder) as (address, server), ThreadPoolExecutor(CLIENTS) as pool:
        address, process = f"{address}api/books/Book/", psutil.Process(server)
        task = {"action": "advance", "seed": 1}
        httpx.post(f"{address}start", json=task, trust_env=False, timeout=60).raise_for_status()
        until, megabytes = time.monotonic() + seconds, []
        working = [pool.submit(each.type, address, shared, until) for each in typists]
        while time.monotonic() < until:
            time.sleep(seconds / 50)
            megabytes.append(process.memory_info().rss / 1e6)
        for work in working:
            work.result()
    state, waits = Book.read(path), [s for typist in typists for s in typist.seconds]
    wanted = {typist.scene: " ".join(typist.own) for typist in typists}
    wanted[shared] = "\n\n".join(typist.line for typist in typists)
    drafts = [p.text for p in state.proposals.values() if p.kind == "draft"]
    by_model = [*drafts, *(state.text(s.id) for s in state.outline.scenes if s.id not in wanted)]
    return {
        "saves": len(waits),
        "scenes that differ from what was typed": sum(state.text(s) != wanted[s] for s in wanted),
        "conflicts": sum(p.kind == "conflict" for p in state.proposals.values()),
        "words by the model": sum(len(text.split()) for text in by_model),
        "a save's median, ms": round(1000 * median(waits)),
        "its 95th percentile, ms": round(1000 * quantiles(waits, n=20)[-1]),
        "the server's MB, by fifths": [
            round(mb) for mb in megabytes[::-1][:: -(-len(megabytes) // 5)][::-1]
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--seconds", type=float, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for what, figure in crowd(
            Path(gguf_of(options.model)), options.seconds, Path(scratch)
        ).items():
            print(f"| {what} | {figure} |")


if __name__ == "__main__":
    main()
