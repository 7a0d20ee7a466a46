"""An engine that tells where a book's seconds went."""

import time
from collections import defaultdict
from collections.abc import Generator, Sequence
from pathlib import Path
from threading import Event

from ex3_models.engine import Finished, Piece, Request
from ex3_models.llama.engine import LlamaEngine


class TimedEngine(LlamaEngine):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.seconds: dict[str, float] = defaultdict(float)

    def stream(self, requests: Sequence[Request], stop: Event) -> Generator[Piece | Finished]:
        start, first, kept, vain = time.perf_counter(), 0.0, 0, 0
        for answer in super().stream(requests, stop):
            first = first or time.perf_counter()
            if isinstance(answer, Finished):
                kept, vain = kept + answer.written, vain + answer.taken_back
            yield answer
        end = time.perf_counter()
        for request in requests[:1]:
            if not request.length:
                self.seconds["plans" if request.sampling.temperature else "entities"] += end - start
                continue
            goes_on = request.messages[-2].role == "assistant"
            self.seconds["beats" if goes_on else "context"] += first - start
            self.seconds["prose"] += (end - first) * kept / (kept + vain or 1)
            self.seconds["bans"] += (end - first) * vain / (kept + vain or 1)
