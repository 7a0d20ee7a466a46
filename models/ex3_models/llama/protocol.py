"""The messages between the engine and its child process, pickled over pipes."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from threading import Lock
from typing import IO

from ex3_models.engine import Finished, Piece, Request


@dataclass(frozen=True)
class Submit:
    call: int
    requests: tuple[Request, ...]


@dataclass(frozen=True)
class Count:
    call: int
    text: str


@dataclass(frozen=True)
class Cancel:
    call: int


@dataclass(frozen=True)
class Rest:
    seconds: float


@dataclass(frozen=True)
class Failed:
    message: str


Command = Submit | Count | Cancel | Rest
Answer = Piece | Finished | Failed | int

LOADING = 0
"""The call that the child answers unasked: with its window, or with why it cannot start."""


class Sender:
    """Writes whole messages to a pipe, from any thread."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._lock = Lock()

    def send(self, message: Command | tuple[int, Answer]) -> None:
        with self._lock:
            pickle.dump(message, self._pipe)
            self._pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[object]:
    """Messages until the other process closes the pipe or dies."""
    while True:
        try:
            yield pickle.load(pipe)
        except EOFError, pickle.UnpicklingError:
            return
