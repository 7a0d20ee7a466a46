import pytest

from ex3_models.errors import UserError
from ex3_studio.book import editing, entities, proposals
from ex3_studio.book.book import Book
from ex3_studio.expand.drafting import write_scene
from ex3_studio.expand.pacing import advance
from ex3_studio.expand.planning import propose_ideas, propose_summary
from ex3_studio.expand.start import NewBook
from ex3_studio.run import Notice, Run, Stopped, Streamed
from tests.scripted import Scripted, prompt_of
from tests.support import PREMISE, add_scene, finish, type_in


def written(book):
    return [book.state.is_written(scene) for scene in book.state.outline.scenes]


def grown(path, engine, pace="autopilot", **options):
    NewBook(**options).create(path)
    with Book.open(path) as book:
        finish(advance(Run(book, engine, 1), pace=pace))
        return book.state


def test_autopilot_writes_a_whole_book_about_the_premises_people(run, book):
    finish(advance(run))
    state = book.state
    assert written(book) == [True] * 4
    assert state.words(state.outline.root) == pytest.approx(400, rel=0.2)
    assert all(node.title and node.summary and node.approved for node in state.outline)
    people = [entity for entity in state.cast.entities if entity.kind == "character"]
    assert {person.name for person in people} == {"Maren Voss", "Tobias", "Ilse Crane"}
    assert all(state.history_of(person) for person in people)
    assert state.cast.called("Saltgate").kind == "place"
    assert not state.cast.called("the sun")


def test_only_the_first_and_last_scenes_get_the_opening_and_ending_prompts(run, engine):
    finish(advance(run))
    asked = [request.messages[-1].text for request in engine.requests if request.length]
    kinds = [text.split("Write the ")[1].split()[0] for text in dict.fromkeys(asked)]
    assert kinds == ["opening", "next", "next", "final"]


def test_each_step_waits_for_the_author(run, book):
    finish(advance(run, pace="node"))
    assert not book.state.outline.root.summary
    proposals.accept(book, *book.state.proposals)
    finish(advance(run, pace="node"))
    finish(advance(run, pace="node"))
    assert [book.state.status(node) for node in book.state.outline][1:] == ["proposed"] * 2


def test_the_chapter_pace_stops_after_each_chapter(run, book):
    finish(advance(run, pace="chapter"))
    assert written(book) == [True] * 2
    finish(advance(run, pace="chapter"))
    assert written(book) == [True] * 4


def test_a_long_book_is_planned_in_parts_that_add_up(tmp_path, engine):
    state = grown(tmp_path / "b", engine, "outline", premise=PREMISE, words=40_000, chapters=20)
    kinds = [node.kind for node in state.outline]
    assert kinds.count("chapter") == 20
    assert kinds.count("part") > 1
    assert sum(scene.words for scene in state.outline.scenes) == 40_000
    assert not engine.prose_prompts


def test_prompts_are_fitted_to_a_small_window(tmp_path):
    state = grown(
        tmp_path / "b", Scripted(window=1024), premise=PREMISE, words=4500, chapters=1, scenes=3
    )
    assert state.words(state.outline.root) == pytest.approx(4500, rel=0.2)


def test_a_chinese_premise_gets_chinese_prompts(tmp_path, engine):
    grown(
        tmp_path / "b",
        engine,
        premise="林小雨在海边的村子里记录潮汐。",
        words=200,
        chapters=1,
        scenes=2,
    )
    assert all("小说" in prompt and "Write" not in prompt for prompt in engine.prose_prompts)
    assert engine.prose_prompts


def test_a_genre_is_enough_and_nothing_is_not(tmp_path, engine):
    assert grown(tmp_path / "a", engine, genre="Western", words=100).outline.root.summary
    with pytest.raises(UserError, match="nothing to go on"):
        grown(tmp_path / "b", engine)


def test_the_next_prompt_has_the_authors_edits_and_none_of_their_private_notes(run, book, engine):
    finish(advance(run, pace="outline"))
    scene = book.state.outline.scenes[0].id
    type_in(book, scene, "Maren burns {{ the }} ledger.", "summary")
    type_in(book, scene, "SECRET", "notes")
    entities.save_entity(
        book,
        book.state.cast.called("Maren Voss").id,
        "Maren Voss",
        "character",
        notes="She is deaf.",
    )
    finish(write_scene(run, book.state.outline[scene], note="Make it snow."))
    prompt = engine.prose_prompts[-1]
    assert all(words in prompt for words in ("burns {{ the }} ledger", "She is deaf.", "it snow."))
    assert "SECRET" not in prompt


def test_a_new_summary_replaces_nothing_until_it_is_accepted(run, book, engine):
    scene = add_scene(book, summary="Mine.")
    finish(propose_summary(run, book.state.outline[scene], "Darker."))
    assert "Darker." in prompt_of(engine.requests[0])
    assert book.state.outline[scene].summary == "Mine."
    proposals.accept(book, *book.state.proposals)
    assert book.state.outline[scene].summary != "Mine."


def test_a_draft_goes_after_the_authors_words(run, book):
    scene = add_scene(book, "My own words.")
    finish(write_scene(run, book.state.outline[scene]))
    with pytest.raises(UserError, match="changed since you saw it"):
        proposals.accept(book, *book.state.proposals, replacing="My own")
    proposals.accept(book, *book.state.proposals)
    assert book.state.text(scene).startswith("My own words.\n\nShe took")


def test_stop_keeps_the_partial_draft_and_the_next_run_carries_it_on(run, book):
    def until_prose():
        for report in advance(run):
            if isinstance(report, Streamed) and report.kind == "prose":
                run.stop.set()

    with pytest.raises(Stopped):
        until_prose()
    (draft,) = book.state.proposals.values()
    assert draft.partial
    run.stop.clear()
    finish(advance(run))
    assert book.state.text(draft.node).startswith(draft.text)
    assert not book.state.proposals


def test_autopilot_leaves_a_locked_chapter_alone(run, book):
    finish(advance(run, pace="outline"))
    editing.set_options(book, book.state.outline.scenes[0].parent, {"locked": True})
    finish(advance(run))
    assert written(book) == [False, False, True, True]


def test_ideas_follow_from_what_is_written(run, book, engine):
    scene = add_scene(book, "The lighthouse went dark.")
    finish(propose_ideas(run, book.state.outline[scene]))
    assert "The lighthouse went dark." in prompt_of(engine.requests[0])
    ideas = list(book.state.proposals.values())
    assert len(ideas) == 3
    proposals.accept(book, ideas[1].id)
    assert book.state.outline.scenes[1].summary == ideas[1].text


def test_a_model_that_repeats_itself_is_flagged_and_does_not_stop_the_run(run, book, engine):
    engine.answer = lambda request: (
        " it rains again." if request.opening.startswith("In ") else None
    )
    assert any(isinstance(report, Notice) for report in list(advance(run)))
    assert written(book) == [True] * 4


def test_output_that_will_not_parse_gets_one_message(run, book, engine):
    engine.answer = lambda request: "%%%"
    with pytest.raises(UserError, match="nothing usable in 3 attempts"):
        finish(advance(run))
    assert not book.state.proposals
