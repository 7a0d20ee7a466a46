"""A book's files: two TinyDB databases, and a Markdown file for each scene."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError
from tinydb import TinyDB
from tinydb.middlewares import CachingMiddleware
from tinydb.storages import Storage
from tinydb.table import Document, Table

from ex3_models.disk import replace_file
from ex3_models.errors import UserError
from ex3_studio.book.records import FILES, FORMAT, ROOT, Record, Settings

Stamp = tuple[int, int]
"""Changes whenever a file does."""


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
        self.scenes.mkdir(parents=True)
        for name in FILES:
            _AtomicJSON(self.path / name).write({})

    def holds_a_book(self) -> bool:
        return any((self.path / name).exists() for name in (*FILES, self.journal.name))

    def require_book(self) -> None:
        if not self.holds_a_book():
            raise UserError(f"There is no book at {self.path}; start one with `ex3 new`.")

    def damaged(self, name: str) -> UserError:
        return UserError(
            f"{self.path / name} is missing or damaged, and nothing has been changed; "
            "put back its copy from the newest backup (`ex3 backups` lists them)."
        )

    def read_tables(self) -> dict[str, dict[str, Record]]:
        tables: dict[str, dict[str, Record]] = {}
        for name, kinds in FILES.items():
            database = self._databases[name] = _Database(
                self.path / name, storage=CachingMiddleware(_AtomicJSON)
            )
            try:
                for kind in kinds:
                    documents = database.table(kind.table, cache_size=0).all()
                    if kind is Settings:
                        self._require_known_format(documents)
                    tables[kind.table] = {d["id"]: kind.model_validate(d) for d in documents}
            except (OSError, ValueError, ValidationError, TypeError, KeyError, AttributeError) as e:
                raise self.damaged(name) from e
        return tables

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

    def write_scene(self, node: str, text: str) -> Stamp:
        if self.scenes.is_symlink():
            raise self.damaged(self.scenes.name)
        self.scenes.mkdir(exist_ok=True)
        replace_file(self.scene_file(node), text.encode())
        return _stamp(self.scene_file(node).stat())

    def _require_known_format(self, settings: Iterable[Mapping[str, Any]]) -> None:
        if any(found.get("id", ROOT) == ROOT and found["format"] > FORMAT for found in settings):
            raise UserError(
                f"{self.path.name} was saved by a newer Ex3 Studio; update the studio to open it."
            )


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
