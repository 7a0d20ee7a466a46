"""An open book. Every change is one changeset: into the journal first, then into the files."""

import logging
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Self

from filelock import FileLock, Timeout

from ex3_models.errors import UserError
from ex3_studio.book import outside
from ex3_studio.book.anchors import requoted
from ex3_studio.book.change import Change
from ex3_studio.book.folder import Folder, Stamp, made_whole
from ex3_studio.book.journal import AUTHOR, Journal, Maker, Revision
from ex3_studio.book.marks import followed
from ex3_studio.book.records import FILES, RECORD_TYPES, TEXTS, Record, Snapshot, parsed
from ex3_studio.book.state import State, Values
from ex3_studio.book.stocktaking import take_stock


class Book:
    """Use `open`, `create` or `read`."""

    def __init__(self, path: Path, writable: bool, new: bool = False) -> None:
        self.path = path
        self.lock = RLock()
        """Hold it to keep the book still."""
        self.hand = AUTHOR
        """Whose changes these are, unless they say that they are a model's."""
        self.mended: tuple[str, ...] = ()
        """What was found amiss in the folder, and done about it, for the author to hear."""
        self.state = State({table: {} for table in (*RECORD_TYPES, TEXTS)})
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
                sound = new or Journal.is_sound(self._folder.journal)
                self.journal = Journal(self._folder.journal if sound else None, new or not sound)
                resources.callback(lambda: self.journal.close())
                if new:
                    for name in FILES:
                        self._folder.read_tables(name)
                else:
                    self._load()
            except Timeout as error:
                raise UserError(
                    f"{path.name} is already open in another studio or command; "
                    "close it there, and try again."
                ) from error
            except (OSError, sqlite3.DatabaseError) as error:
                raise self._out_of_reach("opened", error) from error
            self._resources = resources.pop_all()

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path.resolve(), writable=True)

    @classmethod
    def read(cls, path: Path) -> State:
        """The book as it stands, even while another process is writing it."""
        with cls(path.resolve(), writable=False) as book:
            return book.state

    @classmethod
    def create(cls, path: Path, fill: Callable[[Change], object]) -> None:
        """Make a book, whole or not at all. `fill` puts in the settings and the first nodes."""
        with made_whole(path.resolve()) as folder:
            folder.create()
            with cls(folder.path, True, new=True) as book, book.change("Start") as change:
                fill(change)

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
            self._catch_up()
            stamps = self._folder.stamps()
            edited = {
                file: self._folder.read_scene(file, self.state.prose(file).digest)
                for file, stamp in stamps.items()
                if stamp != self._stamps.get(file) and file in self.state.nodes
            }
            for file in (file for file, text in edited.items() if text is None):
                self._set_aside(self._folder.scene_file(file))
                self._unwritten[TEXTS, file] = self.state.text(file)
            # An editor that saves in place leaves its file empty for a moment.
            self._take_in({f: text for f, text in edited.items() if text}, stamps, self._stamps)
            self._write_files()

    def _catch_up(self) -> None:
        """A commit that was reported to have failed may have reached the journal all the same."""
        with self._saving():
            if (latest := self.journal.latest) > self.version:
                keys = self.journal.changed_since(self.version)
                values = {key: parsed(key[0], self.journal.value(*key)) for key in keys}
                self.state = self.state.with_values(values, latest)
                self._unwritten |= values
        self._write_files()

    def _take_in(
        self, edited: dict[str, str], stamps: dict[str, Stamp], known: dict[str, Stamp]
    ) -> None:
        """Scene files that have changed, then the files of no node that are not `known`."""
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
        strays = sorted(stamps.keys() - self.state.nodes.keys())
        self._stamps = {file: stamps[file] for file in stamps.keys() - strays} | merged
        for file in strays:
            if stamps[file] != known.get(file):
                self._take_in_stray(file)
            self._stamps.setdefault(file, stamps[file])

    def _take_in_stray(self, file: str) -> None:
        change, text = Change(self.state, self.version + 1), ""
        with suppress(OSError):  # It is not the book's own, and stays as it is.
            text = "" if file.startswith((".", "~")) else self._folder.read_scene(file) or ""
        if scene := outside.original_of(self.state, file):
            outside.take_in_copy(change, self.journal, scene, file, text)
            self._commit(outside.MAKER, "Take in a copy of the file", change.values)
        elif text.strip():
            scene = outside.attach(change, file, text)
            if self._writable:
                self._folder.scene_file(file).rename(self._folder.scene_file(scene))
            self._commit(outside.MAKER, "Attach the file", change.values)
            self._tell(f"{file}.md was in no chapter; it is now in “{outside.FOUND}”, at the end.")

    def _load(self) -> None:
        stock = take_stock(self._folder, self.journal)
        self.state, self._stamps, self._unwritten = stock.state, stock.stamps, stock.unwritten
        for file in stock.damaged:
            self._set_aside(file)
        records: dict[tuple[str, str], Record | None] = {**stock.edited_records}
        if not self.version:
            self._begin_history_again()
            # They are numbers of changesets that are gone.
            lost = {key: None for key in records if key[0] == Snapshot.table}
            records, self._unwritten = records | lost, self._unwritten | lost
        self._commit(outside.MAKER, "Edit the file", records, on_disk=stock.edited_records)
        self._take_in(stock.edited_texts, dict(self._stamps), known={})
        self._write_files(always_mark=bool(stock.damaged or self.journal.unapplied()))

    def _begin_history_again(self) -> None:
        if self._writable:
            for file in (Path(f"{self._folder.journal}-journal"), self._folder.journal):
                self._folder.set_aside(file)
            self.journal.close()
            self.journal = Journal(self._folder.journal, create=True)
        self._tell(
            f"{self._folder.journal.name} was missing or damaged, so history starts again from the "
            "book's files; earlier versions and snapshots are in its backups."
        )

    def _set_aside(self, file: Path) -> None:
        if self._writable:
            self._folder.set_aside(file)
        kept = " What was left of it is set aside in the book's folder." * self._writable
        self._tell(f"{file.name} was damaged or out of date, and is rebuilt from history.{kept}")

    def _tell(self, what: str) -> None:
        self.mended += (what,)
        logging.getLogger(__name__).warning("%s: %s", self.path.name, what)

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
            version = self.journal.record(maker, label, revisions) if self._writable else None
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
        if not (self._writable and (self._unwritten or always_mark)):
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
            raise self._out_of_reach("saved", error) from error

    def _out_of_reach(self, done: str, error: Exception) -> UserError:
        reason = getattr(error, "strerror", None) or error
        return UserError(
            f"{self.path.name} could not be {done} ({reason}); "
            "check that the disk has room and that the folder can be written to."
        )
