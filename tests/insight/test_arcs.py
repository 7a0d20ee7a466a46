import pytest

from benchmarks.arcs import episodes as labelled
from benchmarks.arcs import f1
from ex3_models.errors import UserError
from ex3_studio.book import editing, parts
from ex3_studio.insight.arcs import attention
from ex3_studio.insight.arcs.boundaries import below_the_mean, counts_of, where_threads_break
from ex3_studio.insight.arcs.naming import name_arcs
from ex3_studio.insight.arcs.spans import spans_of, written_texts
from ex3_studio.insight.story import Story
from ex3_studio.run import Run
from tests.sagas import episodes
from tests.support import finish


@pytest.fixture
def voyage(home):
    with episodes(home.books / "Voyage", [3, 4, 3]) as book:
        yield book


def story_of(book):
    return Story(book.state, book.path)


def test_the_episodes_of_the_journey_west_are_found(imported, shared_data, tmp_path):
    story = Story(imported(shared_data / "novels" / "xiyouji_gbk.txt"), tmp_path)
    counts, gold = counts_of(story.texts), labelled(shared_data, story)
    assert f1(where_threads_break(counts), gold) >= 0.875 > f1(below_the_mean(counts), gold)


def test_the_seams_between_novels_are_found(imported, shared_data, tmp_path):
    files = "the_time_machine.txt", "alice_in_wonderland.txt", "the_invisible_man.md"
    stories = [Story(imported(shared_data / "novels" / file), tmp_path) for file in files]
    cuts = where_threads_break(counts_of(c for story in stories for c in story.texts[:10]))
    assert {10, 20} <= {*cuts}
    assert len(cuts) <= 5


def test_an_empty_chapter_stays_with_the_arc_before_it(voyage):
    editing.add(voyage, voyage.state.outline.chapters[2].id, "chapter")
    assert [s.chapters for s in spans_of(story_of(voyage))] == [range(4), range(4, 8), range(8, 11)]


@pytest.mark.parametrize(("safety", "expected"), [(1, [4, 5]), (2, [4])])
def test_the_papers_operator_cuts_at_a_long_step(safety, expected):
    assert attention.operator([1, 1, 1, 3, 9, 1], 3, 1.5, safety) == expected


def test_the_autoencoder_sets_episodes_apart(voyage, encoder):
    names = ["Maren", "Tobias", "Ilse", "Henry", "Clara", "Oswald", "Judith"]
    graphs = attention.chapter_graphs(written_texts(story_of(voyage)), names, encoder)
    steps = attention.steps_between(graphs)
    assert sorted(sorted(range(9), key=steps.__getitem__)[-2:]) == [2, 6]


def test_an_arc_is_named_once_and_its_name_goes_to_its_part(voyage, engine):
    finish(name_arcs(Run(voyage, engine, 1)))
    arcs, asked = parts.named_arcs(voyage.state), len(engine.requests)
    finish(name_arcs(Run(voyage, engine, 2)))
    assert len(engine.requests) == asked
    parts.make_parts(voyage, [arc.first for arc in arcs])
    outline = voyage.state.outline
    made = [(p.summary, len(outline.children(p))) for p in outline.children(outline.root)]
    assert made == [(arc.summary, size) for arc, size in zip(arcs, (3, 4, 3), strict=True)]
    with pytest.raises(UserError, match="has parts already"):
        parts.make_parts(voyage, [arc.first for arc in arcs])
