"""One request on its way through the model: its tokens so far, and when it is finished."""

import codecs
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from ex3_models.bans import Bans
from ex3_models.engine import Finish, Rein, Request, past_the_window
from ex3_models.llama.context import Context
from ex3_models.llama.sampler import Sampler
from ex3_models.words import count_words, sentences, whole_sentences

_TRIES_AT_ONE_PLACE = 4
_FAVOUR = 3.0  # Added to a logit.
_STOPS = ".", "!", "?", "...", ";", "\n"
_QUOTED = re.compile('["“”]')


class Reply:
    def __init__(self, call: int, index: int, request: Request, context: Context) -> None:
        vocabulary, window = context.vocabulary, context.window
        self.adapter = context.load_adapter(request.lora) if request.lora else None
        self.call, self.index, self.request = call, index, request
        self.tokens = vocabulary.prompt(request.messages, request.opening)
        if len(self.tokens) + request.max_tokens > window:
            raise past_the_window(len(self.tokens), window)
        self.sequence: int | None = None
        self.read = 0
        self.odds: tuple[float, ...] = ()
        self.finish: Finish | None = None
        self.sampler = Sampler(vocabulary, request, self.tokens)
        self._vocabulary = vocabulary
        self._decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
        self._text = request.opening
        self._said: list[int] = []
        self._starts: list[int] = []
        """Where each token that was said starts in the text."""
        self._sent = len(self._text)
        self._bans = Bans(request.banned, request.banned_unquoted)
        self._barred: dict[int, list[int]] = defaultdict(list)
        """By place in the reply: the tokens that led to a banned phrase from there."""
        self.taken_back = 0
        self._odds_at: dict[int, NDArray[np.float32]] = {}
        """The logits at the places that it may yet back up to."""
        # Favoured by a short start, "ledger" would come out as "led".
        starts = ((word, vocabulary.tokenize(f" {word}")[0]) for word in request.favoured)
        self._favoured = {t for word, t in starts if len(vocabulary.piece(t)) > min(len(word), 4)}

    @property
    def written(self) -> int:
        return len(self._said)

    def advance(self, logits: NDArray[np.float32]) -> str:
        """Take the next token, or back up over a banned phrase. Gives text that will stay."""
        if self.request.choices and not self.written:
            weights = logits[[self._vocabulary.tokenize(each)[0] for each in self.request.choices]]
            weights = np.exp(weights - weights.max())
            self.odds = tuple(map(float, weights / weights.sum()))
        if not self.request.max_tokens:
            self.finish = "done"
            return ""
        length = self.request.length
        may_end = not length or count_words(self._text) >= length.at_least
        if self.request.banned or self.request.banned_unquoted:
            unsent = bisect_left(self._starts, self._sent)
            self._odds_at = {at: kept for at, kept in self._odds_at.items() if at >= unsent}
            self._odds_at[self.written] = logits.copy()
        logits[list(self._favoured.difference(self._said))] += _FAVOUR
        token = self._reined(logits, may_end)
        ends = token is None or token in self._vocabulary.endings
        piece = "" if token is None or ends else self._decoder.decode(self._vocabulary.piece(token))
        if token is None or ends or (length and length.is_reached(self._text, piece)):
            self.finish = "done"
        else:
            self.sampler.accept(token)
            self.tokens.append(token)
            self._said.append(token)
            self._starts.append(len(self._text))
            self._text += piece
            self.finish = "limit" if self.written >= self.request.max_tokens else None
        # A token that is a common word is taken as the whole of it, which saves decoding another.
        whole = self.finish or (piece[:1] == " " and piece.islower())
        banned, safe = self._bans.scan(self._text, self._sent)
        if whole and banned is None:
            banned, _ = self._bans.scan(f"{self._text}\n", self._sent)
        if banned is not None and token is not None:
            self._back_up(banned)
            return self.advance(self._odds_at[self.written])
        sent = self._sent
        self._sent = len(self._text) if self.finish else self._token_start(safe)
        return self._text[sent : self._sent]

    def _reined(self, logits: NDArray[np.float32], may_end: bool) -> int | None:
        rein, barred = self.request.rein, self._barred.get(self.written, [])
        if not rein:
            return self.sampler.choose(logits, may_end, barred)
        paragraph, vocabulary = self._text.rpartition("\n")[2], self._vocabulary
        ended = whole_sentences(paragraph)
        commas = "".join(sentences(paragraph)[-1:]).count(",") >= rein.commas
        marks = [","] * commas + list(_STOPS) * self._is_curt(rein)
        token = self.sampler.choose(
            logits, may_end, barred + [vocabulary.tokenize(mark)[-1] for mark in marks]
        )
        following = b"" if token is None else vocabulary.piece(token)
        if ended and ended == paragraph and following[:1] == b" " and not following[1:2].islower():
            speech = following[1:].startswith((b'"', "“".encode()))
            if count_words(paragraph) >= rein.paragraph // (1 + speech):
                return vocabulary.tokenize("\n")[-1]
        return token

    def _is_curt(self, rein: Rein) -> bool:
        """Whether to end the sentence here would make it the third short one in a row."""
        last = sentences(self._text[-400:])[-3:]
        begun = self._text[-1:].isalpha() and len(last) == 3
        return begun and all(count_words(s) <= rein.curt and not _QUOTED.search(s) for s in last)

    def _token_start(self, at: int) -> int:
        return at if at >= len(self._text) else self._starts[bisect_right(self._starts, at) - 1]

    def _back_up(self, phrase: range) -> None:
        """To where the phrase began. A model that keeps coming back to it is turned at its last
        token instead, which costs nothing and cannot go on for ever.
        """
        place = bisect_left(self._starts, self._token_start(phrase[0]))
        stubborn = len(self._barred[place]) >= _TRIES_AT_ONE_PLACE
        if stubborn or self.taken_back > self.request.max_tokens:
            place = bisect_left(self._starts, self._token_start(phrase[-1]))
        self._barred = defaultdict(list, {at: b for at, b in self._barred.items() if at <= place})
        self._barred[place].append(self._said[place])
        self.taken_back += self.written - place - 1  # The last was chosen, and not yet decoded.
        self._text, self.finish = self._text[: self._starts[place]], None
        del self.tokens[place - self.written :], self._said[place:], self._starts[place:]
        self._decoder.reset()
        self.sampler.go_back(self.tokens, self._said)
