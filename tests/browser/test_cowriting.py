import pytest
from playwright.sync_api import expect

from ex3_studio.book import editing, entities
from ex3_studio.extract.outlining import extract
from ex3_studio.extract.reading import seed_cast
from ex3_studio.run import Run
from tests.browser.steps import (
    append,
    choose,
    field,
    open_node,
    press,
    select_words,
    selected_words,
    tab,
)
from tests.scripted import prompt_of
from tests.support import add_scene, finish

TEXT = "🌊 It rose. The tide came in. Maren ran."


@pytest.fixture
def scenes(book, engine):
    """Three chapters of one scene, read for their facts."""
    texts = [
        "At dawn Maren found a brass key.",
        "Maren ate. At noon Maren sold the boat.",
        "Maren lay down. Then Maren slept.",
    ]
    made = []
    for text in texts:
        editing.add(book, "book", "chapter")
        made.append(add_scene(book, text, "Maren and the key."))
    finish(seed_cast(Run(book, engine, 1)))
    finish(extract(Run(book, engine, 1)))
    return made


def test_continue_puts_one_of_three_takes_at_the_caret(page, book, engine):
    scene = add_scene(book, TEXT)
    open_node(page, scene)
    select_words(page, len("🌊 It rose."), 0)
    page.get_by_label("Takes").select_option("3")
    press(page, "Continue")
    expect(page.locator(".take:not(.live)")).to_have_count(3)
    assert [r.opening for r in engine.requests if r.length] == ["🌊 It rose."] * 3
    append(page, " Typed meanwhile.")
    second = page.get_by_label("Take 2")
    words = second.locator("ins").text_content()
    second.get_by_role("button", name="Keep").click()
    expect(page.locator(".take")).to_have_count(0)
    assert (
        book.state.text(scene)
        == f"🌊 It rose.{words} The tide came in. Maren ran. Typed meanwhile."
    )


@pytest.mark.parametrize(
    ("tool", "asked"),
    [
        ("Rewrite", "in fresh words"),
        ("Expand", "twice the length"),
        ("Shorten", "more concise"),
        (None, "Make it cold."),
    ],
)
def test_a_selection_is_reworked_with_a_word_level_diff(page, book, engine, tool, asked):
    scene = add_scene(book, TEXT)
    reply = "The ice came." if tool == "Shorten" else "The ice came in."
    engine.answer = lambda request: reply if request.length else None
    open_node(page, scene)
    select_words(page, len("🌊 It rose. "), len("The tide came in."))
    if tool:
        press(page, tool)
    else:
        page.get_by_label("Instruction").fill(asked)
        page.keyboard.press("Enter")
    expect(page.locator(".take del").first).to_have_text("tide")
    expect(page.locator(".take ins")).to_have_text("ice")
    assert asked in engine.prose_prompts[0]
    assert book.state.text(scene) == TEXT
    press(page, "Keep")
    expect(field(page, "Text")).to_have_text(TEXT.replace("The tide came in.", reply))


def test_a_description_is_added_and_can_be_rejected(page, book, engine):
    scene = add_scene(book, "The tide came in.")
    engine.answer = lambda request: "It smelt of tin." if request.length else None
    open_node(page, scene)
    select_words(page, 0, len("The tide came in."))
    press(page, "Describe")
    expect(page.locator(".take:not(.live) .difference")).to_have_text(
        "The tide came in. It smelt of tin."
    )
    press(page, "Reject")
    expect(page.locator(".take")).to_have_count(0)
    assert book.state.text(scene) == "The tide came in."


def test_a_name_has_a_card_as_of_its_scene_whose_facts_lead_to_their_quotes(page, scenes):
    open_node(page, scenes[1])
    page.locator(".name", has_text="Maren").first.hover()
    card = page.locator(".name-card")
    expect(card.locator("li")).to_have_count(2)
    card.get_by_role("button", name="Maren Voss", exact=True).click()
    expect(page.get_by_role("dialog").get_by_label("Fact", exact=True)).to_have_count(3)
    page.get_by_role("dialog").get_by_text("At dawn Maren found").click()
    selected_words(page, "At dawn Maren found a brass key.")


def test_the_prompt_is_shown_with_its_budget_and_a_hidden_fact_leaves_it(page, book, scenes):
    open_node(page, scenes[2])
    choose(page, "More", "Show what the model sees")
    prompt = page.locator(".prompt")
    expect(prompt).to_contain_text("in a window of 4,096")
    expect(prompt).to_contain_text("Maren Voss found a brass key.")
    expect(prompt).to_contain_text("From earlier in the novel: At dawn Maren found")
    page.keyboard.press("Escape")

    later = add_scene(book)
    press(page, "Maren Voss")
    press(page, "Hide…")
    with page.expect_response("**/hide_fact"):
        page.get_by_label("Hidden from the model until").select_option(later)
    page.keyboard.press("Escape")
    choose(page, "More", "Show what the model sees")
    expect(prompt).to_contain_text("sold the boat")
    expect(prompt).not_to_contain_text("brass key")


def test_a_book_can_reword_a_prompt(page, book, engine):
    open_node(page, add_scene(book, summary="Maren waits."))
    choose(page, "More", "Show what the model sees")
    page.get_by_text("Advanced").click()
    for source, outcome in (
        ("{% if", "does not work"),
        ("In verse: {{ scene.summary }}", "In verse: Maren waits."),
    ):
        page.get_by_label("Source of the template").fill(source)
        press(page, "Use this wording")
        expect(page.locator(".desk")).to_contain_text(outcome)
    page.keyboard.press("Escape")
    press(page, "Write this scene")
    expect(field(page, "Proposal")).to_be_visible()
    assert "In verse: Maren waits." in engine.prose_prompts[0]


def test_an_answer_links_to_the_passages_that_it_rests_on(page, scenes, engine):
    engine.answer = lambda request: " Maren did." if request.opening == "Answer:" else None
    open_node(page)
    tab(page, "Ask")
    page.get_by_label("Question").fill("Who sold the boat?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_have_text("Maren did.")
    assert any("sold the boat." in prompt_of(r) for r in engine.requests if r.opening == "Answer:")
    page.locator(".ask i", has_text="sold the boat").click()
    selected_words(page, "Maren ate. At noon Maren sold the boat.")


def test_a_new_book_can_start_with_an_earlier_cast(page, book):
    entities.save_entity(book, None, "Zed", "character", notes="One-eyed.")
    page.goto("/")
    page.get_by_text("Shape and voice").click()
    page.get_by_label("Start with the cast of").click()
    page.get_by_role("option", name="Tides").click()
    press(page, "Start the book")
    tab(page, "Cast")
    expect(page.get_by_label("Entities")).to_contain_text("One-eyed.")
    assert "Untitled" in page.url
