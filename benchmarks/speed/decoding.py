"""The engine against llama-bench's loop: the same library, decoding with nothing sampled."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median
from threading import Event

from llama_cpp import Llama

from benchmarks.speed import Row
from ex3_models import grammar as gbnf
from ex3_models.engine import Finished, Length, Message, Request
from ex3_models.llama.engine import LlamaEngine
from ex3_models.machine import Machine
from ex3_models.words import count_words
from ex3_studio.expand.bans import stock_phrases
from ex3_studio.expand.drafting import prose_sampling

_TOKENS, _ROUNDS = 64, 5
_STORY = Request(
    (Message("user", "Tell a long story."),),
    _TOKENS,
    sampling=prose_sampling(1),
    length=Length(99, 99, 99),
)


def _bare(gguf: Path) -> Llama:
    return Llama(str(gguf), n_threads=Machine.detect().cores, n_gpu_layers=-1, verbose=False)


def _bare_speed(model: Llama) -> float:
    model.n_tokens = 0
    model.eval([1])
    start = time.perf_counter()
    for token in range(_TOKENS):
        model.eval([1_000 + token])
    return _TOKENS / (time.perf_counter() - start)


def bare_words_a_minute(gguf: Path, prose: str) -> float:
    """If that prose came at the speed of an empty context, and nothing else took time."""
    with closing(_bare(gguf)) as model:
        speed = median(_bare_speed(model) for _ in range(_ROUNDS))
        return 60 * speed * count_words(prose) / len(model.tokenize(prose.encode()))


def _speed(engine: LlamaEngine, *requests: Request) -> float:
    """In tokens a second, counting those that were taken back."""
    list(engine.stream([replace(requests[0], max_tokens=0)], Event()))
    start = time.perf_counter()
    ends = [end for end in engine.stream(requests, Event()) if isinstance(end, Finished)]
    return sum(end.written + end.taken_back for end in ends) / (time.perf_counter() - start)


def rows(gguf: Path) -> Iterator[Row]:
    prose = replace(_STORY, banned=tuple(stock_phrases("en")))
    held = replace(prose, grammar=gbnf.grammar(f'({gbnf.sentence(65)} " ")+'))
    takes = [replace(prose, sampling=prose_sampling(seed)) for seed in range(3)]
    with closing(_bare(gguf)) as model, closing(LlamaEngine(gguf)) as engine:
        rounds = [
            (
                _bare_speed(model),
                _speed(engine, prose),
                _speed(engine, held),
                _speed(engine, *takes),
            )
            for _ in range(_ROUNDS)
        ]
    bare, free, bound, three = map(median, zip(*rounds, strict=True))
    yield Row("tokens a second, against bare decoding", free, bare)
    yield Row("the same under a grammar", bound, bare)
    yield Row(
        f"seconds for three takes of {_TOKENS} tokens, against one",
        3 * _TOKENS / three,
        _TOKENS / free,
    )
