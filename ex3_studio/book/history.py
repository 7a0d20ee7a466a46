"""The book's past: a node's earlier versions, snapshots of the whole, and undoing a change."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import Any

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.journal import Entry, Revision
from ex3_studio.book.records import RECORD_TYPES, TEXTS, Node, Plot, Snapshot, parsed
from ex3_studio.book.state import State
from ex3_studio.diff import merge

_SITTING_SECONDS = 300
_BIG_DELETION = 40
_VERSIONS_LISTED = 200
_TIMELESS = ("snapshots", "threads", "amendments", "copies")
_DERIVED = ("readings", "abstracts")


@dataclass(frozen=True)
class Version:
    entry: Entry
    title: str
    summary: str
    text: str


def version_of(book: Book, node: str, entry: Entry) -> Version:
    with book.lock:
        record = json.loads(book.journal.value(Node.table, node, entry.changeset) or "{}")
        text = book.journal.value(TEXTS, node, entry.changeset) or ""
    return Version(entry, record.get("title", ""), record.get("summary", ""), text)


def versions(book: Book, node: str) -> Iterator[Version]:
    """Newest first. Of a spell of typing, its end, and how it stood before each big deletion."""
    with book.lock:
        entries = book.journal.entries(node)
    kept = [
        entry
        for entry, later in pairwise(entries)
        if (entry.label, entry.maker) != (later.label, later.maker)
        or entry.label != "Type"
        or entry.time // _SITTING_SECONDS != later.time // _SITTING_SECONDS
        or later.removed > _BIG_DELETION
    ] + entries[-1:]
    found = [version_of(book, node, entry) for entry in kept[-_VERSIONS_LISTED:]]
    said = [None, *((version.title, version.summary, version.text) for version in found)]
    changed = (v for v, (was, now) in zip(found, pairwise(said), strict=True) if was != now)
    return reversed(list(changed))


def restore_version(book: Book, node_id: str, changeset: int) -> None:
    with book.change("Restore a version") as change:
        node = change.before.outline[node_id]
        version = version_of(book, node_id, book.journal.entry(changeset))
        change.put(node.but(title=version.title, summary=version.summary))
        if node.is_leaf:
            change.write(node, version.text)


def state_at(book: Book, changeset: int) -> State:
    with book.lock:
        journal = book.journal
        keys = journal.changed_since(changeset)
        return book.state.with_values(
            {key: parsed(key[0], journal.value(*key, at=changeset)) for key in keys}, changeset
        )


def words_this_morning(book: Book) -> int:
    """The book's length when the day began. What it was made with was not written today."""
    midnight = datetime.now().replace(hour=0, minute=0, second=0, microsecond=0).timestamp()
    with book.lock:
        state = state_at(book, max(book.journal.last_before(midnight), 1))
    return state.words(state.outline.root)


def take_snapshot(book: Book, name: str) -> None:
    if not name.strip():
        raise UserError("A snapshot needs a name.")
    with book.change("Take a snapshot") as change:
        add_snapshot(change, name.strip())


def add_snapshot(change: Change, name: str) -> None:
    key = change.new_id(Snapshot)
    change.put(Snapshot(id=key, name=name, changeset=change.number - 1, time=time.time()))


def restore_snapshot(book: Book, snapshot_id: str) -> None:
    """Go back to a snapshot, having taken another of the book as it now is."""
    with book.change("Restore a snapshot") as change:
        snapshot = change.before.snapshots.get(snapshot_id)
        if not snapshot:
            raise UserError("There is no such snapshot.")
        add_snapshot(change, f"Before going back to “{snapshot.name}”")
        for table, key in book.journal.changed_since(snapshot.changeset):
            # A scene that is newer than the snapshot goes into the bin with its words.
            newer = table == TEXTS and not book.journal.value(Node.table, key, snapshot.changeset)
            if table not in _TIMELESS and not newer:
                _set(change, table, key, book.journal.value(table, key, snapshot.changeset))


def undo(book: Book, changeset: int) -> None:
    """Take back one change, and keep all that has been done since."""
    with book.change("Undo") as change:
        for revision in book.journal.of(changeset):
            now = book.journal.value(revision.collection, revision.key)
            if now == revision.after:
                _set(change, revision.collection, revision.key, revision.before)
            elif revision.collection == Plot.table:  # Half of one graph and half of another.
                raise UserError("The plot has been edited since, so that cannot be undone.")
            elif revision.collection not in _DERIVED and now is not None:
                _set(change, revision.collection, revision.key, _taken_out(revision, now))


def _taken_out(revision: Revision, now: str) -> str:
    def back(after: Any, before: Any, current: Any) -> Any:
        if current == after or after == before:
            return before if current == after else current
        texts = all(isinstance(value, str) for value in (after, before, current))
        if texts and (merged := merge(after, before, current)) is None:
            raise UserError("Some of the same words have been edited since; use History instead.")
        return merged if texts else current

    if revision.collection == TEXTS:
        return str(back(revision.after or "", revision.before or "", now))
    if not (revision.before and revision.after):
        return now
    after, before, current = (json.loads(v) for v in (revision.after, revision.before, now))
    fields = {k: back(after.get(k), before.get(k), current.get(k)) for k in {*before, *current}}
    return json.dumps({key: value for key, value in fields.items() if value is not None})


def _set(change: Change, table: str, key: str, stored: str | None) -> None:
    old = change.before.tables[table].get(key)
    if table == TEXTS:
        node = change.before.nodes[key]
        change.write(node.but(kind="scene"), stored or "")
    elif stored is not None:
        change.put(RECORD_TYPES[table].model_validate_json(stored))
    elif old and "deleted" in type(old).model_fields:  # A node or an entity is never removed.
        change.put(old.but(deleted=True))
    elif old:
        change.remove(old)
