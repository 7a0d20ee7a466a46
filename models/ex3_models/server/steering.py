"""Keeps a server's reply to its length and its bans, by cutting it off and asking again."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace

from ex3_models.bans import Bans
from ex3_models.engine import Finish, Request
from ex3_models.server.connection import Connection
from ex3_models.words import count_words

_TRIES_AT_ONE_PLACE = 4
_LEAST_HEAT = 0.7  # Asked again without it, a model says the same.
_BYTES_A_TOKEN = 4


class Steering:
    def __init__(
        self, connection: Connection, request: Request, send: Callable[[str], None]
    ) -> None:
        self._connection, self._request, self._send = connection, request, send
        self._bans = Bans(request.banned, request.banned_unquoted)
        self._kept = request.opening
        """With all that has been sent on."""

    @property
    def written(self) -> int:
        """In tokens, roughly."""
        return len(self._kept[len(self._request.opening) :].encode()) // _BYTES_A_TOKEN

    async def run(self) -> Finish:
        request, length = self._request, self._request.length
        sampling, turn, tries = request.sampling, "", 0
        while (room := request.max_tokens - self.written) > 0:
            before = self._kept
            asked = replace(request, opening=before + turn, sampling=sampling, max_tokens=room)
            finish, banned = await self._stretch(asked, lenient=tries >= _TRIES_AT_ONE_PLACE)
            tries = tries * (self._kept.strip() == before.strip()) + 1
            short = length and finish == "done" and count_words(self._kept) < length.at_least
            if not banned and (not short or request.grammar or tries > _TRIES_AT_ONE_PLACE):
                return finish
            if request.grammar:  # It cannot be taken up half way, so the reply starts again.
                sampling = replace(sampling, temperature=max(sampling.temperature, _LEAST_HEAT))
            else:
                turn = await self._turn(banned, tries) if banned else "\n\n"
            sampling = replace(sampling, seed=sampling.seed + 1)
        return "limit"

    async def _stretch(self, asked: Request, lenient: bool) -> tuple[Finish, str]:
        """Goes on to the reply's end, or to a banned phrase, which it gives.

        `lenient`: the model will not be turned, and has its way once.
        """
        text, length, spared = asked.opening, asked.length, len(self._kept)
        async with aclosing(self._connection.pieces(asked)) as pieces:
            async for piece, finish in pieces:
                if length and piece and length.is_reached(text, piece):
                    finish = "done"
                else:
                    text += piece
                banned, safe = self._bans.scan(text + "\n" * bool(finish), len(self._kept))
                if banned and lenient and (asked.grammar or len(self._kept) == spared):
                    banned, safe = None, len(text)
                if finish and not banned:
                    self._keep(text)
                    return finish, ""
                if not asked.grammar:  # A space belongs to the word after it.
                    self._keep(text[: banned[0] if banned else safe].rstrip(" "))
                if banned:
                    return "done", text[len(self._kept) : banned[-1] + 1]
        return "done", ""

    async def _turn(self, banned: str, tries: int) -> str:
        """The likeliest way on that is not the banned one; at each try, the next likeliest."""
        starts = await self._connection.likeliest(replace(self._request, opening=self._kept))
        refused, spaced = banned.strip().lower(), banned.startswith(" ")
        others = [
            token
            for token, _ in starts
            if token.strip()
            and not refused.startswith(token.strip().lower())
            and not (spaced and token[0].isalpha())
            and not {"<", "\ufffd"} & {*token}  # A marker, or half a character.
        ]
        return "".join(others[tries - 1 : tries])

    def _keep(self, text: str) -> None:
        if len(text) > len(self._kept):
            self._send(text[len(self._kept) :])
            self._kept = text
