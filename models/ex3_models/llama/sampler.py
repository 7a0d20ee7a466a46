"""Chooses one request's tokens: llama.cpp's sampler chain, under an optional grammar."""

import ctypes
from collections.abc import Sequence
from typing import Any

import llama_cpp as lib
import numpy as np
from numpy.typing import NDArray

from ex3_models.engine import Request
from ex3_models.errors import UserError
from ex3_models.llama.vocabulary import Vocabulary
from ex3_models.words import has_han

_CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])
_SHORTLIST = 64
_DRY_BASE = 1.75
_DRY_FREE_RUN = 3
_DRY_SPAN = 4096


class Sampler:
    def __init__(self, vocabulary: Vocabulary, request: Request, prompt: Sequence[int]) -> None:
        self._vocabulary = vocabulary
        self._grammar: Any = None
        if request.grammar:
            self._grammar = lib.llama_sampler_init_grammar(
                vocabulary.handle, request.grammar.encode(), b"root"
            )
            if not self._grammar:  # Sampling with it would crash the process.
                raise UserError("llama.cpp could not parse the grammar of a request.")
        sampling = request.sampling
        self._dry: Any = None
        if sampling.dry:
            breakers = (ctypes.c_char_p * 1)(b"\n")
            self._dry = lib.llama_sampler_init_dry(
                vocabulary.handle, sampling.dry, _DRY_BASE, _DRY_FREE_RUN, _DRY_SPAN, breakers, 1
            )
            for token in prompt:
                lib.llama_sampler_accept(self._dry, token)
        if sampling.temperature > 0:
            stages = [
                lib.llama_sampler_init_min_p(sampling.min_p, 1),
                lib.llama_sampler_init_temp(sampling.temperature),
                lib.llama_sampler_init_dist(sampling.seed % 0xFFFFFFFF),  # That value is "random".
            ]
        else:
            stages = [lib.llama_sampler_init_greedy()]
        self._chain = lib.llama_sampler_chain_init(lib.llama_sampler_chain_default_params())
        for stage in stages:
            lib.llama_sampler_chain_add(self._chain, stage)

    def choose(self, logits: NDArray[np.float32], may_end: bool, barred: list[int]) -> int | None:
        """The next token, or None where the grammar allows none."""
        wanted = int(logits.argmax())
        logits[[*self._vocabulary.markers, *barred]] = -np.inf
        if not may_end:
            logits[self._vocabulary.endings] = -np.inf
        # A grammar is slow over a whole vocabulary, and nearly always allows a likely token.
        shortlist = np.sort(np.argpartition(logits, -_SHORTLIST)[-_SHORTLIST:])
        candidates = self._allowed(logits, shortlist)
        if not candidates.size:
            candidates = self._allowed(logits, np.arange(logits.size))
        if not candidates.size:
            return None
        if self._dry:
            self._discourage_repeats(candidates)
        denied = (
            barred
            if candidates["id"][candidates["logit"].argmax()] == wanted
            else [*barred, wanted]
        )
        return _apply(self._chain, self._apart(candidates, denied))

    def accept(self, token: int) -> None:
        for sampler in self._samplers():
            lib.llama_sampler_accept(sampler, token)

    def go_back(self, tokens: Sequence[int], said: Sequence[int]) -> None:
        """Forget all but these tokens, of which the last are those `said` in the reply."""
        for sampler, kept in ((self._grammar, said), (self._dry, tokens)):
            if sampler:
                lib.llama_sampler_reset(sampler)
                for token in kept:
                    lib.llama_sampler_accept(sampler, token)

    def close(self) -> None:
        for sampler in self._samplers():
            lib.llama_sampler_free(sampler)

    def _samplers(self) -> list[Any]:
        return [sampler for sampler in (self._chain, self._grammar, self._dry) if sampler]

    def _discourage_repeats(self, candidates: NDArray[Any]) -> None:
        """DRY, only where an ordinary word begins. Anywhere else it misspells words and names."""
        penalized = candidates.copy()
        _apply(self._dry, penalized)
        for at in np.flatnonzero(penalized["logit"] != candidates["logit"]):
            text = self._vocabulary.piece(int(candidates["id"][at])).decode(errors="ignore")
            if (text[:1] == " " and text[1:2].islower()) or has_han(text):
                candidates[at] = penalized[at]

    def _apart(self, candidates: NDArray[Any], denied: list[int]) -> NDArray[Any]:
        """Kept from a word it wants, a model will drop its space, or start it and misspell it."""
        words = [word for word in map(self._vocabulary.piece, denied) if word[:1] == b" "]
        if not words or candidates.size > _SHORTLIST:
            return candidates
        starts = {word[:end] for word in words for end in range(1, len(word))}
        pieces = [self._vocabulary.piece(int(token)) for token in candidates["id"]]
        sound = [not (piece[:1].isalpha() or piece in starts) for piece in pieces]
        return candidates.compress(sound) if any(sound) else candidates

    def _allowed(self, logits: NDArray[np.float32], tokens: NDArray[Any]) -> NDArray[Any]:
        candidates = np.zeros(tokens.size, _CANDIDATE)
        candidates["id"], candidates["logit"] = tokens, logits[tokens]
        if self._grammar:
            _apply(self._grammar, candidates)
        return candidates.compress(np.isfinite(candidates["logit"]))


def _apply(sampler: Any, candidates: NDArray[Any]) -> int:
    """Run a sampler over the candidates in place. Gives the token it selected, or -1."""
    data = candidates.ctypes.data_as(lib.llama_token_data_p)
    array = lib.llama_token_data_array(data=data, size=candidates.size, selected=-1, sorted=False)
    pointer: Any = ctypes.byref(array)
    lib.llama_sampler_apply(sampler, pointer)
    return int(array.data[array.selected].id) if array.selected >= 0 else -1
