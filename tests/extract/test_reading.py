import re
from dataclasses import replace

import pytest

from ex3_studio.book import entities
from ex3_studio.book.records import Entity, Fact
from ex3_studio.extract.outlining import extract
from ex3_studio.extract.proper_names import Census, capitals_for, proper_names
from ex3_studio.extract.reading import seed_cast
from ex3_studio.extract.summarising import summary_request
from ex3_studio.prompts.memory import cards
from ex3_studio.run import Run
from tests.support import add_scene, finish, type_in

TEXT = "At dawn Maren Voss rowed to the wreck. The sun rose. Later Maren found a brass key."


def facts(book, name="Maren Voss"):
    return [(fact.text, fact.quote) for fact in book.state.history_of(book.state.cast.called(name))]


@pytest.fixture
def scene(run, book):
    scene = add_scene(book, TEXT)
    finish(extract(run))
    return scene


@pytest.mark.usefixtures("scene")
def test_one_person_gets_one_entry_with_a_quoted_fact(book):
    assert [entity.names for entity in book.state.cast.entities] == [("Maren Voss", "Maren")]
    assert facts(book) == [("Maren Voss found a brass key.", "Later Maren found a brass key.")]


def test_a_fact_that_the_scene_does_not_bear_out_is_left_out(run, book, engine, scene):
    add_scene(book, "Then Maren slept. In the night Maren woke.")
    engine.answer = lambda request: " poisons the emperor." if request.opening[:1] == "-" else None
    finish(extract(run))
    assert len(facts(book)) == 1


def test_facts_follow_an_edit_and_nothing_is_read_twice(run, book, engine, scene):
    type_in(book, scene, TEXT.replace("a brass key", "her lost dog"))
    finish(extract(run))
    assert [text for text, _ in facts(book)] == ["Maren Voss found her lost dog."]
    engine.requests.clear()
    finish(extract(run))
    assert not engine.requests


def test_what_the_author_struck_out_stays_out(run, book, scene):
    entities.correct_fact(book, *book.state.facts, "")
    type_in(book, scene, f"It was cold. {TEXT}")
    finish(extract(run))
    assert facts(book) == []
    entities.delete_entity(book, book.state.cast.called("Maren").id)
    type_in(book, scene, TEXT)
    finish(extract(run))
    assert book.state.cast.entities == []


def test_a_capital_that_only_starts_a_sentence_is_no_name():
    text = "Slowly the sun rose over Saltgate. “Come,” said Mr. van Dyke. Rain fell on Monday."
    assert set(proper_names(text)) == {"Saltgate", "Mr. van Dyke"}


def test_a_long_history_is_condensed_to_its_first_and_latest_facts():
    entity = Entity(id="e", name="Maren", kind="character", notes="Deaf.")
    history = [
        Fact(id=f"f{n}", entity="e", text=f"deed{n}x", scene="s", quote="q") for n in range(50)
    ]
    (card,) = cards([(entity, history)], budget=3, count=lambda text: 1)
    assert [fact.id for fact in card.facts] == ["f0", "f48", "f49"]


def test_posts_and_forms_of_address_are_not_people():
    census = Census.of(
        [
            "He saw Vice-Consul Retief and F'Kau, and then Retief left. The vice-consul was late. "
            "“Don't,” he told your Excellency. He met a Terran, and then the Terrans."
        ]
    )
    assert census.bare("Vice-Consul Retief") == "Retief"
    kinds = {name: census.settled_kind(name, "character") for name in census.names}
    assert kinds.items() >= {"F'Kau": "character", "Excellency": None, "Terran": "group"}.items()
    assert "Don" not in kinds


def test_a_summary_can_use_no_name_that_its_passage_lacks(book, llama):
    run = Run(book, llama, 1)
    text = "A stranger came to the inn, and Mrs. Hall gave him a room. Nobody knew his name."
    request = summary_request(run, run.prompts(), text)
    (reply,) = run.ask([replace(request, opening="The stranger's full name is")])
    assert reply
    openers = map(str.strip, capitals_for(""))
    assert set(re.findall(r"[A-Z][a-z]*", reply)) <= {*re.findall(r"\w+", text), *openers}


def test_somebodys_relative_is_no_thing(run, book, engine):
    engine.answer = lambda request: " thing" if request.opening.endswith("name of a") else None
    finish(seed_cast(run))
    assert book.state.cast.called("Tobias").kind == "character"


def test_a_person_whom_the_model_takes_for_a_thing_is_still_one_person(run, book, engine):
    engine.answer = lambda request: " thing" if request.opening.endswith("name of a") else None
    finish(seed_cast(run))
    add_scene(book, "“Seek Ilse Crane,” it said. So she went to Ilse, and Ilse laughed.")
    finish(extract(run))
    crane = [entity for entity in book.state.cast.entities if "Ilse" in entity.name]
    assert [(entity.names, entity.kind) for entity in crane] == [
        (("Ilse Crane", "Ilse"), "character")
    ]
