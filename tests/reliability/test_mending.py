import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ex3_models.errors import UserError
from ex3_studio.book import history
from ex3_studio.book.backups import Backups
from ex3_studio.book.book import Book
from ex3_studio.book.plot_parts import (
    AddBridge,
    AddLink,
    Bond,
    ReviseBond,
    ReviseCharacter,
    ReviseEvent,
)
from ex3_studio.book.records import FORMAT, RECORD_TYPES, Entity, Node, Proposal, Suggestion
from ex3_studio.formats.report import report
from tests.plots import link
from tests.support import add_scene, ex3, type_in

FIXTURES = Path(__file__).with_name("formats")


@pytest.fixture
def closed(book):
    """With a scene, n2, and a cast."""
    add_scene(book, "Maren waited.", "She waits.")
    with book.change("Cast") as change:
        change.put(*(Entity(id=f"e{n}", name=f"Name {n}", kind="thing") for n in range(12, 0, -1)))
    book.close()
    return book


def files_of(path):
    return {f: f.read_bytes() for f in path.rglob("*") if f.is_file() and f.name != ".lock"}


def edit_json(file, edit):
    data = json.loads(file.read_bytes())
    edit(data)
    file.write_text(json.dumps(data))


@pytest.mark.parametrize("name", ["book.json", "entities.json"])
@pytest.mark.parametrize(
    "content", [None, b"", b"{}", b'{"nodes": {"bo', b"[]", bytes(99), b"[" * 9999]
)
def test_a_damaged_file_is_set_aside_and_rebuilt_from_history(closed, name, content):
    file = closed.path / name
    file.unlink() if content is None else file.write_bytes(content)
    before = files_of(closed.path)
    assert report(Book.read(closed.path)) == report(closed.state)
    assert files_of(closed.path) == before
    for told in (True, False):
        with Book.open(closed.path) as book:
            assert (name in "".join(book.mended)) == told
            assert report(book.state) == report(closed.state)
    aside = [each.read_bytes() for each in closed.path.glob(f"{name}.damaged-*")]
    assert aside == [content] * (content is not None)


def test_an_old_copy_of_book_json_does_not_take_back_later_work(book):
    scene, old = add_scene(book, "One.", "Old."), (book.path / "book.json").read_bytes()
    type_in(book, scene, "New.", "summary")
    add_scene(book, "Two.")
    book.close()
    (book.path / "book.json").write_bytes(old)
    with Book.open(book.path) as again:
        assert again.mended
        assert report(again.state) == report(book.state)


def test_an_old_copy_of_the_history_does_not_either(book):
    scene, old = add_scene(book, "One.", "Old."), (book.path / "history.sqlite").read_bytes()
    type_in(book, scene, "New.", "summary")
    add_scene(book, "Two.")
    book.close()
    (book.path / "history.sqlite").write_bytes(old)
    with Book.open(book.path) as again:
        assert report(again.state) == report(book.state)


@pytest.mark.parametrize("kept", [None, 0, 10, 9000])
def test_a_damaged_history_starts_again_from_the_files(closed, kept):
    with Book.open(closed.path) as book:
        history.take_snapshot(book, "Gone with it")
        with book.change("Offer") as change:
            change.put(Proposal(id="p1-3", node="n2", kind="draft", text="First."))
    file = closed.path / "history.sqlite"
    file.unlink() if kept is None else file.write_bytes(file.read_bytes()[:kept])
    assert report(Book.read(closed.path)) == report(book.state)
    with Book.open(closed.path) as again:
        assert "history starts again" in again.mended[0]
        assert (report(again.state), again.state.snapshots) == (report(book.state), {})
        with again.change("Offer") as change:
            assert (change.number, change.new_id(Proposal)) == (3, "p2-3")
    (closed.path / "book.json").unlink()
    assert report(Book.read(closed.path)) == report(book.state)


def test_with_the_history_gone_too_nothing_is_touched_and_a_backup_is_restored(closed, home):
    with Book.open(closed.path) as book:
        Backups(home.backups, book.path).take_if_due(book)
    for name in ("book.json", "history.sqlite"):
        (closed.path / name).write_bytes(b"junk")
    before = files_of(closed.path)
    with pytest.raises(UserError, match="restore a backup"):
        Book.open(closed.path)
    assert files_of(closed.path) == before
    backup = ex3("backups", closed.path).stdout.strip()
    assert "already exists" in ex3("restore", backup, closed.path).stderr
    assert ex3("restore", backup, home.books / "Again").returncode == 0
    assert report(Book.read(home.books / "Again")) == report(closed.state)


@pytest.mark.parametrize("while_open", [True, False])
def test_a_scene_file_that_is_not_text_is_set_aside(book, while_open):
    file, noise = book.path / "scenes" / f"{add_scene(book, 'Kept.')}.md", bytes(range(256)) * 9
    file.write_bytes(noise)
    if while_open:
        book.refresh()
    book.close()
    Book.open(book.path).close()
    assert file.read_text() == "Kept."
    assert [each.read_bytes() for each in file.parent.glob("*.damaged-*")] == [noise]


