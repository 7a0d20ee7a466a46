#!/usr/bin/env python3
"""Sets Ex3 Studio up in .venv, then starts it. Other arguments go to the `ex3` command."""

from __future__ import annotations

import argparse
import ctypes.util
import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
import urllib.request
from collections.abc import Callable, Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / "python"
PINS = ROOT / "constraints.txt"
VERSION = (ROOT / ".python-version").read_text().strip()

LLAMA_INDEX = os.environ.get("EX3_LLAMA_INDEX", "https://abetlen.github.io/llama-cpp-python/whl")
TORCH_INDEX = os.environ.get("EX3_TORCH_INDEX", "https://download.pytorch.org/whl/cpu")
CUDA_WHEELS = ((13, 2), (13, 0), (12, 5), (12, 4), (12, 3), (12, 2), (12, 1), (11, 8))
COMPILER_ADVICE = {
    "Darwin": "run `xcode-select --install`",
    "Windows": "install Visual Studio Build Tools, with “Desktop development with C++”",
    "Linux": "install g++ and make (on Debian or Ubuntu: `sudo apt install build-essential`)",
}


def succeeds(*command: object, **environment: str) -> bool:
    arguments = [str(part) for part in command]
    return subprocess.run(arguments, cwd=ROOT, env={**os.environ, **environment}).returncode == 0


def pip(*arguments: object, **environment: str) -> bool:
    # Relative, because pip cannot pass a path with a space in it on to a build.
    return succeeds(PYTHON, "-m", "pip", "install", "-c", PINS.name, *arguments, **environment)


def reachable(address: str) -> bool:
    try:
        urllib.request.urlopen(address, timeout=10).close()
    except OSError:
        return False
    return True


def nvidia_report() -> str:
    tool = shutil.which("nvidia-smi")
    return subprocess.run([tool], capture_output=True, text=True).stdout if tool else ""


def back_ends(system: str, processor: str, nvidia: str, vulkan: bool) -> list[str]:
    """The makers' builds that might suit a machine, fastest first."""
    if (system, processor) == ("Darwin", "arm64"):
        return ["metal", "cpu"]
    found = re.search(r"CUDA Version: (\d+)\.(\d+)", nvidia)
    driver = (int(found[1]), int(found[2])) if found else (0, 0)
    # Each needs its own major version of the CUDA libraries, so one of each is worth a try.
    cuda = {major: minor for major, minor in reversed(CUDA_WHEELS) if (major, minor) <= driver}
    names = [f"cu{major}{cuda[major]}" for major in sorted(cuda, reverse=True)]
    return [*names, *(["vulkan"] if vulkan else []), "cpu"]


def install_prebuilt(back_end: str) -> bool:
    index = f"{LLAMA_INDEX}/{back_end}"
    options = ("--no-deps", "--force-reinstall", "--only-binary=:all:", "--index-url", index)
    works = "import llama_cpp as l; l.llama_backend_init(); "
    works += f"raise SystemExit({back_end != 'cpu'} and not l.llama_supports_gpu_offload())"
    return (
        reachable(f"{index}/llama-cpp-python/")
        and pip(*options, "llama-cpp-python")
        and succeeds(PYTHON, "-c", works)
    )


def install_llama(build: bool) -> None:
    if not pip("diskcache", "jinja2", "numpy", "typing-extensions"):  # Enough to try it with.
        sys.exit("Python's packages could not be fetched; check the connection and try again.")
    system, nvidia = platform.system(), nvidia_report()
    vulkan = any(map(ctypes.util.find_library, ("vulkan", "vulkan-1")))
    candidates = [] if build else back_ends(system, platform.machine(), nvidia, vulkan)
    if any(map(install_prebuilt, candidates)):
        return
    print("Building llama.cpp from source, which takes five to fifteen minutes.", file=sys.stderr)
    flags = "-DLLAVA_BUILD=OFF" + (" -DGGML_CUDA=on" if nvidia and shutil.which("nvcc") else "")
    environment = {
        "CMAKE_ARGS": f"{flags} {os.environ.get('CMAKE_ARGS', '')}".strip(),
        "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count() or 1),
    }
    if not pip("--no-deps", "--force-reinstall", "llama-cpp-python", **environment):
        sys.exit(
            "llama.cpp could be neither downloaded nor built; to build it, "
            f"{COMPILER_ADVICE.get(system, 'install a C++ compiler')}, then start again."
        )


