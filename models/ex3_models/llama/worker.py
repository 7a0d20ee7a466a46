"""The child process: loads one model, and serves it until the parent's pipe closes."""

import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import psutil

from ex3_models.errors import UserError
from ex3_models.llama.context import Context
from ex3_models.llama.protocol import LOADING, Cancel, Count, Failed, Rest, Sender, Submit, receive
from ex3_models.llama.scheduler import Scheduler


def _give_way() -> None:
    """The page must answer at once, though the model would use every core."""
    if sys.platform == "linux":  # Where a mere `nice` still doubles the time of a click.
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    else:
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10))


def main(path: Path, window: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    parent = Sender(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # Whatever a GPU driver prints must not land among the messages.
    try:
        context = Context(path, window)
    except UserError as error:
        parent.send((LOADING, Failed(str(error))))
        return
    parent.send((LOADING, context.window))

    commands: SimpleQueue[Submit | Cancel] = SimpleQueue()

    resting_until = 0.0

    def listen() -> None:
        nonlocal resting_until
        for command in receive(sys.stdin.buffer):
            if isinstance(command, Count):
                parent.send((command.call, len(context.vocabulary.tokenize(command.text))))
            elif isinstance(command, Rest):
                resting_until = time.monotonic() + command.seconds
            elif isinstance(command, Submit | Cancel):
                commands.put(command)
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    scheduler = Scheduler(context, lambda call, answer: parent.send((call, answer)))
    while True:
        while scheduler.idle or not commands.empty():
            command = commands.get()
            if isinstance(command, Submit):
                scheduler.submit(command.call, command.requests)
            else:
                scheduler.cancel(command.call)
        time.sleep(max(resting_until - time.monotonic(), 0))
        scheduler.step()


if __name__ == "__main__":
    if sys.argv[3:]:
        with suppress(OSError):  # A container may not allow it.
            _give_way()
    try:
        main(Path(sys.argv[1]), int(sys.argv[2]))
    except BrokenPipeError:
        os._exit(0)
