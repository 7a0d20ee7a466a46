"""Runs the product and the yardstick as their users would: each in a process of its own."""

import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent


def output_of(*command: object) -> str:
    arguments = [sys.executable, *map(str, command)]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def seconds_for_ex3(*arguments: object) -> float:
    start = time.perf_counter()
    output_of("-m", "ex3_ui", *arguments)
    return time.perf_counter() - start


def gguf_of(model: str) -> str:
    return output_of("-m", "ex3_ui", "models", "get", model).splitlines()[-1]
