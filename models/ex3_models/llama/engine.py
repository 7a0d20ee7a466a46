"""The llama.cpp engine as the parent process sees it. It never loads llama.cpp itself."""

import itertools
import os
import subprocess
import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import IO, cast

from ex3_models.engine import STOP_POLL_SECONDS, WINDOW, Finished, Piece, Request
from ex3_models.errors import UserError
from ex3_models.llama.protocol import (
    LOADING,
    Answer,
    Cancel,
    Command,
    Count,
    Failed,
    Rest,
    Sender,
    Submit,
    receive,
)


class LlamaEngine:
    """Starts loading at once; the first use waits for the model and reports any failure."""

    def __init__(self, path: Path, window: int = WINDOW, give_way: bool = False) -> None:
        """`give_way`: to every other program, as a page needs it to."""
        options = [str(path), str(window), *(["give-way"] if give_way else [])]
        self.name = path.stem
        self._died = Failed(
            f"The model {self.name} stopped unexpectedly, most often for lack of memory; "
            "close other programs or choose a smaller model, then try again."
        )
        # -P: a folder that the user happens to stand in must not supply modules.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ex3_models.llama.worker", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={
                "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
                **os.environ,
            },  # Weights in huge pages.
        )
        self._sender = Sender(cast(IO[bytes], self._process.stdin))
        self._numbers = itertools.count(LOADING + 1)
        self._calls: dict[int, SimpleQueue[Answer]] = {}
        self._loading: Answer | None = None
        self._loaded = Event()
        self._ended = Event()
        self._listener = Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return not self._ended.is_set() and not isinstance(self._loading, Failed)

    def wait(self, stop: Event) -> None:
        while not (self._loaded.wait(STOP_POLL_SECONDS) or stop.is_set()):
            pass

    @property
    def window(self) -> int:
        self._loaded.wait()
        return cast(int, _checked(self._loading or self._died))

    def count(self, text: str) -> int:
        with self._call(lambda call: Count(call, text)) as answers:
            return cast(int, _checked(answers.get()))

    def stream(self, requests: Sequence[Request], stop: Event) -> Generator[Piece | Finished]:
        unfinished = len(requests)
        with self._call(lambda call: Submit(call, tuple(requests))) as answers:
            while unfinished and not stop.is_set():
                with suppress(Empty):
                    answer = _checked(answers.get(timeout=STOP_POLL_SECONDS))
                    unfinished -= isinstance(answer, Finished)
                    yield cast(Piece | Finished, answer)

    def rest(self, seconds: float) -> None:
        if self._loaded.is_set():  # Until then nobody reads the pipe.
            self._send(Rest(seconds))

    def close(self) -> None:
        self._process.kill()
        self._listener.join()
        with suppress(OSError):
            self._process.communicate()

    @contextmanager
    def _call(self, command: Callable[[int], Command]) -> Iterator[SimpleQueue[Answer]]:
        _ = self.window
        call = next(self._numbers)
        answers = self._calls[call] = SimpleQueue()
        if self._ended.is_set():
            answers.put(self._died)
        self._send(command(call))
        try:
            yield answers
        finally:
            del self._calls[call]
            self._send(Cancel(call))

    def _send(self, command: Command) -> None:
        # A dead child is reported once, by the listener.
        with suppress(OSError, ValueError):
            self._sender.send(command)

    def _listen(self) -> None:
        for message in receive(cast(IO[bytes], self._process.stdout)):
            call, answer = cast(tuple[int, Answer], message)
            if call == LOADING:
                self._loading = answer
                self._loaded.set()
            elif answers := self._calls.get(call):
                answers.put(answer)
        self._ended.set()
        self._loaded.set()
        for answers in list(self._calls.values()):
            answers.put(self._died)


def _checked(answer: Answer) -> Answer:
    if isinstance(answer, Failed):
        raise UserError(answer.message)
    return answer
