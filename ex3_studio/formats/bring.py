"""Reads a file, a folder or a project, by what its name says it is."""

import tempfile
from collections.abc import Callable
from importlib import import_module
from itertools import islice
from pathlib import Path

from natsort import natsorted, ns

from ex3_models.errors import UserError
from ex3_studio.formats.document import Block, Document
from ex3_studio.formats.novelwriter import PROJECT_FILE
from ex3_studio.formats.source import MAX_FILES, MAX_PARAGRAPHS, Allowance, too_large

_MANUSCRIPTS = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".docx": "docx",
    ".epub": "epub",
}
_OTHERS = {
    ".nwx": "novelwriter",
    ".scrivx": "scrivener",
    ".json": "lorebook",
    ".lorebook": "lorebook",
}


def read(path: Path) -> Document:
    if not path.exists():
        raise UserError(f"There is no file or folder {path}; check the name.")
    if path.suffix.lower() == ".zip" and path.is_file():
        with Allowance(path).archive(path) as archive, tempfile.TemporaryDirectory() as scratch:
            archive.extractall(Path(scratch, path.stem))
            return read(Path(scratch, path.stem))
    document = (_read_folder if path.is_dir() else _read_file)(path, Allowance(path))
    if len(document.blocks) > MAX_PARAGRAPHS:
        raise too_large(path.name, f"{MAX_PARAGRAPHS:,} paragraphs")
    if not (document.entities or any(block.text for block in document.blocks)):
        raise UserError(f"{path.name} is empty of text; choose the file that holds the manuscript.")
    return document


def _read_file(path: Path, allowance: Allowance) -> Document:
    if not (module := (_MANUSCRIPTS | _OTHERS).get(path.suffix.lower())):
        raise UserError(f"{path.name} cannot be imported; save it as .docx, .epub, .md or .txt.")
    # Only the library for the format in hand is loaded.
    reader: Callable[[Path, Allowance], Document] = import_module(f"{__package__}.{module}").read
    return reader(path, allowance)


def _read_folder(folder: Path, allowance: Allowance) -> Document:
    found = list(islice(folder.rglob("*"), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise too_large(folder.name, f"{MAX_FILES:,} files")
    files = [
        file
        for file in natsorted(found, lambda path: path.with_suffix(""), alg=ns.PATH | ns.IGNORECASE)
        if file.is_file()
        and not any(
            part.startswith((".", "~$", "__MACOSX")) for part in file.relative_to(folder).parts
        )
    ]
    if projects := [
        file for file in files if file.name == PROJECT_FILE or file.suffix == ".scrivx"
    ]:
        return _read_file(min(projects, key=lambda file: len(file.parts)), allowance)
    files = [file for file in files if file.suffix.lower() in _MANUSCRIPTS]
    if len(files) == 1:
        return _read_file(files[0], allowance)
    whole = Document([], files_are_chapters=True)
    nested, last = len({file.parent for file in files}) > 1, folder
    for file in files:
        blocks = _read_file(file, allowance).blocks if file.stat().st_size else []
        if nested and file.parent not in (last, folder):
            whole.blocks.append(Block.of(file.parent.name, level=1))
        last = file.parent
        for block in blocks:
            block.level += nested and block.level > 0
        blocks = blocks or [Block.of("")]
        blocks[0].opens, blocks[0].tight = file.stem, False
        whole.blocks += blocks
    return whole
