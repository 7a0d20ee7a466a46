"""Backups: zip files outside the book's folder, checked by opening them, and thinned with age."""

import shutil
import sqlite3
import tempfile
import zipfile
from datetime import UTC, datetime
from pathlib import Path

from ex3_models.disk import replace_file
from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.folder import Folder
from ex3_studio.book.records import FILES, digest

INTERVAL_SECONDS = 15 * 60
_KEEP_NEWEST, _KEEP_DAYS, _KEEP_MONTHS = 8, 14, 12


class Backups:
    def __init__(self, root: Path, book: Path) -> None:
        book = book.resolve()
        self.folder = root / f"{book.name[:60]}-{digest(str(book))[:8]}"

    def files(self) -> list[Path]:
        """Newest first."""
        return sorted(self.folder.glob("*-r*.zip"), reverse=True)

    def take_if_due(self, book: Book, interval: float = INTERVAL_SECONDS) -> None:
        """Back the book up, unless the last backup is of this version or is recent."""
        now = datetime.now(UTC)
        for newest in self.files()[:1]:
            recent = now.timestamp() - newest.stat().st_mtime < interval
            if recent or newest.stem.endswith(f"-r{book.version:06}"):
                return
        try:
            self._take(book, now)
        except (OSError, sqlite3.Error, zipfile.BadZipFile) as error:
            raise UserError(
                f"The book is saved, but its backup failed ({error}); check {self.folder}."
            ) from error
        self._thin()

    def _take(self, book: Book, now: datetime) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            copy = Folder(Path(scratch, "copy"))
            copy.scenes.mkdir(parents=True)
            with book.lock:
                book.refresh()
                state, version = book.state, book.version
                book.journal.copy_to(copy.journal)
                for name in FILES:
                    shutil.copyfile(book.path / name, copy.path / name)
            for node in state.nodes:
                if text := state.text(node):
                    copy.scene_file(node).write_bytes(text.encode())
            archive = Path(shutil.make_archive(str(copy.path), "zip", copy.path))
            shutil.unpack_archive(archive, Path(scratch, "check"))
            with Book.open(Path(scratch, "check")) as check:
                texts_match = all(check.state.text(n) == state.text(n) for n in state.nodes)
                if not (
                    texts_match and check.state.nodes == state.nodes and check.journal.is_sound()
                ):
                    raise zipfile.BadZipFile("it does not read back as the book")
            name = f"{now:%Y-%m-%d-%H%M%S}-r{version:06}.zip"
            replace_file(self.folder / name, archive.read_bytes())

    def _thin(self) -> None:
        files = self.files()
        keep = set(files[:_KEEP_NEWEST])
        for width, count in ((len("2000-01-01"), _KEEP_DAYS), (len("2000-01"), _KEEP_MONTHS)):
            last_of_period = {file.name[:width]: file for file in reversed(files)}
            keep.update(list(last_of_period.values())[-count:])
        for file in set(files) - keep:
            file.unlink()
