import pytest
from playwright.sync_api import expect

from ex3_studio.book.records import Plot
from tests.browser.steps import append, open_node, press, saved, selected_words, tab
from tests.sagas import saga


@pytest.fixture
def voyage(page, studio, equipped):
    saga(studio.home.books / "Voyage", [3, 4, 3])
    open_node(page, book="Voyage")
    tab(page, "Insights")
    expect(page.get_by_role("region", name="Figures")).to_contain_text("7 names and 9 links")
    return studio.desk("Voyage").book


def links_drawn(page, count):
    script = "(n) => document.querySelector('.graph')?.network?.body.data.edges.length === n"
    page.wait_for_function(script, arg=count)


def test_nothing_is_downloaded_unasked(page, studio):
    saga(studio.home.books / "Voyage", [2])
    open_node(page, book="Voyage")
    tab(page, "Insights")
    expect(page.get_by_role("button", name="Download 800 MB, and measure")).to_be_visible()
    assert studio.desk("Voyage").surveyor.job is None


@pytest.mark.usefixtures("voyage")
def test_the_network_grows_with_the_slider_and_a_link_leads_to_its_passages(page):
    links_drawn(page, 9)
    page.get_by_label("Up to chapter").fill("3")
    links_drawn(page, 3)
    middle = page.evaluate(
        """() => { const { network } = document.querySelector('.graph');
        const { from, to } = network.body.data.edges.get()[0];
        const [a, b] = [from, to].map((id) => network.canvasToDOM(network.getPosition(id)));
        return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }; }"""
    )
    page.get_by_role("img", name="Cast network").click(position=middle)
    passages = page.get_by_role("region", name="Passages")
    expect(passages).to_contain_text("Maren and Tobias")
    passages.get_by_role("button", name="On day 2").click()
    selected_words(
        page, "On day 2 Maren came happily to the lighthouse, where Tobias welcomed her with joy."
    )


def test_a_cast_that_is_too_friendly_is_offered_a_conflict(page, voyage, engine):
    events = [{"id": k, "text": k, "stage": "climax", "time": t} for t, k in enumerate("ab")]
    with voyage.change("Plot") as change:
        links = [{"source": "a", "target": "b"}]
        change.put(Plot(events=events, links=links, opening="a", ending="b", made=2))
    advice = page.get_by_role("region", name="Advice")
    expect(advice).to_contain_text("Maren and Henry")
    press(page, "Add to the plot")
    expect(advice).not_to_contain_text("Maren and Henry")
    (bond,) = voyage.state.plot.bonds
    assert {voyage.state.entities[key].name for key in bond.pair} == {"Maren", "Henry"}
    press(page, "Suggest a scene")
    expect(page.get_by_role("region", name="What could happen next").first).to_be_visible()
    assert any("want opposite things" in r.messages[-1].text for r in engine.requests)


@pytest.mark.usefixtures("voyage")
def test_the_cast_follows_the_text_and_the_authors_merges(page):
    tab(page, "Cast")
    presence = page.get_by_role("region", name="Presence")
    presence.get_by_role("button", name="Henry").click()
    page.get_by_label("The same as").select_option("Tobias")
    press(page, "Merge")
    expect(presence.get_by_role("button", name="Tobias 21")).to_be_visible()
    presence.get_by_title("Chapter 1: 3 mentions").first.click()
    page.get_by_role("tab", name="As one text").click()
    append(page, " Then Maren met Tobias.", "Text of Chapter 1, scene 1")
    saved(page)
    tab(page, "Insights")
    expect(presence.get_by_role("button", name="Tobias 22")).to_be_visible()


def test_arcs_are_named_and_become_the_parts(page, voyage):
    tab(page, "Arcs")
    arcs = page.get_by_role("list", name="Arcs")
    expect(arcs.get_by_role("listitem").nth(1)).to_contain_text("Chapters 4 to 7")
    expect(page.get_by_role("figure", name="Tension").get_by_role("button")).to_have_count(10)
    press(page, "Title and summarise them")
    expect(arcs.get_by_text("took the")).to_have_count(3)
    press(page, "Make them the parts")
    expect(page.get_by_role("alert")).to_contain_text("3 parts")
    outline = voyage.state.outline
    assert [len(outline.children(part)) for part in outline.children(outline.root)] == [3, 4, 3]


def test_an_overused_phrase_can_be_banned_and_leads_into_the_text(page, voyage):
    tab(page, "Style")
    expect(page.get_by_role("table", name="Measures")).to_contain_text("Self-BERTScore")
    page.get_by_role("button", name="with a twinkle of delight").click()
    press(page, "Ban it")
    expect(page.get_by_role("alert")).to_contain_text("will not write")
    assert voyage.state.settings.banned == "with a twinkle of delight"
    page.get_by_label("Overused phrases").get_by_role("button", name="Chapter 2").click()
    selected_words(page, "With a twinkle of delight")


@pytest.mark.usefixtures("equipped")
def test_two_sets_of_books_are_compared(page, studio):
    for name, lengths in (("Long", [2, 2, 2]), ("Short", [2])):
        saga(studio.home.books / name, lengths)
    page.goto("/")
    tab(page, "Compare books")
    for group, name in (("First set", "Long"), ("Second set", "Short")):
        page.get_by_role("group", name=group).get_by_label(name).check()
    press(page, "Compare")
    expect(page.get_by_role("row", name="Density")).to_contain_text("0.571")
