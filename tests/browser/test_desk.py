from playwright.sync_api import expect

from ex3_models.host import Host
from ex3_studio.book import entities
from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from tests.browser.steps import append, choose, field, open_node, press, saved, tab
from tests.support import add_scene, type_in, wait_until


def test_a_blank_book_needs_no_model(page, studio, home):
    (home.models / "scripted.gguf").unlink()
    page.goto("/")
    press(page, "Start the book")
    press(page, "Add chapter")
    press(page, "Add scene")
    append(page, "It began in the rain.")
    saved(page)
    assert (home.books / "Untitled/scenes/n2.md").read_text() == "It began in the rain."
    press(page, "What could happen next?")
    expect(page.get_by_text("Recommended for this machine")).to_be_visible()


def test_a_model_of_ones_own_can_be_chosen(page, home, tmp_path):
    (tmp_path / "mine.gguf").touch()
    page.goto("/")
    page.get_by_role("tab", name="Models").click()
    for name, answer in (("nowhere", "no model called"), (tmp_path / "mine.gguf", "mine")):
        page.get_by_label("Another model").fill(str(name))
        press(page, "Use it")
        expect(page.locator(".models")).to_contain_text(answer)
    assert Host(home).chosen == str(tmp_path / "mine.gguf")


def test_the_page_says_when_text_goes_to_a_server(page, book, home, address):
    open_node(page)
    expect(page.get_by_text("Text is sent to")).to_have_count(0)
    home.settings.write_text(f'{{"model": "{address}/v1"}}')
    expect(page.get_by_text(f"Text is sent to {address.removeprefix('http://')}")).to_be_visible()


def test_the_scene_that_is_open_is_read_ahead(page, book, engine):
    open_node(page, add_scene(book, summary="Maren waits."))
    wait_until(lambda: engine.read_ahead)
    assert "Maren waits." in engine.read_ahead[0].messages[-1].text


def test_a_job_outlives_its_tab_and_stop_keeps_the_draft(page, book, engine):
    scene = add_scene(book, summary="Maren waits.")
    engine.gate.clear()
    open_node(page, scene)
    press(page, "Write this scene")
    expect(field(page, "Being written")).to_contain_text("She took")
    open_node(page, scene)
    expect(field(page, "Being written")).to_contain_text("She took")
    expect(page.locator(".job")).to_contain_text("of 600 words")
    press(page, "Stop")
    expect(page.get_by_text("draft, unfinished")).to_be_visible()
    expect(field(page, "Proposal")).to_contain_text("She took")


def test_typing_while_a_draft_streams_loses_neither(page, book, engine):
    scene = add_scene(book, "Mine.", "Maren waits.")
    engine.gate.clear()
    open_node(page, scene)
    press(page, "Write another take")
    expect(field(page, "Being written")).to_contain_text("She took")
    append(page, " Typed during")
    engine.gate.set()
    page.keyboard.type(" and after.", delay=20)
    press(page, "Add at the end")
    expect(page.locator(".proposal")).to_have_count(0)
    assert book.state.text(scene).startswith("Mine. Typed during and after.\n\nShe took")


def test_autopilot_from_the_page(page, book):
    open_node(page)
    page.get_by_label("Pace").select_option("autopilot")
    press(page, "Write the rest of the book")
    expect(page.get_by_text("All that is planned is written")).to_be_visible()
    expect(page.get_by_role("treeitem")).to_have_count(7)


def test_saved_is_not_claimed_until_it_is_true_and_a_reload_loses_nothing(page, book):
    scene = add_scene(book, "One.")
    open_node(page, scene)
    page.context.route("**/change/save", lambda route: route.abort())
    append(page, " Two.")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    expect(field(page, "Text")).to_have_text("One. Two.")
    page.context.unroute("**/change/save")
    saved(page)
    assert book.state.text(scene) == "One. Two."


def test_a_change_made_elsewhere_appears(page, book):
    scene = add_scene(book, "One.")
    open_node(page, scene)
    type_in(book, scene, "One. Two.")
    expect(field(page, "Text")).to_have_text("One. Two.")


def test_a_deleted_scene_can_be_brought_back(page, book):
    open_node(page, add_scene(book, "Keep me."))
    choose(page, "More", "Delete")
    expect(page.get_by_role("treeitem")).to_have_count(2)
    press(page, "Undo")
    expect(field(page, "Text")).to_have_text("Keep me.")


def test_a_book_that_is_open_elsewhere_says_so(page, home):
    NewBook().create(home.books / "Tides")
    with Book.open(home.books / "Tides"):
        page.goto("/desk?book=Tides")
        expect(page.get_by_role("alert")).to_contain_text("already open")
    expect(page.get_by_role("treeitem")).to_have_count(1)


def test_an_entity_is_edited_merged_and_deleted(page, book):
    for name in ("Zed", "Zedekiah"):
        entities.save_entity(book, None, name, "character")
    open_node(page)
    tab(page, "Cast")
    press(page, "Zed")
    page.get_by_label("Your notes").fill("One-eyed.")
    page.keyboard.press("Escape")
    expect(page.locator(".entity .notes")).to_have_text("One-eyed.")
    press(page, "Zed")
    page.get_by_label("The same as").select_option(label="Zedekiah")
    press(page, "Merge")
    expect(page.locator(".entity")).to_have_text(["ZedekiahcharacterAlso ZedOne-eyed."])
    press(page, "Zedekiah")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".entity")).to_have_count(0)
