"""Runs the product and the yardstick as their users would: each in a process of its own."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from ex3_models.home import Home

HERE = Path(__file__).parent


def output_of(*command: object) -> str:
    arguments = [sys.executable, *map(str, command)]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def seconds_and_peak(*arguments: object) -> tuple[float, int]:
    """Of an `ex3` command. The bytes are its children's too, and are sampled."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "ex3_ui", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error, subprocess.TimeoutExpired):
                top = psutil.Process(process.pid)
                peak = max(peak, sum(p.memory_info().rss for p in (top, *top.children(True))))
                process.wait(min(0.05 + (time.perf_counter() - start) / 50, 1))
    if process.returncode:
        sys.exit(f"ex3 {arguments[0]} failed.")
    return time.perf_counter() - start, peak


def gguf_of(model: str) -> str:
    return output_of("-m", "ex3_ui", "models", "get", model).splitlines()[-1]


def home_with(gguf: Path, home: Path) -> Path:
    """A home whose one writer is that, with the user's small models."""
    (models := Home(home).models).mkdir(parents=True)
    (models / gguf.name).symlink_to(gguf)
    if (small := Home.find().models / "encoders").exists():
        (models / "encoders").symlink_to(small)
    return home


@contextmanager
def studio(home: Path) -> Iterator[tuple[str, int]]:
    """Gives its address and its process's id."""
    command = [sys.executable, "-m", "ex3_ui", "--no-browser", "--port", "0"]
    environment = {**os.environ, "EX3_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            words = server.stdout.readline().split()
            yield next(word for word in words if word.startswith("http")), server.pid
        finally:
            server.send_signal(signal.SIGINT)
