"""What the author sees, and can do, when a file or a process has come to grief."""

from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from ex3_models.host import Host
from ex3_studio.book.backups import Backups
from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from tests.browser.steps import append, choose, field, open_node, press, saved
from tests.support import PREMISE, add_scene, finish

LONG = 120_000


@pytest.fixture
def host(home, small_model):
    with closing(Host(home)) as host:
        finish(host.choose(str(small_model)))
        yield host


@pytest.fixture
def shelved(home):
    """A closed book with a backup. Its scene is n2."""
    NewBook(PREMISE, "Tides").create(path := home.books / "Tides")
    with Book.open(path) as book:
        add_scene(book, "The tide came in.")
        Backups(home.backups, path).take_if_due(book)
    return path


def test_the_author_is_told_of_a_rebuilt_file_and_restores_a_backup_beside_the_book(page, shelved):
    (shelved / "book.json").write_text("{")
    open_node(page, "n2")
    expect(page.get_by_role("alert")).to_contain_text("book.json was damaged")
    press(page, "OK")
    expect(page.get_by_role("alert")).to_have_count(0)
    append(page, " It went out.")
    saved(page)
    choose(page, "Book", "Backups")
    press(page, "Restore")
    page.wait_for_url("**/desk?book=*restored*")
    (copy,) = set(shelved.parent.iterdir()) - {shelved}
    assert Book.read(copy).text("n2") == "The tide came in."
    assert Book.read(shelved).text("n2") == "The tide came in. It went out."


def test_a_book_that_cannot_be_rebuilt_offers_its_backups(page, shelved):
    for name in ("book.json", "history.sqlite"):
        (shelved / name).write_text("junk")
    page.goto("/")
    press(page, "Restore a backup")
    press(page, "Restore")
    expect(page.locator("header.top")).to_contain_text("4 words")


def test_killing_the_model_leaves_the_page_working_with_a_retry(page, book, host):
    scene = add_scene(book, summary="Maren asks Tobias about the debt.")
    with book.change("Lengthen") as change:
        change.put(change.before.outline[scene].but(words=3000))
    open_node(page, scene)
    press(page, "Write this scene")
    expect(field(page, "Being written")).to_contain_text(" ", timeout=LONG)
    psutil.Process(host.engine().pid).kill()
    expect(page.get_by_role("alert")).to_contain_text("stopped unexpectedly")
    append(page, "Still here.")
    saved(page)
    press(page, "Try again")
    expect(field(page, "Being written")).to_contain_text(" ", timeout=LONG)
    press(page, "Stop")
    assert book.state.text(scene) == "Still here."
