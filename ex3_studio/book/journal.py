"""The book's history: every changeset, who made it, and every value it wrote. Append-only."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import Literal

from ex3_models.errors import UserError
from ex3_studio.book.records import TEXTS, digest
from ex3_studio.diff import Edit, trimmed

# A revision keeps `head` and `tail` characters of the one before, with `middle` between them,
# so a keystroke costs a few bytes. A `middle` of NULL says that the record was removed.
_SCHEMA = """
CREATE TABLE changesets (
    id INTEGER PRIMARY KEY, time REAL NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
    label TEXT NOT NULL, applied INTEGER NOT NULL DEFAULT 0);
CREATE TABLE revisions (
    collection TEXT NOT NULL, key TEXT NOT NULL, changeset INTEGER NOT NULL,
    head INTEGER NOT NULL, middle TEXT, tail INTEGER NOT NULL, digest TEXT NOT NULL,
    depth INTEGER NOT NULL, PRIMARY KEY (collection, key, changeset));
CREATE INDEX revisions_by_changeset ON revisions (changeset);
CREATE INDEX unapplied ON changesets (id) WHERE NOT applied;
"""
_MAX_DEPTH = 100  # Revisions between two that are stored whole.
_RECENT_TEXTS, _RESTED_TEXTS, _REST_SECONDS = 30, 150, 3
_LATEST = 2**62
_DAMAGE = ("SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR")  # The last: a table is missing.


@dataclass(frozen=True)
class Maker:
    kind: Literal["person", "model"]
    name: str = ""


AUTHOR = Maker("person")


@dataclass(frozen=True)
class Revision:
    collection: str
    key: str
    before: str | None
    after: str | None


@dataclass(frozen=True)
class Entry:
    """A changeset, as the history of one node lists it."""

    changeset: int
    time: float
    maker: Maker
    label: str
    removed: int = 0
    """How many characters of the node's text it took out."""


