"""Decodes several replies together, and reads no token that the cache already holds.

Every choice here follows from the order of the requests, never from the clock, so that the same
calls give the same batches and the same text.
"""

from collections.abc import Callable, Sequence

from ex3_models.engine import Finished, Piece, Request
from ex3_models.errors import UserError
from ex3_models.llama.context import SEQUENCES, Context, Loaded, Row
from ex3_models.llama.protocol import Answer, Failed
from ex3_models.llama.reply import Reply

_WORTH_WAITING_TOKENS = 8


def shared_start(
    held: Sequence[int], wanted: Sequence[int], piece: Callable[[int], bytes]
) -> tuple[int, int]:
    """How many tokens of each list spell the same opening text, short of the last of `wanted`.

    A model does not always write a word with the tokens that the tokenizer would choose, so its
    own prose, given back in the next prompt, matches by bytes where it would not by tokens.
    """
    best = (0, 0)
    i = j = 0
    left = right = b""
    while True:
        if len(left) <= len(right) and i < len(held):
            left, i = left + piece(held[i]), i + 1
        elif len(left) > len(right) and j < len(wanted) - 1:
            right, j = right + piece(wanted[j]), j + 1
        else:
            return best
        if left == right:
            best, left, right = (i, j), b"", b""
        elif not (left.startswith(right) or right.startswith(left)):
            return best


class Scheduler:
    def __init__(self, context: Context, answer: Callable[[int, Answer], None]) -> None:
        self._context = context
        self._answer = answer
        self._replies: list[Reply] = []
        self._held: list[list[int]] = [[] for _ in range(SEQUENCES)]
        self._read_with: list[Loaded | None] = [None] * SEQUENCES
        """The adapter under which each sequence was read. Under any other it is of no use."""
        self._cache_full = False
        self._of_background: set[int] = set()

    @property
    def idle(self) -> bool:
        return not self._replies

    def submit(self, call: int, requests: Sequence[Request]) -> None:
        try:
            for index, request in enumerate(requests):
                self._replies.append(Reply(call, index, request, self._context))
        except UserError as error:
            self.cancel(call)
            self._answer(call, Failed(str(error)))

    def cancel(self, call: int) -> None:
        for reply in [reply for reply in self._replies if reply.call == call]:
            self._remove(reply)

    def step(self) -> None:
        """Decode one batch for the most urgent replies."""
        urgent = [reply for reply in self._replies if not reply.request.background]
        adapter = (urgent or self._replies)[0].adapter
        due = [reply for reply in urgent or self._replies if reply.adapter == adapter][:SEQUENCES]
        self._context.apply(adapter)
        for reply in due:
            crowded = self._cache_full and reply is not due[0]
            if reply.sequence is None and not crowded:
                self._seat(reply, due)
        rows, owners = self._batch(due)
        if not self._context.decode(rows):
            self._make_room(due)
            return
        for row, reply in zip(rows, owners, strict=True):
            self._held[row.sequence].append(row.token)
            reply.read += not reply.written
        for number, (row, reply) in enumerate(zip(rows, owners, strict=True)):
            if not row.wants_logits:
                continue
            if text := reply.advance(self._context.logits(number)):
                self._answer(reply.call, Piece(reply.index, text))
            if not reply.finish and len(reply.tokens) <= len(self._held[row.sequence]):
                # It has backed up, and gone another way.
                kept = self._context.trim(row.sequence, len(reply.tokens) - 1)
                self._held[row.sequence] = reply.tokens[:kept]
            if reply.finish:
                finished = Finished(
                    reply.index,
                    reply.finish,
                    reply.read,
                    reply.written,
                    reply.odds,
                    reply.taken_back,
                )
                self._answer(reply.call, finished)
                self._remove(reply)

    def _batch(self, due: list[Reply]) -> tuple[list[Row], list[Reply]]:
        rows: list[Row] = []
        owners: list[Reply] = []
        # Those that are writing go first: a long prompt must not hold up another's stream. It is
        # read in small helpings, since a token costs far less to write in such company than alone.
        size = self._context.batch_size // (4 if any(reply.written for reply in due) else 1)
        for reply in sorted(due, key=lambda reply: not reply.written):
            if reply.sequence is None:
                continue
            start, total = len(self._held[reply.sequence]), len(reply.tokens)
            for at in range(start, min(total, start + size - len(rows))):
                rows.append(Row(reply.sequence, at, reply.tokens[at], at == total - 1))
                owners.append(reply)
        return rows, owners

    def _seat(self, reply: Reply, due: list[Reply]) -> None:
        """Give the reply a sequence that holds as much of its prompt as any does."""
        piece = self._context.vocabulary.piece
        alike = {at for at, adapter in enumerate(self._read_with) if adapter == reply.adapter}
        matches = [
            shared_start(held if at in alike else (), reply.tokens, piece)
            for at, held in enumerate(self._held)
        ]
        source = max(range(SEQUENCES), key=lambda sequence: matches[sequence][1])
        kept, matched = matches[source]
        for other in due:
            if other.sequence is not None:
                coming = shared_start(other.tokens, reply.tokens, piece)[1]
                if coming > matched + _WORTH_WAITING_TOKENS:
                    return  # The other is about to read the same text.
        if not self._free():
            next(paused for paused in self._seated() if paused not in due).sequence = None
        free = self._free()
        # Background work branches off, and leaves the author's context where it is.
        background = reply.request.background
        if source in alike.intersection(free) and not background:
            sequence = source
        else:
            sequence = min(free, key=lambda sequence: len(self._held[sequence]))
        if sequence != source:
            self._context.copy(source, sequence)
        reply.tokens = self._held[source][:kept] + reply.tokens[matched:]
        reply.sequence, self._read_with[sequence] = sequence, reply.adapter
        self._held[sequence] = reply.tokens[: self._context.trim(sequence, kept)]
        self._of_background = self._of_background - {sequence} | (
            {sequence} if background else set()
        )
        if all(other.sequence is not None for other in due):
            # Attention runs over every occupied cell, whoever owns it. A chapter that is being
            # written in a style outlasts the plain reading between its scenes.
            plain = None if reply.adapter else alike
            self._forget_free(self._of_background if background else plain)

    def _make_room(self, due: list[Reply]) -> None:
        if any(self._held[sequence] for sequence in self._free()):
            self._forget_free()
            return
        seated = self._seated()
        if len(seated) == 1:
            self._answer(seated[0].call, Failed("The model's window is full; shorten the text."))
            self.cancel(seated[0].call)
            return
        # It keeps what it has written, and reads it again when another reply has finished.
        next((reply for reply in seated if reply not in due), seated[-1]).sequence = None
        self._cache_full = True

    def _seated(self) -> list[Reply]:
        return [reply for reply in self._replies if reply.sequence is not None]

    def _free(self) -> list[int]:
        taken = {reply.sequence for reply in self._replies}
        return [sequence for sequence in range(SEQUENCES) if sequence not in taken]

    def _forget_free(self, among: set[int] | None = None) -> None:
        for sequence in self._free() if among is None else among.intersection(self._free()):
            self._context.trim(sequence, 0)
            self._held[sequence] = []

    def _remove(self, reply: Reply) -> None:
        self._replies.remove(reply)
        reply.sampler.close()
        self._cache_full = False
