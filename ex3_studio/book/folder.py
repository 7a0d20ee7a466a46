"""A book's files: two TinyDB databases, and a Markdown file for each scene."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, cast

from tinydb import TinyDB
from tinydb.middlewares import CachingMiddleware
from tinydb.storages import Storage
from tinydb.table import Document, Table

from ex3_models.disk import replace_file, sync_folder
from ex3_models.errors import UserError
from ex3_studio.book.change import MAX_TEXT_CHARACTERS
from ex3_studio.book.records import FILES, FORMAT, Record, Settings, digest
from ex3_studio.text import decode

Stamp = tuple[int, int]
"""Changes whenever a file does."""
Tables = dict[str, dict[str, Record]]


class _AtomicJSON(Storage):
    """TinyDB's own JSON storage rewrites its file in place, which a crash leaves torn."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def read(self) -> dict[str, dict[str, Any]]:
        return dict(json.loads(self._path.read_bytes()))

    def write(self, data: dict[str, dict[str, Any]]) -> None:
        replace_file(self._path, json.dumps(data, ensure_ascii=False).encode())


class _Table(Table):
    document_id_class: Any = str  # Our own ids: TinyDB would hand a deleted one out again.


class _Database(TinyDB):
    table_class = _Table


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.scenes = path / "scenes"
        self.journal = path / "history.sqlite"
        self._databases: dict[str, Any] = {}

    def create(self) -> None:
        for name in FILES:
            _AtomicJSON(self.path / name).write({})

    def holds_a_book(self) -> bool:
        return any((self.path / name).exists() for name in (*FILES, self.journal.name))

    def require_book(self) -> None:
        if not self.holds_a_book():
            raise UserError(f"There is no book at {self.path}; start one with `ex3 new`.")
        for name in (*FILES, self.journal.name, self.scenes.name):
            if (link := self.path / name).is_symlink():
                raise UserError(f"{link} is a link; put what it leads to in its place.")

    def damaged(self, name: str) -> UserError:
        return UserError(
            f"{self.path / name} is missing or damaged, and nothing has been changed; "
            "restore a backup, in the library or with `ex3 restore`."
        )

    def read_tables(self, name: str) -> Tables | None:
        """Those of one file. None if it is missing or damaged; it then starts afresh."""
        storage = CachingMiddleware(_AtomicJSON)
        database = self._databases[name] = _Database(self.path / name, storage=storage)
        try:
            for settings in database.table(Settings.table, cache_size=0).all():
                require_known_format(settings["format"], self.path)
            return {
                kind.table: {
                    document["id"]: kind.model_validate(document)
                    for document in database.table(kind.table, cache_size=0).all()
                }
                for kind in FILES[name]
            }
        except FileNotFoundError, ValueError, TypeError, KeyError, AttributeError, RecursionError:
            storage.write({})
            return None

    def write_records(self, records: Mapping[tuple[str, str], Record | None]) -> None:
        """Store records under their table and id; None removes one. One write for each file."""
        for name, kinds in FILES.items():
            database = self._databases[name]
            for kind in kinds:
                batch = {key: r for (table, key), r in records.items() if table == kind.table}
                if batch:
                    _store(database.table(kind.table, cache_size=0), batch)
            database.storage.flush()

    def stamps(self) -> dict[str, Stamp]:
        """The scene files that are there, by node id. Links are not followed out of the book."""
        if self.scenes.is_symlink() or not self.scenes.is_dir():
            return {}
        with os.scandir(self.scenes) as entries:
            return {
                entry.name.removesuffix(".md"): _stamp(entry.stat())
                for entry in entries
                if entry.name.endswith(".md") and entry.is_file(follow_symlinks=False)
            }

    def scene_file(self, node: str) -> Path:
        return self.scenes / f"{node}.md"

    def read_scene(self, node: str, expected: str = "") -> str | None:
        """None if the file holds no text that could be a scene's. `expected`: a likely digest."""
        file = self.scene_file(node)
        if file.stat().st_size > 4 * MAX_TEXT_CHARACTERS:
            return None
        data = file.read_bytes()
        if digest(ours := data.decode(errors="replace")) == expected:
            return ours
        try:  # After a power cut, some file systems leave a file of zeros.
            return decode(data, str(file)) if data.strip(b"\0") else ""
        except UserError:
            return None

    def set_aside(self, file: Path) -> None:
        """Under a name that the book does not read."""
        if file.exists():
            file.rename(f"{file}.damaged-{datetime.now():%Y-%m-%d-%H%M%S-%f}")

    def write_scene(self, node: str, text: str) -> Stamp:
        if self.scenes.is_symlink():
            raise self.damaged(self.scenes.name)
        self.scenes.mkdir(exist_ok=True)
        replace_file(self.scene_file(node), text.encode())
        return _stamp(self.scene_file(node).stat())


def require_known_format(found: int, book: Path) -> None:
    if found > FORMAT:
        raise UserError(
            f"{book.name} was saved by a newer Ex3 Studio; update the studio to open it."
        )


@contextmanager
def made_whole(path: Path) -> Iterator[Folder]:
    """A folder to fill, which then comes to `path` at one stroke."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UserError(f"{path} already exists; choose another name for the new book.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=path.parent) as scratch:
        folder = Folder(Path(scratch, path.name))
        folder.scenes.mkdir(parents=True)
        yield folder
        if path.exists():  # Empty, and perhaps the folder that the user stands in.
            # All else can be rebuilt from the journal, so that goes first.
            for entry in sorted(folder.path.iterdir(), key=lambda entry: entry != folder.journal):
                shutil.move(entry, path)
            sync_folder(path)
        else:
            folder.path.rename(path)
    sync_folder(path.parent)


def _stamp(status: os.stat_result) -> Stamp:
    return status.st_mtime_ns, status.st_size


def _store(table: Any, batch: Mapping[str, Record | None]) -> None:
    documents = {
        key: {"id": key, **record.model_dump(mode="json", exclude_defaults=True)}
        for key, record in batch.items()
        if record
    }
    present = {key for key in batch if table.contains(doc_id=key)}

    def replace(document: dict[str, Any]) -> None:
        key = document["id"]
        document.clear()
        document.update(documents[key])

    if gone := present - documents.keys():
        table.remove(doc_ids=gone)
    if changed := present & documents.keys():
        table.update(replace, doc_ids=changed)
    if new := [
        Document(value, cast(Any, key)) for key, value in documents.items() if key not in present
    ]:
        table.insert_multiple(new)
