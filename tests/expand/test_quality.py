import re
from dataclasses import replace
from itertools import count

import pytest

from benchmarks.grading import is_malformed, length_score, repeated_grams, uses_of
from benchmarks.quality import PREMISES
from ex3_models.bans import Bans
from ex3_models.words import sentences
from ex3_studio.book import editing, entities, proposals
from ex3_studio.book.book import Book
from ex3_studio.book.records import Node
from ex3_studio.expand import bans
from ex3_studio.expand.drafting import write_scene
from ex3_studio.expand.judging import fault_of_a_plan
from ex3_studio.expand.pacing import advance
from ex3_studio.expand.places import place_in, place_request, places_of
from ex3_studio.expand.start import NewBook
from ex3_studio.expand.steering import subjects_for
from ex3_studio.prompts import beats
from ex3_studio.prompts.builder import Plan
from ex3_studio.run import Run
from tests.scripted import prompt_of
from tests.support import QUAY, add_scene, finish, type_in

BEATS = "Maren wants the ledger.", "But Tobias burns it.", "So Maren rows to the island."


@pytest.fixture
def scene(book):
    made = add_scene(book, summary=" ".join(BEATS))
    editing.set_options(book, made, {"words": 300})
    return made


def draft(run, scene):
    finish(write_scene(run, run.book.state.outline[scene]))
    return list(run.book.state.proposals.values())[-1]


def test_a_scene_is_asked_for_a_beat_at_a_time_and_no_beat_is_seen_early(run, scene, engine):
    text = draft(run, scene).text
    seen = [[beat in prompt for beat in BEATS] for prompt in engine.prose_prompts]
    assert seen == [[True, False, False], [True, True, False], [True, True, True]]
    assert length_score(300, len(text.split())) >= 95


def test_the_conversation_that_wrote_a_scene_can_be_made_again(run, scene, engine):
    proposals.accept(run.book, draft(run, scene).id)
    state, prompts = run.book.state, run.prompts()
    node = state.outline[scene]
    again = prompts.written(prompts.scene(node), node, state.text(scene))
    assert again.messages[:-1] == engine.requests[-1].messages


def test_a_long_scene_by_beats_still_fits_the_window(run, scene):
    editing.set_options(run.book, scene, {"words": 9_000})
    assert len(draft(run, scene).text.split()) > 8_000


@pytest.mark.parametrize(("words", "expected"), [(150, 0), (200, 2), (900, 3)])
def test_a_beat_has_a_hundred_words_at_least(words, expected):
    assert len(beats.beats_of(" ".join(BEATS), words, " ")) == expected


def test_a_scenes_plan_is_what_is_tried_what_stops_them_and_what_changes(run, engine):
    finish(advance(run, pace="outline"))
    first, *_, last = (scene.summary.split(". ") for scene in run.book.state.outline.scenes)
    assert [line.split()[0] for line in first] == ["In", "But", "So"]
    assert re.match(r"In the \w+, Maren ", first[0])
    assert last[-1].startswith("In the end, ")
    assert run.book.state.outline.chapters[-1].summary.endswith(last[-1])
    assert (
        "the truth"
        in next(r for r in engine.requests if r.opening.startswith("In scene 1,")).banned
    )


@pytest.mark.parametrize(
    ("reply", "start"),
    [
        (" in the old mill owned by her uncle", " In the old mill,"),
        (" at the shed.", " At the shed,"),
        (" on the very", ""),
        (" in the old, dusty, forgotten attic of the", " In the forgotten attic,"),
        (" in the kitchen, where she", " In the kitchen,"),
        (" in the bakery they've", " In the bakery,"),
        (" in the woods surrounding the city.", " In the woods,"),
        (" in the small, dark, and", ""),
        (" at the town's annual pie-eating", ""),
    ],
)
def test_a_plan_starts_with_no_more_of_a_place_than_its_name(run, reply, start):
    assert place_in(run.prompts(), reply) == start


