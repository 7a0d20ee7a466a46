import re

import pytest
from playwright.sync_api import expect

from ex3_studio.book import editing
from ex3_studio.expand.pacing import advance
from ex3_studio.formats.export import exported
from ex3_studio.run import Run
from tests.browser.steps import (
    append,
    choose,
    field,
    open_node,
    press,
    retype,
    row,
    saved,
    select_words,
    selected_words,
    tab,
)
from tests.support import add_scene, finish, type_in


@pytest.fixture
def abc(book):
    """Scenes A and B in one chapter, and C in another."""
    made = {}
    for name in "ABC":
        if name == "C":
            editing.add(book, "book", "chapter")
        made[name] = add_scene(book, f"{name} one. {name} two.", f"About {name}.")
        type_in(book, made[name], name, "title")
    return made


@pytest.fixture
def written(book, engine):
    """Maren is in the first scene and the last."""
    finish(advance(Run(book, engine, 1), pace="outline"))
    type_in(book, book.state.outline.scenes[-1].id, "Maren Voss goes home.", "summary")
    finish(advance(Run(book, engine, 1)))
    return book.state.outline.scenes


def expect_order(page, *labels):
    expect(page.locator(".branch:not(.book) .label")).to_have_text(list(labels))


def test_the_tree_is_arranged_by_keyboard(page, book, abc):
    open_node(page, abc["A"])
    page.keyboard.press("F6")
    expect(row(page, "A")).to_be_focused()
    for key, order in [
        ("Alt+ArrowDown", ["Chapter 1", "B", "A", "Chapter 2", "C"]),
        ("Alt+ArrowDown", ["Chapter 1", "B", "Chapter 2", "A", "C"]),
        ("m", ["Chapter 1", "B", "Chapter 2", "A"]),
        ("n", ["Chapter 1", "B", "Chapter 2", "A", "Scene 2"]),
        ("s", ["Chapter 1", "B", "Chapter 2", "A", "Chapter 3", "Scene 1"]),
        ("Delete", ["Chapter 1", "B", "Chapter 2", "A"]),
    ]:
        expect(page.get_by_role("treeitem", selected=True)).to_be_focused()
        page.keyboard.press(key)
        expect_order(page, *order)
        page.wait_for_timeout(100)
    assert book.state.text(abc["A"]) == "A one. A two.\n\nC one. C two."
    page.keyboard.press("End")
    expect(field(page, "Title")).to_have_value("A")
    page.keyboard.press("F2")
    page.keyboard.type("Z")
    expect(row(page, "Z")).to_be_visible()
    row(page, "Z").press("l")
    expect(row(page, "Z")).to_contain_text("locked")
    expect(page.get_by_label("Text", exact=True)).to_have_attribute("contenteditable", "false")


def test_a_row_is_dragged_and_shows_its_words_against_its_target(page, book, abc):
    editing.set_options(book, abc["C"], {"words": 50})
    open_node(page)
    row(page, "C").drag_to(row(page, "A"), target_position={"x": 60, "y": 2})
    expect_order(page, "Chapter 1", "C", "A", "B", "Chapter 2")
    expect(row(page, "C").locator(".count")).to_have_text("4/50")
    expect(row(page, "C").locator(".dot")).to_have_attribute("title", "written")


def test_a_scene_is_split_at_the_caret(page, book, abc):
    open_node(page, abc["A"])
    select_words(page, len("A one."), 0)
    page.keyboard.press("ControlOrMeta+Shift+Enter")
    expect(field(page, "Text")).to_have_text("A two.")
    assert book.state.text(abc["A"]) == "A one."


def test_a_chapter_is_a_corkboard_and_one_text_and_both_can_be_typed_in(page, book, abc):
    open_node(page, book.state.outline[abc["A"]].parent)
    page.get_by_label("Summary of B").fill("Changed.")
    page.locator(".card header").nth(1).drag_to(
        page.locator(".card").first,
        source_position={"x": 150, "y": 30},
        target_position={"x": 5, "y": 9},
    )
    expect_order(page, "Chapter 1", "B", "A", "Chapter 2", "C")
    tab(page, "As one text")
    expect(page.locator(".running")).to_have_text(["B one. B two.", "A one. A two."])
    append(page, " A three.", "Text of A")
    saved(page)
    assert (book.state.outline[abc["B"]].summary, book.state.text(abc["A"])[-8:]) == (
        "Changed.",
        "A three.",
    )


def test_a_typo_mended_in_scene_one_marks_nothing_but_a_changed_fact_marks_who_relied_on_it(
    page, book, written
):
    first, state = written[0].id, book.state
    relied = {key.removeprefix("fact:") for scene in written[1:] for key in scene.sources}
    fact = next(fact for fact in state.facts.values() if fact.scene == first and fact.id in relied)
    reliants = [node for node in state.outline if f"fact:{fact.id}" in node.sources]
    others = [f for f in state.facts.values() if f.scene == first and f.quote == fact.quote]
    assert others == [fact]
    open_node(page, first)
    expect(page.get_by_text("on this")).to_be_visible()

    mended = fact.quote.replace("took", "toook")
    retype(page, "Text", state.text(first).replace(fact.quote, mended))
    saved(page)
    assert book.state.facts[fact.id].quote == mended
    page.reload()
    expect(field(page, "Text")).to_contain_text(mended)
    expect(page.locator(".branch .stale")).to_have_count(0)

    retype(page, "Text", state.text(first).replace(fact.quote, "Nobody came."))
    marked = page.locator(".branch:has(.stale) .label")
    expect(marked).to_have_text([node.title for node in reliants])
    marked.first.click()
    expect(page.get_by_label("May be out of date")).to_contain_text(fact.text)
    press(page, "Dismiss")
    expect(marked).to_have_count(len(reliants) - 1)
    assert all(book.state.text(scene.id) == state.text(scene.id) for scene in written[1:])