class Journal:
    """Not safe for threads: the book's lock covers it."""

    def __init__(self, path: Path | None, create: bool = False) -> None:
        """With no path, it is kept in memory."""
        mode = "rwc" if create else "rw"
        address = f"{path.absolute().as_uri()}?mode={mode}" if path else ":memory:"
        self._database = sqlite3.connect(address, uri=True, timeout=30, check_same_thread=False)
        self._database.execute("PRAGMA fullfsync = ON")  # macOS: past the drive's own cache.
        self._database.execute("PRAGMA synchronous = EXTRA")
        if create:
            self._database.executescript(_SCHEMA)

    @classmethod
    def is_sound(cls, path: Path) -> bool:
        """False if the file is missing, empty or damaged. One that is only out of reach raises."""
        if not path.exists():
            return False
        try:
            with closing(cls(path)) as journal:
                check = journal._database.execute("PRAGMA quick_check").fetchone()
                return bool(check == ("ok",) and journal.latest)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith(_DAMAGE):
                return False
            raise

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def held(self) -> Iterator[int]:
        """Gives the latest changeset. Whoever would record another waits for the block to end."""
        with self._database as database:
            database.execute("BEGIN")
            yield self.latest

    @property
    def latest(self) -> int:
        return int(self._database.execute("SELECT max(id) FROM changesets").fetchone()[0] or 0)

    @property
    def begun(self) -> float:
        """When the book was started, which tells it from another of the same name."""
        return self.entry(1).time

    def record(self, maker: Maker, label: str, revisions: Sequence[Revision]) -> int:
        with self._database as database:
            changeset = database.execute(
                "INSERT INTO changesets (time, kind, name, label) VALUES (?, ?, ?, ?)",
                (time.time(), maker.kind, maker.name, label),
            ).lastrowid
            rows = [(r.collection, r.key, changeset, *self._packed(r)) for r in revisions]
            database.executemany("INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
        return changeset or 0

    def mark_applied(self) -> None:
        """The files now hold all that the journal does."""
        with self._database as database:
            database.execute("UPDATE changesets SET applied = 1 WHERE NOT applied")

    def unapplied(self) -> list[Revision]:
        rows = self._database.execute("SELECT id FROM changesets WHERE NOT applied ORDER BY id")
        return [revision for (changeset,) in rows.fetchall() for revision in self.of(changeset)]

    def of(self, changeset: int) -> list[Revision]:
        rows = self._database.execute(
            "SELECT collection, key FROM revisions WHERE changeset = ? ORDER BY rowid", (changeset,)
        )
        return [
            Revision(table, key, *(self.value(table, key, at) for at in (changeset - 1, changeset)))
            for table, key in rows.fetchall()
        ]

    def digests(self, collection: str) -> dict[str, str]:
        """The digest of each key's last value; an empty one, if it was removed."""
        rows = self._database.execute(
            "SELECT key, digest, max(changeset) FROM revisions WHERE collection = ? GROUP BY key",
            (collection,),
        )
        return {key: found for key, found, _ in rows}

    def keys(self, collection: str) -> list[str]:
        """In the order in which they were made."""
        query = "SELECT key FROM revisions WHERE collection = ? GROUP BY key ORDER BY min(rowid)"
        return [key for (key,) in self._database.execute(query, (collection,))]

    def has_held(self, collection: str, key: str, value: str) -> bool:
        query = "SELECT 1 FROM revisions WHERE collection = ? AND key = ? AND digest = ?"
        return bool(self._database.execute(query, (collection, key, digest(value))).fetchone())

    def value(self, collection: str, key: str, at: int = _LATEST) -> str | None:
        """What the key held once changeset `at` was made."""
        rows = self._database.execute(
            "SELECT head, middle, tail, depth FROM revisions WHERE collection = ? AND key = ? "
            "AND changeset <= ? ORDER BY changeset DESC LIMIT ?",
            (collection, key, at, _MAX_DEPTH + 1),
        ).fetchall()
        if not rows or rows[0][1] is None:
            return None
        text = ""
        for head, middle, tail, _ in reversed(rows[: rows[0][3] + 1]):
            text = text[:head] + middle + text[len(text) - tail :]
        return text

    def entry(self, changeset: int) -> Entry:
        query = "SELECT time, kind, name, label FROM changesets WHERE id = ?"
        if not (row := self._database.execute(query, (changeset,)).fetchone()):
            raise UserError("The book's history has no such version.")
        return Entry(changeset, row[0], Maker(row[1], row[2]), row[3])

    def entries(self, node: str) -> list[Entry]:
        """The changesets that touched a node or its text, oldest first."""
        rows = self._database.execute(
            "SELECT id, time, kind, name, label, collection, head + tail, length(middle) "
            "FROM revisions JOIN changesets ON id = changeset "
            "WHERE collection IN ('nodes', 'texts') AND key = ? ORDER BY id, collection",
            (node,),
        )
        found, length = {}, 0
        for changeset, when, kind, name, label, collection, kept, added in rows:
            removed = 0
            if collection == TEXTS:
                removed, length = length - kept, kept + added
            found[changeset] = Entry(changeset, when, Maker(kind, name), label, removed)
        return list(found.values())

    def earlier_texts(self, node: str) -> list[str]:
        """Newest first: the last few, and then those that stood for a while."""
        entries = self.entries(node)[::-1]
        rested = (e for later, e in pairwise(entries) if later.time - e.time > _REST_SECONDS)
        chosen = dict.fromkeys((*entries[:_RECENT_TEXTS], *islice(rested, _RESTED_TEXTS)))
        return list(dict.fromkeys(self.value(TEXTS, node, e.changeset) or "" for e in chosen))

    def changed_since(self, changeset: int) -> list[tuple[str, str]]:
        query = "SELECT DISTINCT collection, key FROM revisions WHERE changeset > ?"
        return self._database.execute(query, (changeset,)).fetchall()

    def last_before(self, when: float) -> int:
        query = "SELECT id FROM changesets WHERE time < ? ORDER BY id DESC LIMIT 1"
        return int((self._database.execute(query, (when,)).fetchone() or [0])[0])

    def made_by_models(self, collection: str) -> list[str]:
        """The first value of each record that a model made."""
        rows = self._database.execute(
            "SELECT middle FROM (SELECT middle, min(changeset) AS first FROM revisions "
            "WHERE collection = ? GROUP BY key) JOIN changesets ON id = first "
            "WHERE kind = 'model' ORDER BY id",
            (collection,),
        )
        return [stored for (stored,) in rows]

    def copy_to(self, path: Path) -> None:
        with closing(sqlite3.connect(path)) as copy:
            self._database.backup(copy)

    def _packed(self, revision: Revision) -> tuple[int, str | None, int, str, int]:
        before, after = revision.before, revision.after
        if after is None:
            return 0, None, 0, "", 0
        last = self._database.execute(
            "SELECT digest, depth FROM revisions WHERE collection = ? AND key = ? "
            "ORDER BY changeset DESC LIMIT 1",
            (revision.collection, revision.key),
        ).fetchone()
        if before is None or not last or last[0] != digest(before) or last[1] >= _MAX_DEPTH:
            return 0, after, 0, digest(after), 0
        head, end, middle = trimmed(before, Edit(0, len(before), after))
        return head, middle, len(before) - end, digest(after), last[1] + 1
