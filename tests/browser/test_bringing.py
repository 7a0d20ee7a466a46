import json
import re

import pytest
from playwright.sync_api import expect

from ex3_studio.book.book import Book
from ex3_studio.extract.arrival import Arrival
from tests.browser.steps import field, open_node, press
from tests.manuscripts import PARAGRAPHS, chapters_of, manuscript


def drop(page, file):
    page.goto("/")
    page.get_by_role("tab", name="Bring a manuscript").click()
    page.locator("input[type=file]").set_input_files(file)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "Tides.txt"
    path.write_text(manuscript("Chapter 1", "Chapter 2", "Chapter 3"), encoding="utf-8")
    return path


def test_a_manuscript_is_previewed_mended_read_continued_and_exported(page, file, imported):
    drop(page, file)
    rows = page.locator(".preview li")
    rows.nth(2).get_by_role("button", name="Merge up").click()
    expect(rows).to_have_count(2)
    rows.nth(0).get_by_role("button", name="Split").click()
    page.get_by_role("dialog").get_by_role("button", name="She did not answer").click()
    expect(rows.nth(1)).to_contain_text("She did not answer")
    press(page, "Import 3 chapters")

    expect(page.get_by_role("treeitem")).to_have_count(7)
    expect(field(page, "Summary")).to_have_value(re.compile("took the"))
    page.get_by_label("Chapters to come").fill("2")
    page.get_by_label("Direction").fill("Tobias confesses.")
    press(page, "Continue this book")
    expect(page.get_by_text("The model proposes this chapter")).to_be_visible()
    expect(page.get_by_role("treeitem")).to_have_count(9)

    press(page, "Export")
    page.get_by_label("Chapters", exact=True).fill("1")
    with page.expect_download() as download:
        press(page, "Save the file")
    assert download.value.suggested_filename == "Tides.docx"
    back = imported(download.value.path().read_bytes(), ".docx")
    assert chapters_of(back) == [("Chapter 1", ["\n\n".join(PARAGRAPHS[:2])])]


def test_a_bad_file_is_named_as_text(page, tmp_path):
    (tmp_path / "a&amp;b.docx").write_text("Not Word.")
    drop(page, tmp_path / "a&amp;b.docx")
    expect(page.get_by_text("is not a .docx file")).to_be_visible()


def test_books_are_queued_from_the_library(page, file, home):
    for name in ("One", "Two"):
        Arrival.of(file).create(home.books / name)
    page.goto("/")
    boxes = page.get_by_label("Queue it for the model to read")
    expect(boxes).to_have_count(2)
    for name in ("One", "Two"):
        page.locator(f".spine:has(a[href$={name}]) input").click()
    expect(boxes).to_have_count(0)
    assert all(Book.read(home.books / name).outline.chapters[0].summary for name in ("One", "Two"))


def test_a_lorebook_is_added_from_the_cast_pane(page, file, home, tmp_path):
    Arrival.of(file).create(home.books / "Tides")
    (tmp_path / "lore.json").write_text(
        json.dumps({"entries": [{"keys": ["Zed"], "content": "Tall."}]})
    )
    open_node(page)
    page.locator("input[type=file]").set_input_files(tmp_path / "lore.json")
    page.get_by_role("tab", name="Cast").click()
    expect(page.get_by_label("Entities")).to_contain_text("Tall.")
