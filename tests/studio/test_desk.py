from threading import Event
from types import SimpleNamespace

import pytest

from ex3_models.errors import UserError
from ex3_studio.expand.cowriting import Selection
from ex3_studio.expand.start import NewBook
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.library import Library
from ex3_studio.studio.tasks import Task
from ex3_studio.studio.turns import Turns
from tests.support import PREMISE, add_scene, type_in, wait_until


@pytest.fixture
def desk(home, host):
    NewBook(PREMISE, words=200, chapters=1, scenes=2).create(home.books / "Tides")
    desk = Desk(home.books / "Tides", host, home.backups, Turns())
    yield desk
    desk.close()


def test_facts_are_refreshed_once_the_author_pauses(desk, engine):
    add_scene(desk.book, "At noon Tobias sold the boat.")
    desk.tend(quiet=3600)
    assert not desk.reading
    desk.tend(quiet=0)
    desk.reading.wait()
    state = desk.book.state
    assert [fact.text for fact in state.facts.values()] == ["Tobias sold the boat."]


def test_one_job_at_a_time(desk, engine):
    engine.gate.clear()
    desk.start(Task("advance"))
    with pytest.raises(UserError, match="still at work"):
        desk.start(Task("advance"))
    desk.stop()
    assert not desk.busy


def test_a_failed_job_says_why_and_the_next_one_runs(desk, engine):
    engine.answer = lambda request: ""
    desk.start(Task("advance")).wait()
    assert "nothing usable" in desk.job_of().error
    engine.answer = lambda request: None
    desk.start(Task("advance")).wait()
    assert desk.book.state.status(desk.book.state.outline.root) == "written"


@pytest.mark.parametrize("title", ["../../out", "/etc/x", "CON", "..", "a\\b:c", "潮" * 300])
def test_a_title_cannot_lead_out_of_the_library(home, title):
    library = Library(home)
    for _ in range(2):
        NewBook(title=title).create(library.free_path(title))
    assert [spine.title for spine in library.spines()] == [title] * 2
    with pytest.raises(UserError, match="no book"):
        library.path("..")


def test_stop_does_not_wait_for_the_encoder(desk, host, monkeypatch):
    entered, released = Event(), Event()

    def encode(texts):
        entered.set()
        released.wait()

    monkeypatch.setattr(host, "encoder", lambda _: SimpleNamespace(name="slow", encode=encode))
    add_scene(desk.book, "It rained.")
    job = desk.start(Task("ask", note="Did it rain?"))
    entered.wait()
    desk.stop()
    released.set()
    assert (job.running, job.error, job.answer) == (False, "", None)


def test_a_take_is_for_the_place_that_was_chosen_before_the_model_had_loaded(desk, engine):
    scene = add_scene(desk.book, "The tide came in.")
    engine.wait = lambda stop: type_in(desk.book, scene, "At last. The tide came in.")
    desk.start(Task("cowrite", scene, selection=Selection("rewrite", 4, 8))).wait()
    assert [take.anchor.words for take in desk.book.state.proposals.values()] == ["tide"]


def test_people_take_turns_and_see_their_place(desk, engine):
    scene = add_scene(desk.book, summary="Maren waits.")
    for summary in ("Tobias lies.", "Ilse comes."):
        add_scene(desk.book, summary=summary)
    engine.gate.clear()
    autopilot = desk.start(Task("advance"), "Ann")
    wait_until(lambda: autopilot.live)
    trial = desk.start(Task("try", scene, "Maren runs."), "Eve")
    wait_until(lambda: "number 1 in the queue" in trial.meter.progress.label)
    impatient = desk.start(Task("ask", note="Who?"), "Max")
    wait_until(lambda: "number 2 in the queue" in impatient.meter.progress.label)
    desk.stop("Max")
    with pytest.raises(UserError, match="Ann has the model"):
        desk.start(Task("advance"), "Max")
    engine.gate.set()
    autopilot.wait()
    trial.wait()
    asked = [prompt.rpartition("this scene: ")[2].strip()[:10] for prompt in engine.prose_prompts]
    assert list(dict.fromkeys(asked)) == ["Maren wait", "Maren runs", "Tobias lie", "Ilse comes"]


@pytest.mark.parametrize(("text", "action"), [("", "write"), ("The tide came in.", "cowrite")])
def test_the_model_reads_ahead_what_the_open_scene_will_ask(desk, engine, text, action):
    scene = add_scene(desk.book, text, "Maren waits.")
    desk.start(Task("ideas", scene)).wait()  # Which finds the cast.

    def has_read_ahead():
        desk.attend("", scene)
        desk.tend(quiet=3600)
        return engine.read_ahead

    wait_until(has_read_ahead)
    desk.start(Task(action, scene)).wait()
    (ahead,), asked = engine.read_ahead, next(r for r in engine.requests if r.length)
    assert ahead.messages == asked.messages
    assert asked.opening.startswith(ahead.opening)