def test_a_scene_is_led_by_somebody_else_and_set_somewhere_else_than_the_last(run, engine):
    for name in ("Maren Voss", "Ilse Crane"):
        entities.save_entity(run.book, None, name, "character")
    chapter = Node(id="c", kind="chapter", summary="Maren and Ilse quarrel.")
    earlier = ["In the storage room, Maren hides from Ilse."]
    subjects = subjects_for(run.book.state, Plan(chapter, "scene", 3, False), earlier)
    assert subjects(0, " At the quay,") == ["Ilse"]
    prompts = run.prompts()
    request = place_request(prompts, prompts.brief(), places_of(prompts, earlier))
    assert {"storage", "room", "main character"} <= {*request.banned}


def test_only_the_last_scenes_plan_is_told_how_the_book_ends(run, engine):
    finish(advance(run, pace="outline"))
    outline = run.book.state.outline
    *_, ending = sentences(outline.chapters[-1].summary)
    told = {
        request.opening[:10]
        for request in engine.requests
        if request.opening.startswith("In scene") and ending in prompt_of(request)
    }
    assert told == {f"In scene {len(outline.children(outline.chapters[-1]))}"}


def test_a_scenes_plan_calls_people_as_a_narrator_would(run, engine):
    for name in ("Maren Voss", "Queen Althe"):
        entities.save_entity(run.book, None, name, "character")
    said = " Maren Voss rows Queen Althe out to the far island."
    engine.answer = lambda request: said if request.opening.startswith("In scene") else None
    finish(advance(run, pace="outline"))
    plan = run.book.state.outline.scenes[0].summary
    assert "Maren rows Queen Althe" in plan
    assert "Voss" not in plan


def test_after_a_cut_only_the_plans_own_people_are_recalled(run, scene, engine):
    for name in ("Maren Voss", "Ilse Crane"):
        entities.save_entity(run.book, None, name, "character", notes=f"{name} limps.")
    proposals.accept(run.book, draft(run, scene).id)
    draft(run, add_scene(run.book, summary="At the quay, Ilse lands."))
    assert re.findall(r"(\w+) \w+ limps", prompt_of(engine.requests[-1])) == ["Ilse"]


@pytest.mark.parametrize("tense", ["past", "present"])
def test_a_scene_in_the_past_may_not_take_up_its_plans_present_tense(run, scene, engine, tense):
    entities.save_entity(run.book, None, "Maren Voss", "character")
    editing.set_options(run.book, scene, {"tense": tense})
    draft(run, scene)
    banned = {"Maren rows", "Voss strides"} & {*engine.requests[-1].banned_unquoted}
    assert len(banned) == (2 if tense == "past" else 0)


def test_a_narrator_may_not_speak_of_the_scene_as_a_scene(run, scene, engine):
    draft(run, scene)
    bars = Bans((), engine.requests[-1].banned_unquoted)
    assert bars.scan("She left. In this scene, Pia wins.", 0)[0] == range(10, 23)
    assert bars.scan('"I hate this scene," she said.', 0)[0] is None


def test_two_scenes_running_are_not_stopped_by_a_refusal(book):
    assert "refuses" not in bans.for_a_beat(book.state, 1, ["Maren asks. But the boat sinks."])
    assert "refuses" in bans.for_a_beat(book.state, 1, ["Maren asks. But Tobias refuses."])


def test_words_that_two_plans_share_are_worn_out_but_names_are_not(book):
    entities.save_entity(book, None, "Maren Voss", "character")
    plans = "Maren bakes a cake for the fair.", "Maren is baking bread for the fair."
    worn = bans.worn(book.state, plans, spared="The fair opens.")
    assert {"bake", "bakes", "baked", "baking"} <= {*worn}
    assert not {"maren", "cake", "fair"} & {*worn}


def test_a_beats_things_are_favoured_until_the_scene_has_them():
    beat = "So Maren pays her uncle's debt with the silver coins."
    assert beats.things_owed(beat, "Her uncle slept.") == ("debt", "silver")


@pytest.mark.parametrize(
    ("summary", "edit", "shown"),
    [
        ("At the quay, Ilse lands.", "", False),
        ("At the quay, Ilse lands.", " She wept.", True),
        ("Maren answers him.", "", True),
    ],
)
def test_a_scene_sees_how_the_last_ended_unless_it_cuts_away_from_an_untouched_draft(
    run, scene, engine, summary, edit, shown
):
    proposals.accept(run.book, (first := draft(run, scene)).id)
    if edit:
        type_in(run.book, scene, first.text + edit)
    draft(run, add_scene(run.book, summary=summary))
    assert (sentences(first.text)[-1] in prompt_of(engine.requests[-1])) == shown


