"""An open book. Every change is one changeset: into the journal first, then into the files."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Self

from filelock import FileLock, Timeout

from ex3_models.disk import sync_folder
from ex3_models.errors import UserError
from ex3_studio.book import outside
from ex3_studio.book.anchors import requoted
from ex3_studio.book.change import Change
from ex3_studio.book.folder import Folder, Stamp
from ex3_studio.book.journal import AUTHOR, Journal, Maker, Revision
from ex3_studio.book.marks import followed
from ex3_studio.book.records import ROOT, TEXTS, Node, Record, Settings, digest, parsed
from ex3_studio.book.state import State, Values
from ex3_studio.text import decode


class Book:
    """Use `open`, `create` or `read`."""

    def __init__(self, path: Path, writable: bool, new: bool = False) -> None:
        self.path = path
        self.lock = RLock()
        """Hold it to keep the book still."""
        self.hand = AUTHOR
        """Whose changes these are, unless they say that they are a model's."""
        self._folder = Folder(path)
        self._writable = writable
        self._stamps: dict[str, Stamp] = {}
        self._unwritten: dict[tuple[str, str], Record | str | None] = {}
        self._folder.require_book()
        with ExitStack() as resources:
            try:
                if writable:
                    lock = FileLock(path / ".lock", blocking=False, thread_local=False)
                    resources.enter_context(lock)
                self.journal = Journal(self._folder.journal, create=new)
                resources.callback(self.journal.close)
                self._load(new)
            except Timeout as error:
                raise UserError(
                    f"{path.name} is already open in another studio or command; "
                    "close it there, and try again."
                ) from error
            except sqlite3.DatabaseError as error:
                raise self._folder.damaged(self._folder.journal.name) from error
            self._resources = resources.pop_all()

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path.resolve(), writable=True)

    @classmethod
    def read(cls, path: Path) -> State:
        """The book as it stands, even while another process is writing it."""
        while True:
            with cls(path.resolve(), writable=False) as book:
                if book.journal.latest == book.version:
                    return book.state

    @classmethod
    def create(cls, path: Path, fill: Callable[[Change], object]) -> None:
        """Make a book, whole or not at all. `fill` puts in the settings and the first nodes."""
        path = path.resolve()
        if path.exists() and (not path.is_dir() or any(path.iterdir())):
            raise UserError(f"{path} already exists; choose another name for the new book.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".new-", dir=path.parent) as scratch:
            Folder(Path(scratch, "book")).create()
            with cls(Path(scratch, "book"), True, new=True) as book, book.change("Start") as change:
                fill(change)
            if path.exists():  # An empty folder, perhaps the one that the user stands in.
                shutil.copytree(book.path, path, dirs_exist_ok=True)
            else:
                book.path.rename(path)
        sync_folder(path.parent)

    def close(self) -> None:
        with self.lock:
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def version(self) -> int:
        return self.state.version

    @contextmanager
    def signed(self, name: str) -> Iterator[None]:
        """Inside the block, the book is this person's alone, and history has their name."""
        with self.lock:
            self.hand = Maker("person", name)
            try:
                yield
            finally:
                self.hand = AUTHOR

    @contextmanager
    def change(self, label: str, maker: Maker | None = None) -> Iterator[Change]:
        """Nothing else changes the book inside the block; when it ends, the change is saved."""
        with self.lock:
            self.refresh()
            change = Change(self.state, self.version + 1)
            yield change
            self._commit(maker or self.hand, label, change.values)

    def refresh(self) -> None:
        """Take in the scene files that were edited outside the studio."""
        with self.lock:
            self._write_files()
            stamps = self._folder.stamps()
            edited = {
                file: self._read_scene(file, self.state.prose(file).digest)
                for file, stamp in stamps.items()
                if stamp != self._stamps.get(file) and file in self.state.nodes
            }
            # An editor that saves in place leaves its file empty for a moment.
            edited = {file: text for file, text in edited.items() if text}
            self._take_in(edited, stamps, known=self._stamps)

    def _take_in(
        self, edited: dict[str, str], stamps: dict[str, Stamp], known: dict[str, Stamp]
    ) -> None:
        """Scene files that have changed, then the copies of them that are not `known`."""
        change = Change(self.state, self.version + 1)
        for node, text in edited.items():
            outside.take_in_edit(change, self.journal, node, text)
        same = {
            (TEXTS, node) for node in edited if change.values.get((TEXTS, node)) == edited[node]
        }
        self._commit(outside.MAKER, "Edit the file", change.values, on_disk=same)
        merged = {
            node: self._stamps[node] for node in edited if edited[node] != self.state.text(node)
        }
        self._stamps = stamps | merged
        for file in sorted(stamps.keys() - self.state.nodes.keys()):
            if stamps[file] != known.get(file) and (scene := outside.original_of(self.state, file)):
                change = Change(self.state, self.version + 1)
                with suppress(UserError, OSError):  # It is not the book's own, and stays as it is.
                    outside.take_in_copy(
                        change, self.journal, scene, file, self._read_scene(file, "")
                    )
                self._commit(outside.MAKER, "Take in a copy of the file", change.values)

    def _load(self, new: bool) -> None:
        version = self.journal.latest
        unapplied = self.journal.unapplied()
        tables = self._folder.read_tables()
        self.state = State({**tables, TEXTS: {}}, version)
        for revision in unapplied:
            if revision.collection != TEXTS:
                record = parsed(revision.collection, revision.after)
                self._unwritten[revision.collection, revision.key] = record
        self.state = self.state.with_values(self._unwritten)
        if not new and any(ROOT not in self.state.tables[kind.table] for kind in (Settings, Node)):
            raise self._folder.damaged("book.json")
        if not self.state.entities and self.journal.digests("entities"):
            raise self._folder.damaged("entities.json")  # Deleted entities keep their records.
        overtaken = {(r.key, digest(r.before or "")) for r in unapplied if r.collection == TEXTS}
        self._load_scenes(overtaken)
        if self._writable and unapplied:
            self.journal.mark_applied()

    def _load_scenes(self, overtaken: set[tuple[str, str]]) -> None:
        """`overtaken`: what files held before a changeset that may not have reached them."""
        self._stamps = self._folder.stamps()
        journalled = self.journal.digests(TEXTS)
        texts: dict[tuple[str, str], str] = {}
        edited: dict[str, str] = {}
        for node in self.state.nodes:
            expected = journalled.get(node, digest(""))
            text = self._read_scene(node, expected) if node in self._stamps else ""
            if digest(text) != expected:
                saved = self.journal.value(TEXTS, node) or ""
                if text and (node, digest(text)) not in overtaken:
                    edited[node] = text
                else:  # The file is lost, blank or behind.
                    self._unwritten[TEXTS, node] = saved
                text = saved
            if text:
                texts[TEXTS, node] = text
        self.state = self.state.with_values(texts)
        if self._writable:
            self._take_in(edited, dict(self._stamps), known={})
            self._write_files()
        else:
            change = Change(self.state, self.version + 1)
            for node, text in edited.items():
                outside.take_in_edit(change, self.journal, node, text)
            self.state = change.after

    def _read_scene(self, node: str, expected: str) -> str:
        file = self._folder.scene_file(node)
        data = file.read_bytes()
        if digest(ours := data.decode(errors="replace")) == expected:
            return ours
        # After a power cut, some file systems leave a file of zeros.
        return decode(data, str(file)) if data.strip(b"\0") else ""

    def _commit(
        self, maker: Maker, label: str, values: Values, on_disk: Collection[tuple[str, str]] = ()
    ) -> None:
        texts = {key: text for (_, key), text in values.items() if isinstance(text, str)}
        following = (*requoted(self.state, texts), *followed(self.state, texts))
        values = {**{(record.table, record.id): record for record in following}, **values}
        revisions = [
            Revision(table, key, before, after)
            for (table, key), value in values.items()
            if (before := self._stored(table, key))
            != (after := value.stored() if isinstance(value, Record) else value)
        ]
        if not revisions:
            return
        with self._saving():
            version = self.journal.record(maker, label, revisions)
        values = {(r.collection, r.key): values[r.collection, r.key] for r in revisions}
        self.state = self.state.with_values(values, version)
        self._unwritten |= {key: value for key, value in values.items() if key not in on_disk}
        self._write_files(always_mark=True)

    def _stored(self, table: str, key: str) -> str | None:
        if table == TEXTS:
            return self.state.text(key)
        record: Record | None = self.state.tables[table].get(key)
        return record.stored() if record else None

    def _write_files(self, always_mark: bool = False) -> None:
        """Bring the files up to the journal. What fails here is tried again at the next change."""
        if not (self._unwritten or always_mark):
            return
        with self._saving():
            records = {}
            for (table, key), value in self._unwritten.items():
                if isinstance(value, str):
                    self._stamps[key] = self._folder.write_scene(key, value)
                else:
                    records[table, key] = value
            self._folder.write_records(records)
            self.journal.mark_applied()
        self._unwritten = {}

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError) as error:
            reason = getattr(error, "strerror", None) or error
            raise UserError(
                f"{self.path.name} could not be saved ({reason}); "
                "check that the disk has room and that the folder can be written to."
            ) from error
