"""The engine for an OpenAI-compatible server. Requests that come together are sent together."""

import asyncio
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread

from ex3_models.engine import STOP_POLL_SECONDS, Finished, Piece, Request, past_the_window
from ex3_models.errors import UserError
from ex3_models.server.address import Address
from ex3_models.server.connection import SILENCE_SECONDS, Connection
from ex3_models.server.steering import Steering


class ServerEngine:
    def __init__(self, address: Address, silence: float = SILENCE_SECONDS) -> None:
        """`silence`: the seconds for which the server may send nothing."""
        self._address = address
        self.connection = Connection(address, silence)
        # A task can be cancelled while it waits, and the server stops when its connection does.
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._greeting = asyncio.run_coroutine_threadsafe(self.connection.greet(), self._loop)

    @property
    def name(self) -> str:
        """It goes into books, so it holds no address and no path."""
        name = self.connection.model.replace("\\", "/").rpartition("/")[2]
        return name.removesuffix(".gguf") or "the server's model"

    @property
    def window(self) -> int:
        self._greeting.result()
        return self.connection.window

    @property
    def alive(self) -> bool:
        failed = self._greeting.done() and (
            self._greeting.cancelled() or self._greeting.exception()
        )
        return self._thread.is_alive() and not failed

    def wait(self, stop: Event) -> None:
        while not (wait([self._greeting], STOP_POLL_SECONDS).done or stop.is_set()):
            pass

    def count(self, text: str) -> int:
        """On the high side, for English and Chinese alike: the interface has no tokenizer."""
        return (
            len(text.encode(errors="replace")) * 2 // 7 + 1 + (not text.isascii()) * len(text) // 8
        )

    def stream(self, requests: Sequence[Request], stop: Event) -> Generator[Piece | Finished]:
        for request in requests:
            if request.lora:
                raise UserError("A learnt style cannot be sent to a server; write without it.")
            tokens = sum(map(self.count, (request.opening, *(m.text for m in request.messages))))
            if tokens + request.max_tokens > self.window:
                raise past_the_window(tokens, self.window)
        answers: SimpleQueue[Piece | Future[Finished]] = SimpleQueue()
        tasks = [
            asyncio.run_coroutine_threadsafe(self._answer(index, request, answers.put), self._loop)
            for index, request in enumerate(requests)
        ]
        for task in tasks:
            task.add_done_callback(answers.put)
        unfinished = len(tasks)
        try:
            while unfinished and not stop.is_set():
                with suppress(Empty):
                    answer = answers.get(timeout=STOP_POLL_SECONDS)
                    if isinstance(answer, Future) and answer.cancelled():
                        raise UserError("Another model has been chosen; try again.")
                    unfinished -= isinstance(answer, Future)
                    yield answer.result() if isinstance(answer, Future) else answer
        finally:
            for task in tasks:
                task.cancel()

    def rest(self, seconds: float) -> None:
        """It does not use this machine's processor."""

    def close(self) -> None:
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._hang_up(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _answer(
        self, index: int, request: Request, send: Callable[[Piece], None]
    ) -> Finished:
        if not request.max_tokens:
            odds = await self.connection.odds(request) if request.choices else ()
            return Finished(index, "done", 0, 0, odds)
        steering = Steering(self.connection, request, lambda text: send(Piece(index, text)))
        return Finished(index, await steering.run(), 0, steering.written)

    async def _hang_up(self) -> None:
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)
        await self.connection.client.close()
