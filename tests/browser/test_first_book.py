"""A newcomer's first scene, with the real 135M model."""

import pytest
from playwright.sync_api import expect

from ex3_models.host import Host
from tests.browser.steps import append, field, press, retype, saved
from tests.support import PREMISE

MARKUP = "<img src=x onerror=window.ran=1> ${window.ran=1} {{7*7}}"


@pytest.fixture
def host(home, small_model):
    home.models.mkdir(parents=True)
    (home.models / small_model.name).symlink_to(small_model)
    return Host(home)


def test_from_a_premise_to_an_export(page):
    page.set_default_timeout(120_000)  # For the model.
    page.goto("/")
    page.get_by_label("Premise").fill(PREMISE)
    page.get_by_label("Title", exact=True).fill(f"Tides {MARKUP}")
    page.get_by_label("Length in words").fill("600")
    page.get_by_text("Shape and voice").click()
    page.get_by_label("Chapters", exact=True).fill("1")
    page.get_by_label("Scenes in a chapter").fill("2")
    press(page, "Start the book")

    press(page, "Propose the story")
    press(page, "Accept")
    for kind in ("chapter", "scene"):
        expect(page.locator("#next")).to_contain_text("Plan")
        page.locator("#next").click()
        expect(page.get_by_text(f"The model proposes this {kind}")).to_be_visible(timeout=120_000)
        retype(page, "Title", f"{kind} {MARKUP}")
        retype(page, "Summary", "Maren Voss climbs the lighthouse.")
        press(page, "Approve")

    press(page, "Write this scene")
    expect(field(page, "Being written")).to_contain_text(" ")
    press(page, "Accept")
    expect(page.locator(".proposal")).to_have_count(0)
    append(page, f" Then Zed {MARKUP} came.")
    press(page, "+ person, place or thing")
    page.get_by_label("Name", exact=True).fill(f"Zed {MARKUP}")
    press(page, "Save")
    saved(page)

    page.reload()
    expect(field(page, "Text")).to_contain_text(f"Then Zed {MARKUP} came.")
    expect(field(page, "Summary")).to_have_value("Maren Voss climbs the lighthouse.")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text(f"scene {MARKUP}")
    for name in ("Maren Voss", f"Zed {MARKUP}"):
        expect(page.get_by_label("Entities").get_by_role("button", name=name)).to_be_visible()
    press(page, "Export")
    page.get_by_label("Format").select_option(".md")
    with page.expect_download() as download:
        press(page, "Save the file")
    text = download.value.path().read_text(encoding="utf-8")
    assert "Then Zed \\<img src=x onerror=window.ran=1> ${window.ran=1} {{7\\*7}} came." in text
    assert len(text.split()) > 250
    assert page.evaluate("window.ran") is None

    page.goto("/")
    expect(page.get_by_role("heading", name=f"Tides {MARKUP}")).to_be_visible()
    assert page.evaluate("window.ran") is None