def test_a_full_premise_is_the_books_introduction_and_is_told_once(home, engine):
    premise = PREMISES[0]
    NewBook(premise, words=400).create(home.books / "Full")
    with Book.open(home.books / "Full") as book:
        finish(advance(Run(book, engine, seed=1)))
        assert book.state.outline.root.summary == premise
    assert engine.prose_prompts[0].count(premise) == 1


@pytest.mark.parametrize(
    ("plan", "fault"),
    [
        ("Maren hides the ledger under the boat, so that Tobias cannot burn it.", "much like"),
        ("Maren learns what her uncle owes.", "vague"),
        ("Ilse bribes the harbour master with a cask of brandy.", ""),
    ],
)
def test_a_plan_that_repeats_another_or_says_nothing_is_found_out(run, encoder, plan, fault):
    earlier = ["To stop Tobias burning the ledger, Maren conceals it beneath the boat."]
    warning = fault_of_a_plan(replace(run, encoder=encoder), plan, earlier)[1]
    assert (fault in warning, bool(warning)) == (True, bool(fault))


def test_the_bans_are_stock_phrases_the_authors_and_the_models_own_habits(run, scene, engine):
    book = run.book
    engine.answer = lambda request: " The brass kettle sang. It rained." * 20
    proposals.accept(book, draft(run, scene).id)
    type_in(book, "book", "suddenly, rolled their eyes\n", "banned")
    later = add_scene(book, summary="Tobias takes a step forward.")
    banned = bans.for_prose(book.state, book.state.outline[later])
    assert {"deep breath", "suddenly", "rolled her eyes", "brass kettle"} <= {*banned}
    assert "step forward" not in banned


def test_nobody_is_named_before_the_scene_that_brings_them_in(run, scene, engine):
    for name in ("Maren Voss", "Ilse Crane"):
        entities.save_entity(run.book, None, name, "character")
    later = add_scene(run.book, summary="Ilse lands, and Maren hides.")
    draft(run, scene)
    assert {"Ilse", "Maren"} & {*engine.requests[-1].banned} == {"Ilse"}
    draft(run, later)
    assert "Ilse" not in engine.requests[-1].banned


def test_the_authors_prose_is_the_style_and_the_models_is_not(run, engine):
    book = run.book
    first = add_scene(book, summary="Maren waits.")
    proposals.accept(book, draft(run, first).id)
    draft(run, add_scene(book, summary="Tobias comes."))
    assert "Write plainly" in prompt_of(engine.requests[-1])
    assert book.state.text(first) not in prompt_of(engine.requests[-1])
    add_scene(book, QUAY)
    add_scene(book, "It rained.")
    draft(run, add_scene(book, summary="Ilse lands."))
    assert f"to write like:\n{QUAY}" in prompt_of(engine.requests[-1])
    assert "Write plainly" not in prompt_of(engine.requests[-1])


def test_the_careful_pace_keeps_the_take_that_tells_its_beat(run, engine):
    scene, turn = add_scene(run.book, summary="Maren burns the ledger."), count()
    editing.set_options(run.book, scene, {"words": 8})
    takes = ["The rain fell, the rain fell, and fell.", "Maren lit a match and burned the ledger."]
    engine.answer = lambda request: takes[next(turn) == 1]
    assert draft(replace(run, careful=True), scene).text == takes[1]


def test_the_measures_on_worked_cases():
    assert (length_score(400, 520), length_score(400, 320)) == pytest.approx((90, 87.5))
    assert repeated_grams(["a b c d e f g h"], ["a b c d e f g h i"]) == (1, 2)
    assert uses_of(["a deep breath", "took a deep"], "She took a deep breath. A deep breath!") == 2
    assert [is_malformed(t) for t in ("Scene 1\n\nIt rained.", "It rained, and", "It did.")] == [
        True, True, False,
    ]  # fmt: skip
