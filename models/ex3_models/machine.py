"""What this computer has to run a model with."""

import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import psutil

from ex3_models.errors import UserError

GB = 1e9


@dataclass(frozen=True)
class Machine:
    cores: int
    memory: float
    """In bytes, like the fields below."""
    video_memory: float = 0
    """Of NVIDIA cards, beside `memory`."""
    apple_silicon: bool = False

    @classmethod
    def detect(cls) -> Machine:
        # llama.cpp gains nothing from a core's second thread. Two threads are always worth it:
        # a small virtual machine's "one core" is often two.
        cores = max(psutil.cpu_count(logical=False) or 1, min(2, os.cpu_count() or 1))
        if hasattr(os, "sched_getaffinity"):
            cores = min(cores, len(os.sched_getaffinity(0)))
        apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
        return cls(cores, psutil.virtual_memory().total, _nvidia_memory(), apple)

    @property
    def accelerated_memory(self) -> float:
        # Metal may use about two thirds of a Mac's memory.
        return self.memory * 2 / 3 if self.apple_silicon else self.video_memory

    def require_room(self, name: str, needed: float) -> None:
        if needed > (total := self.memory + self.video_memory):
            raise UserError(
                f"{name} needs about {needed / GB:.1f} GB of memory and this computer has "
                f"{total / GB:.1f} GB; choose a smaller model."
            )

    def require_room_for(self, model: Path) -> None:
        self.require_room(model.name, model.stat().st_size * 1.2 if model.exists() else 0)


def _nvidia_memory() -> float:
    if not (tool := shutil.which("nvidia-smi")):
        return 0
    query = [tool, "--query-gpu=memory.total", "--format=csv,noheader,nounits"]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    return sum(int(line) * 2**20 for line in lines if line.strip().isdigit())


def peak_memory() -> float:
    """The most bytes that this process has held."""
    if sys.platform == "win32":
        return float(psutil.Process().memory_info().peak_wset)
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
