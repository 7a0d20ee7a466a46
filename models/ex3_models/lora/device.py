"""What torch has to train on here. Run as a module, it measures that and prints it."""

import time
from typing import Literal

import psutil
from pydantic import BaseModel

from ex3_models.child import last_line_of
from ex3_models.machine import Machine

_TRIAL_SECONDS = 0.3


class Device(BaseModel):
    kind: Literal["cuda", "mps", "cpu"]
    name: str
    count: int
    memory: float
    """Bytes that training may take on each."""
    precision: Literal["bfloat16", "float32"]
    flops: float
    """Of one of them, in a large product of matrices."""

    @classmethod
    def detect(cls) -> Device:
        """In a child process: torch, once it has touched a GPU, never gives all of it back."""
        return cls.model_validate_json(last_line_of("PyTorch", "-m", __name__))


def _measure() -> Device:
    import torch

    machine = Machine.detect()
    torch.set_num_threads(machine.cores)
    kind: Literal["cuda", "mps", "cpu"]
    if torch.cuda.is_available():
        kind, name, count = "cuda", torch.cuda.get_device_name(), torch.cuda.device_count()
        # Not what is free: the writing model leaves before training starts.
        memory = 0.9 * min(torch.cuda.get_device_properties(n).total_memory for n in range(count))
        half = torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        kind, name, count = "mps", "Apple silicon", 1
        memory = torch.mps.recommended_max_memory()
        half = torch.backends.mps.is_macos_or_newer(14, 0)
    else:
        kind, name, count = "cpu", f"{machine.cores} processor cores", 1
        memory = max(psutil.virtual_memory().available, machine.memory / 2) * 0.9
        # Without these instructions, bfloat16 is several times slower than float32.
        half = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16", "bf16")))
    side = 1024 if kind == "cpu" else 4096
    matrix = torch.randn(side, side, dtype=torch.bfloat16 if half else torch.float32, device=kind)
    times: list[float] = []
    while len(times) < 3 or sum(times[1:]) < _TRIAL_SECONDS:
        start = time.perf_counter()
        (matrix @ matrix)[0, 0].item()
        times.append(time.perf_counter() - start)
    return Device(
        kind=kind,
        name=name,
        count=count,
        memory=memory,
        precision="bfloat16" if half else "float32",
        flops=2 * side**3 / min(times),
    )


if __name__ == "__main__":
    print(_measure().model_dump_json())
