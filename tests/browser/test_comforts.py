import pytest
from playwright.sync_api import expect

from benchmarks.chromium import launch_options
from tests.browser.steps import append, choose, field, open_node, press, saved, tab
from tests.support import add_scene


@pytest.fixture
def scene(page, book):
    scene = add_scene(book)
    open_node(page, scene)
    return scene


def test_typing_gets_curly_quotes_italics_spelling_and_a_daily_count(page, book, scene):
    append(page, "\"It's ")
    page.keyboard.press("ControlOrMeta+i")
    page.keyboard.type("mine")
    page.keyboard.press("ControlOrMeta+i")
    page.keyboard.type('," I said.')
    saved(page)
    assert book.state.text(scene) == "“It’s *mine*,” I said."
    expect(page.locator(".emphasis-1")).to_have_css("font-style", "italic")
    expect(field(page, "Text")).to_have_attribute("spellcheck", "true")
    expect(page.locator("#today")).to_have_text("+4 today")
    choose(page, "Book", "Type straight quotes")
    append(page, '"')
    expect(field(page, "Text")).to_contain_text('said."')


def test_chinese_is_composed_through_saves(page, book, scene):
    field(page, "Text").click()
    keyboard = page.context.new_cdp_session(page)
    for spelling, characters in (("chao shui", "潮水"), ("lai le", "来了")):
        for end in (2, 4, len(spelling)):
            keyboard.send(
                "Input.imeSetComposition",
                {"text": spelling[:end], "selectionStart": end, "selectionEnd": end},
            )
            saved(page)
        keyboard.send("Input.insertText", {"text": characters})
    expect(field(page, "Text")).to_have_text("潮水来了")
    saved(page)
    assert book.state.text(scene) == "潮水来了"


@pytest.mark.usefixtures("scene")
def test_dark_and_the_width_of_a_pane_are_remembered(page):
    press(page, "Light or dark")
    page.get_by_label("Width of the outline pane").hover()
    page.mouse.down()
    page.mouse.move(400, 300)
    page.mouse.up()
    page.get_by_label("Width of the outline pane").press("ArrowLeft")
    page.reload()
    expect(page.locator(".page")).to_have_css("background-color", "rgb(30, 31, 33)")
    expect(page.locator(".outline")).to_have_css("width", "376px")


@pytest.mark.usefixtures("scene")
def test_focus_mode_and_the_list_of_shortcuts(page):
    page.keyboard.press("ControlOrMeta+.")
    expect(page.get_by_role("tree")).to_be_hidden()
    expect(field(page, "Text")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("tree")).to_be_visible()
    page.keyboard.press("ControlOrMeta+/")
    expect(page.get_by_role("dialog")).to_contain_text("Continue from the caret")


@pytest.mark.usefixtures("scene")
@pytest.mark.parametrize("width", [768, 1024])
def test_nothing_overflows_at_a_tablets_width(page, width):
    page.set_viewport_size({"width": width, "height": 768})
    overflowing = (
        "(all) => all.filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.className)"
    )
    assert page.locator(".top, .pane, .job, .desk").evaluate_all(overflowing) == []
    assert field(page, "Text").bounding_box()["width"] > 340


@pytest.mark.usefixtures("scene")
def test_every_control_has_a_name_and_shows_the_focus(page):
    page.get_by_text("Length and voice").click()
    tools = page.context.new_cdp_session(page)
    for name in ("Cast", "Notes", "Ask"):
        tab(page, name)
        nodes = [n for n in tools.send("Accessibility.getFullAXTree")["nodes"] if not n["ignored"]]
        roles = {
            "button",
            "textbox",
            "searchbox",
            "combobox",
            "checkbox",
            "spinbutton",
            "link",
            "tab",
            "treeitem",
        }
        controls = [node for node in nodes if node["role"]["value"] in roles]
        assert len(controls) > 25
        assert [node for node in controls if not node["name"]["value"]] == []
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_css("outline-style", "solid")


def test_the_studio_can_be_installed_as_a_window(browser, address, tmp_path):
    # An incognito context, which is the usual kind in a test, can install nothing.
    chromium = browser.browser_type
    with chromium.launch_persistent_context(tmp_path / "profile", **launch_options()) as context:
        page = context.new_page()
        page.goto(address)
        tools = context.new_cdp_session(page)
        assert '"standalone"' in tools.send("Page.getAppManifest")["data"]
        assert tools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