def install_studio(build: bool, test: bool) -> None:
    # PyPI's torch for Linux brings gigabytes of CUDA, which only an NVIDIA card can use.
    without_cuda = platform.system() == "Linux" and not nvidia_report()
    if without_cuda and not build and reachable(f"{TORCH_INDEX}/torch/"):
        pip("--no-deps", "--index-url", TORCH_INDEX, "torch")
    if not pip("--editable", ".[test]" if test else "."):
        sys.exit("The studio could not be installed; pip has said why above.")


def once(stamp: Path, inputs: Iterable[bytes], step: Callable[[], None]) -> None:
    """Take a step, unless it has already succeeded with the same inputs."""
    wanted = hashlib.sha256(b"\0".join(inputs)).hexdigest()
    if not (stamp.exists() and stamp.read_text() == wanted):
        stamp.unlink(missing_ok=True)
        step()
        stamp.write_text(wanted)


def interpreter() -> list[str]:
    """The command of the Python that the libraries are built for, which need not be this one."""
    fits = f"import sys; sys.exit('%d.%d' % sys.version_info[:2] != {VERSION!r})"
    for command in ([sys.executable], [f"python{VERSION}"], ["py", f"-{VERSION}"]):
        if shutil.which(command[0]) and succeeds(*command, "-c", fits):
            return command
    sys.exit(
        f"Ex3 Studio runs on Python {VERSION}, which is not on this machine's PATH. "
        f"Install it beside this one ({platform.python_version()}), then start again."
    )


def make_venv() -> None:
    if not succeeds(*interpreter(), "-m", "venv", "--clear", VENV):
        sys.exit(f"{VENV} could not be made; on Debian or Ubuntu, install python{VERSION}-venv.")


def set_up(build: bool, test: bool) -> None:
    once(VENV / "python.stamp", [VERSION.encode()], make_venv)
    llama_pin = re.findall(rb"llama-cpp-python==\S+", PINS.read_bytes())
    once(VENV / "llama.stamp", llama_pin, lambda: install_llama(build))
    test = test or bool(shutil.which("pytest", path=SCRIPTS))
    sources = [PINS, ROOT / "pyproject.toml", *sorted(ROOT.glob("ui/package*.json"))]
    sources += sorted(ROOT.glob("ui/web/**/*.*"))
    inputs = [repr((ROOT, test)).encode(), *(source.read_bytes() for source in sources)]
    once(VENV / "studio.stamp", inputs, lambda: install_studio(build, test))


def run_checks(pytest_arguments: list[str]) -> bool:
    biome = min(ROOT.glob("ui/node_modules/@biomejs/cli-*/biome*"))
    checks: list[tuple[object, ...]] = [
        (SCRIPTS / "ruff", "check"),
        (SCRIPTS / "ruff", "format", "--check"),
        (SCRIPTS / "mypy",),
        (SCRIPTS / "lint-imports",),
        (SCRIPTS / "pytest", *pytest_arguments),
    ]
    results = [subprocess.run([biome, "ci"], cwd=ROOT / "ui").returncode == 0]
    results += [succeeds(*check) for check in checks]
    return all(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--test", action="store_true", help="run lint, types and tests instead")
    parser.add_argument("--build", action="store_true", help="build llama.cpp from source")
    options, others = parser.parse_known_args()
    set_up(options.build, options.test)
    if options.test:
        sys.exit(0 if run_checks(others) else 1)
    command = [str(SCRIPTS / "ex3"), *others]
    if os.name == "nt":  # Where exec would hand the console back at once.
        sys.exit(subprocess.run(command).returncode)
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
