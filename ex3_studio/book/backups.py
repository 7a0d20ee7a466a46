"""Backups: zip files outside the book's folder, checked by opening them, and thinned with age."""

import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path

from ex3_models.disk import replace_file
from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.folder import Folder, made_whole
from ex3_studio.book.records import FILES, ID_FORM, digest

INTERVAL_SECONDS = 15 * 60
_KEEP_NEWEST, _KEEP_DAYS, _KEEP_MONTHS = 8, 14, 12
_TIME = "%Y-%m-%d-%H%M%S"
_MEMBER = re.compile(rf"(book|entities)\.json|history\.sqlite|scenes/{ID_FORM}\.md")


def taken(backup: Path) -> datetime:
    return datetime.strptime(backup.stem.rpartition("-")[0], _TIME).replace(tzinfo=UTC)


def restore_backup(backup: Path, path: Path) -> None:
    """As a new book, so that nothing written since is lost."""
    with made_whole(path.resolve()) as folder:
        try:
            with zipfile.ZipFile(backup) as archive:
                for name in filter(_MEMBER.fullmatch, archive.namelist()):
                    replace_file(folder.path / name, archive.read(name))
        except (zipfile.BadZipFile, zlib.error, EOFError) as error:
            raise UserError(f"{backup.name} is damaged; restore an earlier backup.") from error
        if not folder.holds_a_book():
            raise UserError(f"{backup.name} is not a backup of a book; choose another file.")
        Book.open(folder.path).close()


class Backups:
    def __init__(self, root: Path, book: Path) -> None:
        book = book.resolve()
        self.folder = root / f"{book.name[:60]}-{digest(str(book))[:8]}"

    def files(self) -> list[Path]:
        """Newest first."""
        return sorted(self.folder.glob("????-??-??-??????-r*.zip"), reverse=True)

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
                if check.mended or not (texts_match and check.state.nodes == state.nodes):
                    raise zipfile.BadZipFile("it does not read back as the book")
            name = f"{now:{_TIME}}-r{version:06}.zip"
            replace_file(self.folder / name, archive.read_bytes())

    def _thin(self) -> None:
        files = self.files()
        keep = set(files[:_KEEP_NEWEST])
        for width, count in ((len("2000-01-01"), _KEEP_DAYS), (len("2000-01"), _KEEP_MONTHS)):
            last_of_period = {file.name[:width]: file for file in reversed(files)}
            keep.update(list(last_of_period.values())[-count:])
        for file in set(files) - keep:
            file.unlink()
