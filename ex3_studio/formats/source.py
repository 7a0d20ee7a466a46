"""Opens the files that come in, and refuses those that are not what they claim or too large."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lxml import etree

from ex3_models.errors import UserError

MAX_TEXT_BYTES = 64_000_000
MAX_FILE_BYTES = 500_000_000
MAX_FILES = 20_000
MAX_PARAGRAPHS = 1_000_000

_PICTURES_AND_FONTS = (
    ".jpg",
    ".jpeg",
    ".png",
    ".gif",
    ".tif",
    ".tiff",
    ".emf",
    ".pdf",
    ".otf",
    ".ttf",
)
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive, such as a .docx or .epub; give it its right extension",
    b"\xd0\xcf\x11\xe0": "password-protected, or in Word's old format; save it as a plain .docx",
    b"%PDF-": "a PDF; export the manuscript as .docx, .epub or .txt",
    b"{\\rtf": "an RTF file; save it as .docx",
}


def too_large(name: str, limit: str = f"{MAX_TEXT_BYTES // 10**6} MB of text") -> UserError:
    return UserError(f"{name} holds more than {limit}, which is the limit; split it into volumes.")


def damaged(name: str) -> UserError:
    return UserError(f"{name} is cut off or damaged; save or download it again.")


def require_not_mislabelled(path: Path, allowed: bytes = b"") -> bytes:
    """Gives the file's first bytes."""
    with path.open("rb") as file:
        start = file.read(8)
    if not start:
        raise UserError(f"{path.name} is empty; choose the file that holds the manuscript.")
    for signature, what in _SIGNATURES.items():
        if start.startswith(signature) and signature != allowed:
            raise UserError(f"{path.name} is {what}.")
    return start


class Allowance:
    """What one import may still read, over all its files."""

    def __init__(self, source: Path) -> None:
        self._name = source.name
        self._folder = source.resolve() if source.is_dir() else source.resolve().parent
        self._left = MAX_TEXT_BYTES

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise too_large(self._name)

    def read(self, path: Path) -> bytes:
        if not path.resolve().is_relative_to(self._folder):
            raise UserError(
                f"{self._name} refers to a file outside itself; copy that file into it."
            )
        self.spend(path.stat().st_size)
        return path.read_bytes()

    @contextmanager
    def archive(self, path: Path) -> Iterator[zipfile.ZipFile]:
        """An entry cannot unpack to more than the size that it states, so those are checked."""
        if not require_not_mislabelled(path, allowed=b"PK\x03\x04").startswith(b"PK"):
            raise UserError(
                f"{path.name} is not a {path.suffix} file; give it its right extension."
            )
        try:
            with zipfile.ZipFile(path) as archive:
                entries = archive.infolist()
                if len(entries) > MAX_FILES:
                    raise too_large(path.name, f"{MAX_FILES:,} files")
                if sum(entry.file_size for entry in entries) > MAX_FILE_BYTES:
                    raise too_large(path.name, f"{MAX_FILE_BYTES // 10**6} MB unpacked")
                if any(entry.flag_bits & 1 for entry in entries):
                    raise UserError(f"{path.name} is password-protected; save it without one.")
                texts = (e for e in entries if not e.filename.lower().endswith(_PICTURES_AND_FONTS))
                self.spend(sum(entry.file_size for entry in texts))
                yield archive
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError) as error:
            raise damaged(path.name) from error


def xml(data: bytes, name: str) -> etree._Element:
    try:
        return etree.fromstring(data, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise damaged(name) from error
