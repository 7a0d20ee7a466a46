"""Compares a book's files with its journal, and changes neither.

A file that lacks what the journal has is behind, or damaged. One that holds what the journal never
has was edited outside the studio.
"""

from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from ex3_models.errors import UserError
from ex3_studio.book.folder import Folder, Stamp, require_known_format
from ex3_studio.book.journal import Journal
from ex3_studio.book.outline import MAX_DEPTH
from ex3_studio.book.records import FILES, ROOT, TEXTS, Node, Record, Settings, digest, parsed
from ex3_studio.book.state import State

Key = tuple[str, str]


@dataclass
class Stock:
    state: State
    """As the journal has it."""
    stamps: dict[str, Stamp]
    unwritten: dict[Key, Record | str | None] = field(default_factory=dict)
    """What the files lack."""
    edited_records: dict[Key, Record] = field(default_factory=dict)
    edited_texts: dict[str, str] = field(default_factory=dict)
    damaged: list[Path] = field(default_factory=list)


def take_stock(folder: Folder, journal: Journal) -> Stock:
    with journal.held() as version:
        stock = Stock(State({TEXTS: {}}, version), folder.stamps())
        unapplied = journal.unapplied()
        for name in FILES:
            _compare_records(
                stock, folder, journal, name, {(r.collection, r.key) for r in unapplied}
            )
        whole = stock.state.with_values(stock.edited_records)
        _require_a_book(whole, folder)
        overtaken = {(r.key, digest(r.before or "")) for r in unapplied if r.collection == TEXTS}
        _compare_texts(stock, folder, journal, whole, overtaken)
    return stock


def _compare_records(
    stock: Stock, folder: Folder, journal: Journal, name: str, unapplied: set[Key]
) -> None:
    stored = folder.read_tables(name)
    if stored is None and not journal.latest:
        raise folder.damaged(name)
    tables = {kind.table: (stored or {}).get(kind.table, {}) for kind in FILES[name]}
    values: dict[Key, Record | None] = {}
    behind: dict[Key, Record | None] = {}
    for table, records in tables.items():
        digests = journal.digests(table)
        lacking = {key for key, last in digests.items() if last and key not in records}
        in_order = filter(lacking.__contains__, journal.keys(table) if lacking else ())
        differing = (k for k, r in records.items() if digest(r.stored()) != digests.get(k))
        for key in (*differing, *in_order):
            values[table, key] = saved = _saved(folder, journal, table, key)
            if (found := records.get(key)) == saved:
                continue
            if found and not journal.has_held(table, key, found.stored()):
                stock.edited_records[table, key] = found
            else:
                behind[table, key] = saved
    if stored is None or behind.keys() - unapplied:
        stock.damaged.append(folder.path / name)
    stock.unwritten |= behind
    stock.state = State({**stock.state.tables, **tables}, stock.state.version).with_values(values)


def _saved(folder: Folder, journal: Journal, table: str, key: str) -> Record | None:
    try:
        record = parsed(table, journal.value(table, key))
    except ValidationError as error:
        raise folder.damaged(folder.journal.name) from error
    if not isinstance(record, Record):
        return None
    if record.id != key:  # Only the id has been checked, and the key will name a file.
        raise folder.damaged(folder.journal.name)
    return record


def _require_a_book(state: State, folder: Folder) -> None:
    if any(ROOT not in state.tables[kind.table] for kind in (Settings, Node)):
        raise folder.damaged("book.json")
    require_known_format(state.settings.format, folder.path)
    depths: dict[str | None, int] = {}
    for node in state.outline:
        depths[node.id] = depths.get(node.parent, 0) + 1
    if max(depths.values()) > MAX_DEPTH:
        raise UserError(
            f"{folder.path.name} is more than {MAX_DEPTH} levels deep; restore a backup."
        )


def _compare_texts(
    stock: Stock, folder: Folder, journal: Journal, whole: State, overtaken: set[Key]
) -> None:
    """`overtaken`: what files held before a changeset that may not have reached them."""
    journalled = journal.digests(TEXTS)
    texts: dict[Key, str] = {}
    for node in whole.nodes:
        expected = journalled.get(node, digest(""))
        text = folder.read_scene(node, expected) if node in stock.stamps else ""
        if text is None:
            stock.damaged.append(folder.scene_file(node))
        if text is None or digest(text) != expected:
            saved = journal.value(TEXTS, node) or ""
            if text and (node, digest(text)) not in overtaken:
                stock.edited_texts[node] = text
            else:  # The file is lost, blank or behind.
                stock.unwritten[TEXTS, node] = saved
            text = saved
        if text:
            texts[TEXTS, node] = text
    stock.state = stock.state.with_values(texts)
