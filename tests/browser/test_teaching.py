"""The training tab, with the real 135M and the real trainer."""

import zipfile
from contextlib import closing

import pytest
from playwright.sync_api import expect

from ex3_models.host import Host
from tests.browser.steps import field, press, tab
from tests.support import add_scene, finish, trainers, wait_until
from tests.tiny import lamp_book

LONG = 180_000


@pytest.fixture
def host(home, small_model):
    with closing(Host(home)) as host:
        finish(host.choose(str(small_model)))
        yield host


def test_choose_books_train_stop_kill_resume_and_use(page, home, book, studio):
    lamp_book(home.books / "lamps", 2)
    add_scene(book, "The tide came in.")
    page.goto("/")
    tab(page, "Teach a style")
    page.get_by_role("checkbox", name="The Lamps").check()
    expect(page.get_by_role("radio", name="Quick about")).to_be_visible(timeout=LONG)
    expect(page.get_by_text("words to read")).to_be_visible()
    page.get_by_text("Advanced").click()
    page.get_by_role("spinbutton", name="Steps").fill("3")
    field(page, "Name of the style").fill("Lamp & 'light'")
    press(page, "Train")
    card = page.get_by_role("article", name="Lamp & 'light'")
    expect(card.get_by_role("img", name="Loss by step")).to_be_visible(timeout=LONG)
    press(page, "Stop")
    expect(card).to_contain_text("Unfinished")
    press(page, "Resume")
    wait_until(trainers)
    trainers()[0].kill()
    expect(page.get_by_role("alert").first).to_contain_text("esume")
    press(page, "Resume")
    page.reload()
    tab(page, "Teach a style")
    expect(card.get_by_role("region", name="The author's")).to_contain_text("orchard", timeout=LONG)
    expect(card).to_contain_text("smollm2-135m, on The Lamps. Held-out loss")
    before, after = (card.get_by_role("region", name=name) for name in ("Before", "After"))
    assert before.locator("p").inner_text() != after.locator("p").inner_text()

    page.get_by_role("checkbox", name="The Lamps").check()
    page.get_by_text("examples to learn from").click()
    page.get_by_role("row", name="the opening").get_by_role("button", name="Read").click()
    expect(page.get_by_role("dialog")).to_contain_text("carried lamp 1 into the cellar")
    press(page, "Close")
    with page.expect_download() as exported:
        press(page, "Export as JSONL")
    assert b"cellar" in zipfile.ZipFile(exported.value.path()).read("train.jsonl")

    card.get_by_role("button", name="Use").click()
    page.get_by_text("Length and voice").click()
    expect(page.get_by_role("combobox", name="Learnt style")).to_have_value("Lamp & 'light'")
    page.get_by_role("slider").fill("0.5")
    expect(page.get_by_text("Strength, 50%")).to_be_visible()
    settings = studio.desk("Tides").book.state.settings  # An idle book is closed meanwhile.
    assert (settings.adapter, settings.adapter_strength) == ("Lamp & 'light'", 0.5)