@pytest.mark.parametrize("while_open", [True, False])
def test_a_scene_file_with_no_node_is_attached_once(book, while_open):
    add_scene(book, "Mine.")
    for name, text in {"n3": "Next id.", "Lost scène": "Any name.", ".hidden": "No."}.items():
        (book.path / "scenes" / f"{name}.md").write_text(text)
    read = Book.read(book.path)
    if while_open:
        book.refresh()
        assert "Lost scène.md was in no chapter" in book.mended[0]
    book.close()
    for _ in range(2):
        with Book.open(book.path) as again:
            add_scene(again)
    for state in (read, again.state):
        texts = [state.text(scene.id) for scene in state.outline.scenes]
        assert list(filter(None, texts)) == ["Mine.", "Any name.", "Next id."]


@pytest.mark.parametrize("spoilt", ["", "entities.json", "history.sqlite"])
def test_a_newer_format_is_refused_untouched(closed, spoilt):
    edit_json(closed.path / "book.json", lambda d: d["settings"]["book"].update(format=FORMAT + 1))
    if spoilt:
        (closed.path / spoilt).write_text("As this version cannot read it.")
    before = files_of(closed.path)
    with pytest.raises(UserError, match="newer Ex3 Studio"):
        Book.open(closed.path)
    assert files_of(closed.path) == before


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_book_of_every_format_opens_whole(tmp_path, version):
    shutil.copytree(FIXTURES / str(version), tmp_path / "book")
    stored = {}
    for name in ("book.json", "entities.json"):
        stored |= json.loads((tmp_path / "book" / name).read_bytes())
    assert version < FORMAT or stored.keys() == RECORD_TYPES.keys()
    texts = {file.stem: file.read_text("utf-8") for file in tmp_path.glob("book/scenes/*.md")}
    for rebuilt in (False, True):
        with Book.open(tmp_path / "book") as book:
            assert bool(book.mended) == rebuilt
            for table, records in stored.items():
                found = book.state.tables[table].items()
                assert records == {key: {"id": key} | json.loads(r.stored()) for key, r in found}
            assert {node: book.state.text(node) for node in texts} == texts
            assert len(list(history.versions(book, book.state.outline.scenes[0].id))) > 1
        for name in ("book.json", "entities.json"):
            (tmp_path / "book" / name).unlink()


@pytest.mark.parametrize("name", ["book.json", "entities.json", "history.sqlite", "scenes"])
def test_somebody_elses_book_cannot_link_out_of_its_folder(closed, tmp_path, name):
    (closed.path / name).rename(tmp_path / name)
    (closed.path / name).symlink_to(tmp_path / name)
    with pytest.raises(UserError, match="is a link"):
        Book.open(closed.path)


def test_nor_can_a_scene_of_it(closed, tmp_path):
    (secret := tmp_path / "secret.md").write_text("Private.")
    (closed.path / "scenes" / "n2.md").unlink()
    for name in ("n2.md", "other.md"):
        (closed.path / "scenes" / name).symlink_to(secret)
    with Book.open(closed.path) as book:
        assert "Private." not in json.dumps(report(book.state))
        type_in(book, "n2", "Changed.")
    assert secret.read_text() == "Private."


def test_nor_can_its_history_name_a_file_outside(closed):
    with closing(sqlite3.connect(closed.path / "history.sqlite")) as journal, journal:
        journal.execute("UPDATE revisions SET key = '../../outside' WHERE key = 'n2'")
        journal.execute("UPDATE changesets SET applied = 0")
    with pytest.raises(UserError, match=r"history\.sqlite is missing or damaged"):
        Book.open(closed.path)
    assert not (closed.path.parent / "outside.md").exists()


def test_nor_can_it_be_deeper_than_the_limit(closed):
    parts = (
        Node(id=f"d{n}", kind="part", parent=f"d{n - 1}" if n else "book") for n in range(5000)
    )
    deep = {part.id: json.loads(part.stored()) for part in parts}
    edit_json(closed.path / "book.json", lambda data: data["nodes"].update(deep))
    with pytest.raises(UserError, match="more than 12 levels"):
        Book.open(closed.path)


@pytest.mark.parametrize(
    "edit",
    [
        AddBridge(event="v2", who="e1", how="She lies.", why="To be safe."),
        AddLink(link=link("a~b")),
        ReviseBond(bond=Bond(one="e1", other="e2", kind="conflict", since="v1")),
        ReviseCharacter(entity="e1", goal="To leave."),
        ReviseEvent(event="v1", text="She leaves."),
    ],
    ids=lambda edit: edit.does,
)
def test_a_critics_edit_is_read_back_with_or_without_its_kind(edit):
    made = Suggestion(id="s1", edit=edit, critics=["plot"], message="", fault="")
    stored = json.loads(made.stored())
    assert Suggestion.model_validate(stored) == made
    del stored["edit"]["does"]
    assert Suggestion.model_validate(stored) == made