def test_a_changed_summary_marks_its_scene_which_can_be_refreshed(page, book, written):
    open_node(page, written[-1].id)
    append(page, " It snows.", "Summary")
    expect(page.get_by_label("May be out of date")).to_contain_text("Its own summary has changed")
    expect(page.locator(".branch .stale")).to_have_count(1)
    press(page, "Refresh")
    press(page, "Replace the text")
    expect(page.locator(".branch .stale")).to_have_count(0)


def test_prose_that_has_left_its_summary_can_update_it(page, book, written):
    open_node(page, written[-1].id)
    retype(page, "Text", "The sea kept them all.")
    press(page, "Summarise the text")
    press(page, "Accept")
    expect(field(page, "Summary")).to_have_value("The sea kept them all.")
    expect(page.locator(".branch .stale")).to_have_count(0)


def test_a_character_is_renamed_everywhere_as_one_step(page, book, written):
    before = exported(book.state, ".txt"), exported(book.state, ".txt", bible=True)
    open_node(page)
    press(page, "Maren Voss")
    press(page, "Rename through the book")
    page.get_by_label("New name").fill("Kira Holt")
    expect(page.locator(".hits ins", has_text="Kira Holt").first).to_be_visible()
    press(page, "Rename")
    expect(field(page, "Premise")).to_have_value(re.compile("Kira Holt keeps"))
    after = exported(book.state, ".txt"), exported(book.state, ".txt", bible=True)
    assert after == tuple(
        text.replace(b"Maren", b"Kira").replace(b"Voss", b"Holt") for text in before
    )
    expect(page.locator(".branch .stale")).to_have_count(0)
    press(page, "Undo")
    expect(field(page, "Premise")).to_have_value(re.compile("Maren Voss keeps"))
    assert (exported(book.state, ".txt"), exported(book.state, ".txt", bible=True)) == before


def test_find_leads_to_a_hit_and_replace_spares_what_is_unticked(page, book, abc):
    open_node(page)
    page.keyboard.press("ControlOrMeta+f")
    page.keyboard.type("TWO")
    expect(page.locator(".hits li")).to_have_count(3)
    page.locator(".hits button").last.click()
    expect(field(page, "Title")).to_have_value("C")
    selected_words(page, "two")
    page.keyboard.press("ControlOrMeta+f")
    page.get_by_label("Replace with").fill("2")
    page.get_by_label("Replace this one").nth(1).uncheck()
    press(page, "Replace all")
    expect(field(page, "Text")).to_have_text("C one. C 2.")
    assert [book.state.text(abc[name])[-4:] for name in "AB"] == ["A 2.", "two."]


def test_an_earlier_version_is_compared_and_restored(page, book):
    text = "This is a long sentence, and it is about to be deleted in a fit of doubt."
    open_node(page, add_scene(book, text))
    retype(page, "Text", "Short.")
    saved(page)
    tab(page, "History")
    page.locator(".side .listing button").nth(1).click()
    expect(page.get_by_role("dialog").locator("del")).to_have_text("Short")
    press(page, "Restore this version")
    expect(field(page, "Text")).to_have_text(text)


def test_a_snapshot_and_the_bin_bring_things_back(page, book, abc):
    open_node(page, abc["A"])
    choose(page, "Book", "Snapshots")
    page.keyboard.type("First draft")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("Go back to it")
    type_in(book, abc["A"], "Spoilt.")
    editing.delete(book, abc["B"])
    add_scene(book, "Written since.")
    press(page, "Go back to it")
    expect(field(page, "Text")).to_have_text("A one. A two.")
    expect_order(page, "Chapter 1", "A", "B", "Chapter 2", "C")
    choose(page, "Book", "The bin")
    expect(page.get_by_role("dialog")).to_contain_text("Written since.")
    press(page, "Restore")
    expect(field(page, "Text")).to_have_text("Written since.")


def test_the_models_words_are_told_from_the_authors(page, book, written):
    words = book.state.words(book.state.outline.root)
    open_node(page, written[0].id)
    append(page, " Three of mine.")
    saved(page)
    choose(page, "Book", "Who wrote what")
    expect(page.get_by_role("row", name="The whole book").get_by_role("cell")).to_have_text(
        ["3", str(words), "99%"]
    )
    page.get_by_label("Tint the model's words").check()
    page.keyboard.press("Escape")
    expect(page.locator(".by-model").first).to_be_visible()
    assert "mine" not in "".join(page.locator(".by-model").all_text_contents())


def test_notes_and_cut_scenes_reach_no_model_and_no_export(page, book, abc, engine):
    open_node(page, abc["B"])
    tab(page, "Notes")
    append(page, "SECRET", "Notes")
    choose(page, "More", "Cut from the story")
    expect(page.get_by_text("no model or export sees it")).to_be_visible()
    row(page, "C").click()
    press(page, "Write another take")
    expect(field(page, "Proposal")).to_be_visible()
    assert book.state.outline[abc["B"]].notes == "SECRET"
    seen = exported(book.state, ".txt").decode() + "".join(engine.prose_prompts)
    assert "A two." in engine.prose_prompts[0]
    assert not any(words in seen for words in ("SECRET", "B one", "About B"))
