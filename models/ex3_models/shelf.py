"""The models on this computer, and how a model's name becomes a GGUF file."""

import hashlib
import json
import re
import shutil
from collections.abc import Generator, Mapping
from pathlib import Path

from filelock import FileLock, Timeout

from ex3_models import catalogue
from ex3_models.errors import UserError
from ex3_models.machine import GB, Machine
from ex3_models.progress import Progress

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SOURCE_FILE = re.compile(
    r"(config|tokenizer|tokenizer_config)\.json|chat_template\.jinja|model[\w-]*\.safetensors"
)
_QUANTIZATION = "Q4_K_M"
_GGUF_PREFERENCE = (_QUANTIZATION, "Q4_0", "Q5_K_M", "Q8_0", "")


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        checkout = Path(__file__).parents[1]
        in_checkout = (checkout.parent / "launch.py").exists()
        self._folders = [folder, checkout] if in_checkout else [folder]

    def own_files(self) -> list[Path]:
        """GGUF files in the models folders that are not the catalogue's."""
        files = (file for folder in self._folders for file in sorted(folder.glob("*.gguf")))
        return [file for file in files if not catalogue.find(file.stem)]

    def find(self, name: str) -> Path | None:
        """The GGUF that `name` stands for, if it is ready to run."""
        places = [Path(name).expanduser(), self._target(name)]
        places += [folder / file for folder in self._folders for file in (name, f"{name}.gguf")]
        return next((place.resolve() for place in places if place.is_file()), None)

    def get(self, name: str) -> Generator[Progress, None, Path]:
        """The GGUF that `name` stands for, downloaded and converted if need be."""
        if found := self.find(name):
            return found
        source, entry = Path(name).expanduser(), catalogue.find(name)
        remote = _REPOSITORY.fullmatch(name) and not name.lower().endswith(".gguf")
        if not (entry or remote or source.is_dir()):
            raise UserError(
                f"There is no model called {name}; give a name from `ex3 models list`, "
                "a GGUF file, or a Hugging Face repository or folder."
            )
        if entry:
            Machine.detect().require_room(entry.name, entry.memory_gb * GB)
        target = self._target(name)
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(target.with_suffix(".lock"), blocking=False, thread_local=False):
                if source.is_dir() and not entry:
                    files = {file.name: file for file in source.iterdir()}
                    yield from _convert(name, files, target, _QUANTIZATION)
                else:
                    yield from self._download(entry.repository if entry else name, entry, target)
        except Timeout as error:
            raise UserError(f"{name} is already being fetched; wait for that to end.") from error
        return target

    def _target(self, name: str) -> Path:
        if entry := catalogue.find(name):
            return self.folder / f"{entry.name}.gguf"
        source = Path(name).expanduser()
        if source.is_dir():  # Weights that are trained further must be converted again.
            weights = sorted(source.resolve().glob("*.safetensors"))
            stamp = repr([(str(file), file.stat().st_mtime_ns) for file in weights])
            name = f"{source.resolve().name}-{hashlib.sha256(stamp.encode()).hexdigest()[:8]}"
        return self.folder / (re.sub(r"[^\w.-]+", "--", name) + ".gguf")

    def _download(
        self, repository: str, entry: catalogue.Entry | None, target: Path
    ) -> Generator[Progress]:
        from ex3_models.download import fetch, repository_files

        folder = self.folder / "downloads" / target.stem
        names = [entry.file] if entry and entry.file else repository_files(repository)
        ready = [n for n in names if n.endswith(".gguf") and not re.search("-of-|mmproj", n)]
        if ready:
            best = next(n for kind in _GGUF_PREFERENCE for n in ready if kind in n.upper())
            file = yield from fetch(repository, best, folder)
            place = shutil.move if file.parent == folder else shutil.copyfile
            Path(place(file, target.with_suffix(".part"))).replace(target)
        else:
            from ex3_models.convert import check_convertible

            files = {}
            for name in sorted(filter(_SOURCE_FILE.fullmatch, names)):
                files[name] = yield from fetch(repository, name, folder)
                if name == "config.json":  # Before the gigabytes, not after.
                    check_convertible(json.loads(files[name].read_bytes()))
            quantization = entry.quantization if entry else _QUANTIZATION
            yield from _convert(repository, files, target, quantization)
        shutil.rmtree(folder, ignore_errors=True)


def _convert(
    name: str, files: Mapping[str, Path], target: Path, quantization: str
) -> Generator[Progress]:
    from ex3_models.convert import convert  # Slow to import, and seldom needed.

    files = {file: path for file, path in files.items() if _SOURCE_FILE.fullmatch(file)}
    if not any(file.endswith(".safetensors") for file in files):
        raise UserError(f"{name} holds no safetensors weights; name a GGUF file instead.")
    yield from convert(files, target, quantization)
