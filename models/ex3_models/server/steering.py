"""Keeps a server's reply to its length and its bans, by cutting it off and asking again."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace

from ex3_models.bans import Bans
from ex3_models.engine import Finish, Request
from ex3_models.server.connection import Connection
from ex3_models.words import count_words

_TRIES_AT_ONE_PLACE = 5
_LEAST_HEAT = 0.7  # Asked again without it, a model says the same.


async def steered(
    connection: Connection, request: Request, send: Callable[[str], None]
) -> tuple[Finish, int]:
    """Sends the text that will stay. Gives how it ended, and in how many of the server's pieces."""
    bans, length = Bans(request.banned, request.banned_unquoted), request.length
    kept, written, tries, asked = request.opening, 0, 0, request
    while True:
        # Only what was sent is kept, and a grammar cannot be taken up again half way.
        text, before, banned = kept, kept, None
        finish: Finish | None = None
        watching = tries < _TRIES_AT_ONE_PLACE
        async with aclosing(connection.pieces(asked)) as pieces:
            async for piece, finish in pieces:
                if length and piece and length.is_reached(text, piece):
                    finish = "done"
                else:
                    text, written = text + piece, written + bool(piece)
                banned, safe = bans.scan(text + "\n" * bool(finish), len(kept))
                if banned is not None and not watching:  # The model will not be turned.
                    banned, safe, watching = None, len(text), not request.grammar
                if not request.grammar or (finish and banned is None):
                    end = banned[0] if banned else len(text) if finish else safe
                    end = end if finish and not banned else len(text[:end].rstrip(" "))
                    if end > len(kept):
                        send(text[len(kept) : end])
                        kept = text[:end]
                if finish or banned:
                    break
        tries = 1 if kept != before else tries + 1
        short = length and finish == "done" and count_words(kept) < length.at_least
        if not banned and (not short or request.grammar or tries > _TRIES_AT_ONE_PLACE):
            return finish or "done", written
        if short and not banned and not kept.endswith("\n"):
            send("\n\n")
            kept += "\n\n"
        spent = len(kept[len(request.opening) :].encode()) // 4
        if spent >= request.max_tokens:
            return "limit", written
        heat = max(request.sampling.temperature, _LEAST_HEAT) + 0.1 * tries
        sampling = replace(asked.sampling, temperature=heat, seed=asked.sampling.seed + 1)
        asked = replace(
            request, opening=kept, sampling=sampling, max_tokens=request.max_tokens - spent
        )
