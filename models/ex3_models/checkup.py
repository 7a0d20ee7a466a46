"""What this computer has for running and training models, and what to do about what it lacks."""

import os
import platform
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from ex3_models import catalogue
from ex3_models.child import last_line_of
from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_models.machine import GB, Machine

_BACK_END = (
    "import llama_cpp as l; l.llama_backend_init(); "
    "print(l.__version__, l.llama_supports_gpu_offload(), l.llama_print_system_info().decode())"
)
_REINSTALL = "delete .venv/llama.stamp and run launch.py, or install llama-cpp-python again"
_LEAST_FREE = 5 * GB


@dataclass(frozen=True)
class Finding:
    about: str
    found: str
    fix: str = ""
    broken: bool = False
    """The installation itself is at fault."""


def findings(home: Home, host: Host) -> Iterator[Finding]:
    machine = Machine.detect()
    yield Finding("system", f"{platform.platform()}, Python {platform.python_version()}")
    video = f", {machine.video_memory / GB:.0f} GB on NVIDIA cards" * bool(machine.video_memory)
    yield Finding(
        "hardware", f"{machine.cores} cores, {machine.memory / GB:.0f} GB of memory{video}"
    )
    yield _folder(home)
    yield _back_end(machine)
    try:
        yield Finding("training", f"PyTorch on {host.device.name}, in {host.device.precision}")
    except UserError as error:
        yield Finding("training", "not possible", str(error), broken=True)
    yield from _models(host, machine)


def _folder(home: Home) -> Finding:
    there = next(folder for folder in (home.root, *home.root.parents) if folder.exists())
    free = shutil.disk_usage(there).free
    found = f"{home.root}, with {free / GB:.0f} GB free"
    if not (there.is_dir() and os.access(there, os.W_OK)):
        return Finding("folder", found, "set EX3_HOME to a folder that you can write to", True)
    return Finding("folder", found, "make room for models and backups" * (free < _LEAST_FREE))


def _back_end(machine: Machine) -> Finding:
    try:
        version, offloads, features = last_line_of("llama.cpp", "-c", _BACK_END).split(" ", 2)
    except UserError as error:
        return Finding("back end", str(error), _REINSTALL, broken=True)
    gpu, used = offloads == "True", " ".join(re.findall(r"(\w+) = 1\b", features))
    found = f"llama-cpp-python {version} on the {'GPU' if gpu else 'CPU'} ({used})"
    unused = bool(machine.accelerated_memory and not gpu)
    return Finding("back end", found, f"this build does not use the GPU; {_REINSTALL}" * unused)


def _models(host: Host, machine: Machine) -> Iterator[Finding]:
    get = f"run `ex3 models get {catalogue.recommend(machine).name}`"
    ready = [entry.name for entry in catalogue.CATALOGUE if host.shelf.find(entry.name)]
    yield Finding(
        "models", ", ".join([*ready, *(f.stem for f in host.shelf.own_files())]) or "none"
    )
    if server := host.server:
        yield Finding("writer", f"on a server, so your text is sent to {server.host}")
    elif not (chosen := host.chosen):
        yield Finding("writer", "none chosen", get)
    else:
        try:
            yield Finding("writer", f"{chosen}, which loads, with {host.engine().window:,} tokens")
        except UserError as error:
            yield Finding("writer", chosen, str(error))
    readers = (
        host.encoders["en"],
        host.entailment,
        host.tagger,
        host.sentiment["en"],
        host.masked["en"],
    )
    lacking = ", ".join(model.name for model in readers if not model.ready)
    yield Finding("small models", f"fetched when first needed: {lacking}" if lacking else "ready")
