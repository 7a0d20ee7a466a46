import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ex3_models.errors import UserError
from ex3_studio.book.backups import Backups
from ex3_studio.book.book import Book
from ex3_studio.book.folder import Folder
from ex3_studio.book.journal import AUTHOR, Journal, Revision
from ex3_studio.expand.start import NewBook
from tests.support import add_scene, type_in


def reopened(book):
    book.close()
    with Book.open(book.path) as again:
        return again.state


def test_a_scene_is_a_plain_file_and_is_there_after_reopening(book):
    scene = add_scene(book, "Zoë said 你好.\n")
    assert (book.path / "scenes" / f"{scene}.md").read_bytes() == "Zoë said 你好.\n".encode()
    assert reopened(book).text(scene) == "Zoë said 你好.\n"


def test_a_second_writer_is_refused_but_a_reader_is_not(book):
    scene = add_scene(book, "Mine.")
    with pytest.raises(UserError, match="already open"):
        Book.open(book.path)
    assert Book.read(book.path).text(scene) == "Mine."


def test_a_new_book_never_takes_the_place_of_another(book):
    with pytest.raises(UserError, match="already exists"):
        NewBook("Another").create(book.path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_made_outside_is_picked_up(book, encoding):
    scene = add_scene(book, "Before.")
    text = "“The café is closed,” she said.\n\nHe went home and didn’t come back."
    (book.path / "scenes" / f"{scene}.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    book.refresh()
    assert book.state.text(scene) == text == reopened(book).text(scene)


def test_a_lost_scene_file_comes_back_from_the_journal(book):
    scene = add_scene(book, "Not lost.")
    shutil.rmtree(book.path / "scenes")
    assert reopened(book).text(scene) == "Not lost."


@pytest.mark.parametrize("step", ["write_scene", "write_records"])
def test_a_change_cut_off_after_the_journal_is_rolled_forward(book, monkeypatch, step):
    scene = add_scene(book, "Old.")

    def fail(*_):
        raise OSError(28, "No space left on device")

    def rewrite():
        with book.change("Rewrite") as change:
            node = change.before.outline[scene]
            change.write(node, "New.")
            change.put(node.but(title="New"))

    with monkeypatch.context() as patched:
        patched.setattr(Folder, step, fail)
        with pytest.raises(UserError, match="No space left"):
            rewrite()
    state = reopened(book)
    assert (state.text(scene), state.outline[scene].title) == ("New.", "New")


@given(st.lists(st.none() | st.text("ab 潮\n", max_size=12), max_size=130))
def test_the_journal_gives_back_every_value_it_was_given(tmp_path_factory, values):
    journal = Journal(tmp_path_factory.mktemp("journal") / "history.sqlite", create=True)
    journal._database.execute("PRAGMA synchronous = OFF")
    pairs = zip([None, *values], values, strict=False)
    numbers = [journal.record(AUTHOR, "", [Revision("texts", "n", *pair)]) for pair in pairs]
    assert [journal.value("texts", "n", number) for number in numbers] == values
    journal.close()


def test_a_backup_opens_as_the_book_and_old_ones_are_thinned(book, home, tmp_path):
    scene, backups = add_scene(book), Backups(home.backups, book.path)
    for number in range(11):
        type_in(book, scene, f"Take {number}.")
        backups.take_if_due(book, interval=0)
        backups.take_if_due(book, interval=0)
    assert 8 <= len(backups.files()) <= 9  # One more if midnight fell among them.
    shutil.unpack_archive(backups.files()[0], tmp_path / "restored")
    assert Book.read(tmp_path / "restored").text(scene) == "Take 10."
