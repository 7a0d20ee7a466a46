"""Does an operation with a fault at each of its disk calls in turn, and reopens the book.

Run as `crashing OPERATION FOLDER STRIDE`, with faults.c preloaded. Prints a count of the outcomes.
"""

import ctypes
import json
import logging
import os
import shutil
import signal
import sys
import traceback
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from ex3_models.errors import UserError
from ex3_studio.book import arranging, editing, history, proposals, replacing
from ex3_studio.book.backups import Backups, restore_backup
from ex3_studio.book.book import Book
from ex3_studio.book.folder import Folder
from ex3_studio.book.records import Entity, Fact, Proposal
from ex3_studio.extract.arrival import Arrival
from tests.manuscripts import PROSE, manuscript
from tests.support import type_in

MODES = {"killed": 1, "failed once": 2, "disk full": 3, "read-only": 4}
ACKNOWLEDGED, REFUSED, FAULT = 0, 3, 4
LATER = "Typed once the disk was well again."
# The chapters are n1, n3 and n5, and their scenes n2, n4 and n6.
CHANGES = {
    "save": lambda book: type_in(book, "n2", "All new."),
    "accept": lambda book: proposals.accept(book, "p1"),
    "move": lambda book: arranging.move(book, "n6", "n2", "before"),
    "split": lambda book: arranging.split(book, "n2", PROSE.index("“")),
    "delete": lambda book: editing.delete(book, "n3"),
    "rename": lambda book: replacing.replace(book, replacing.Query("", "Ada Lind", entity="e1")),
    "restore a snapshot": lambda book: history.restore_snapshot(
        book, next(iter(book.state.snapshots))
    ),
}
OPERATIONS = [*CHANGES, "import", "restore a backup", "rebuild"]


def prepare(folder):
    (folder / "text.txt").write_text(manuscript("Chapter 1", "Chapter 2", "Chapter 3"))
    Arrival.of(folder / "text.txt").create(folder / "first")
    with Book.open(folder / "first") as book:
        history.take_snapshot(book, "Start")
        with book.change("Cast") as change:
            change.put(
                Entity(id="e1", name="Maren Voss", kind="character"),
                Fact(
                    id="f1",
                    entity="e1",
                    text="Maren Voss is early.",
                    scene="n2",
                    quote="Maren Voss",
                ),
                Proposal(id="p1", node="n4", kind="draft", text="A draft.", model="scripted"),
            )
        type_in(book, "n4", f"{PROSE} An acknowledged save.")
        (backups := Backups(folder / "backups", book.path)).take_if_due(book)
    return backups.files()[0]


def contents(path):
    """None where there is no book. Opening it must find nothing to mend."""
    if not Folder(path).holds_a_book():
        return None
    with Book.open(path) as book:
        assert not book.mended, book.mended
        state = book.state
    files = {file.stem: file.read_text() for file in (path / "scenes").glob("*.md")}
    assert all(files.get(node, "") == state.text(node) for node in state.nodes)
    records = {
        (table, key): record.model_dump(exclude={"time"})
        for table, kept in state.tables.items()
        for key, record in kept.items()
        if table != "texts"
    }
    return records, {node: state.text(node) for node in state.nodes}


def attempt(operation, folder, backup, mode, at):
    """In a child process, which lives on after a fault and saves once more."""
    path, arm = folder / "book", ctypes.CDLL(None).arm
    with ExitStack() as stack:
        book = stack.enter_context(Book.open(path)) if operation in CHANGES else None
        arrival = Arrival.of(folder / "text.txt") if operation == "import" else None
        arm(mode, at)
        try:
            if book:
                CHANGES[operation](book)
            elif arrival:
                arrival.create(path)
            elif operation == "rebuild":
                Book.open(path).close()
            else:
                restore_backup(backup, path)
            outcome = ACKNOWLEDGED
        except UserError, OSError:
            outcome = REFUSED
        finally:
            calls = arm(0, 0)
        (folder / "calls").write_text(str(calls))
        if book:
            type_in(book, "book", LATER, "notes")
    return outcome


def tried(operation, folder, backup, mode, at):
    """Gives how the attempt ended, and what the book then holds."""
    shutil.rmtree(path := folder / "book", ignore_errors=True)
    if operation not in ("import", "restore a backup"):
        shutil.copytree(folder / "first", path)
    if operation == "rebuild":
        (path / "book.json").write_text('{"nodes": {"n')
    if not (child := os.fork()):
        try:
            os._exit(attempt(operation, folder, backup, mode, at))
        except BaseException:
            traceback.print_exc()
            os._exit(FAULT)
    outcome = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if operation == "rebuild":
        Book.open(path).close()
    found = contents(path)
    if operation in CHANGES and outcome != -signal.SIGKILL:
        assert found[0]["nodes", "book"]["notes"] == LATER
        found[0]["nodes", "book"]["notes"] = ""
    return outcome, found


def main(operation, folder, stride):
    logging.disable()
    backup, counts = prepare(folder), Counter()
    old = None if operation in ("import", "restore a backup") else contents(folder / "first")
    outcome, new = tried(operation, folder, backup, MODES["killed"], 10**9)
    assert outcome == ACKNOWLEDGED
    assert (new == old) == (operation == "rebuild")
    calls = int((folder / "calls").read_text())
    for name, mode in MODES.items():
        for at in range(1 + mode % stride, calls + 1, stride):
            outcome, found = tried(operation, folder, backup, mode, at)
            expected = [-signal.SIGKILL] if name == "killed" else [ACKNOWLEDGED, REFUSED]
            assert outcome in expected, (name, at, outcome)
            assert found == new or (found == old and outcome != ACKNOWLEDGED), (name, at)
            counts["new" if found == new else "old"] += 1
    print(json.dumps({"calls": calls, **counts}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
