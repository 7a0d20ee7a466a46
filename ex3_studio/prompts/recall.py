"""Finds the passages of a book that bear on a question or a plan."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import log
from pathlib import Path

import numpy as np

from ex3_models.small.encoder import Encoder
from ex3_models.words import count_words, sentences
from ex3_studio.book.cache import Cache
from ex3_studio.book.records import Node, digest
from ex3_studio.book.state import State
from ex3_studio.text import terms

_CHUNK_WORDS = 90
_SHORTLIST = 24
_RANK_DAMPING = 20  # Of reciprocal rank fusion.


@dataclass(frozen=True)
class Chunk:
    text: str

    @cached_property
    def key(self) -> str:
        return digest(self.text)

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))


@lru_cache(maxsize=8192)
def chunks_of(text: str) -> tuple[Chunk, ...]:
    """Runs of whole sentences, word for word as the text has them."""
    found, start, end, words = [], 0, 0, 0
    for sentence in sentences(text):
        at = text.index(sentence, end)
        start, end = at if not words else start, at + len(sentence)
        words += count_words(sentence) or 1
        if words >= _CHUNK_WORDS:
            found.append(Chunk(text[start:end][: _CHUNK_WORDS * 20]))
            words = 0
    return (*found, *([Chunk(text[start:end])] if words else ()))


class Recall:
    """Ranks by embedding and by shared words together. Embeddings are kept in the book's cache."""

    def __init__(self, book: Path, encoder: Encoder | None) -> None:
        self._encoder = encoder
        self._cache = Cache(book, encoder.name if encoder else "")

    def nearest(
        self, state: State, scenes: Sequence[Node], query: str, count: int
    ) -> list[tuple[Node, str]]:
        """The best passages of these scenes, in reading order."""
        pool = [(scene, chunk) for scene in scenes for chunk in chunks_of(state.text(scene.id))]
        wanted = terms(query)
        shared = [wanted & chunk.terms for _, chunk in pool]
        spread = Counter(term for found in shared for term in found)
        scores = [
            sum(log(1 + len(pool) / spread[term]) for term in sorted(found)) for found in shared
        ]
        by_words = sorted(range(len(pool)), key=lambda at: -scores[at])
        rankings = [[at for at in by_words if scores[at]]]
        if self._encoder and pool:
            # In a book that is still being indexed, the likeliest are embedded here and now.
            vectors = self._vectors(
                [pool[at][1] for at in by_words[:_SHORTLIST]], [c for _, c in pool]
            )
            target = self._encoder.encode([query])[0]
            known = [at for at, (_, chunk) in enumerate(pool) if chunk.key in vectors]
            rankings.append(
                sorted(
                    known,
                    key=lambda at: -np.frombuffer(vectors[pool[at][1].key], np.float32) @ target,
                )
            )
        fused: dict[int, float] = {}
        for ranking in rankings:
            for rank, at in enumerate(ranking[: _SHORTLIST * 4]):
                fused[at] = fused.get(at, 0) + 1 / (_RANK_DAMPING + rank)
        best = sorted(fused, key=lambda at: -fused[at])[:count]
        return [(pool[at][0], pool[at][1].text) for at in sorted(best)]

    def index(self, text: str) -> None:
        if self._encoder:
            self._vectors(chunks_of(text))

    def _vectors(self, needed: Sequence[Chunk], others: Sequence[Chunk] = ()) -> dict[str, bytes]:
        """Those of the `others` too, if they are known."""
        assert self._encoder
        found = self._cache.known([chunk.key for chunk in others or needed])
        if missing := [chunk for chunk in needed if chunk.key not in found]:
            rows = self._encoder.encode([chunk.text for chunk in missing]).astype(np.float32)
            found |= self._cache.put(
                {c.key: r.tobytes() for c, r in zip(missing, rows, strict=True)}
            )
        return found
