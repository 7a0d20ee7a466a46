import shutil

import pytest

from ex3_models.errors import UserError
from ex3_studio.expand.drafting import write_scene
from ex3_studio.prompts.inspecting import inspect, override_template
from ex3_studio.prompts.recall import Recall
from ex3_studio.prompts.templates import packaged
from tests.scripted import prompt_of
from tests.support import add_scene, finish, type_in


def test_both_languages_have_every_prompt():
    assert packaged("en").keys() == packaged("zh").keys()


def test_the_inspector_shows_the_prompt_that_is_sent(run, book, engine):
    add_scene(book, "It began.", "The start.")
    scene = add_scene(book, summary="Maren waits.")
    shown = inspect(run, book.state.outline[scene])
    finish(write_scene(run, book.state.outline[scene]))
    assert "\n".join(m["text"] for m in shown["messages"]) + "\n" == prompt_of(engine.requests[0])


@pytest.mark.parametrize(
    "source",
    [
        "{{ scene.parse_file('book.json') }}",
        "{{ scene.__class__.__mro__ }}",
        "{{ scene.notes }}",
        "{% include '../../run.py' %}",
        "{{ 'a' * 10 ** 12 }}",
        "{% for n in range(99999) %}{% endfor %}",
    ],
)
def test_a_books_own_template_is_confined(run, book, source):
    scene = add_scene(book)
    type_in(book, scene, "SECRET", "notes")
    override_template(book, "scene", source)
    with pytest.raises(UserError, match="“scene” prompt does not work"):
        inspect(run, book.state.outline[scene])


def test_a_passage_is_recalled_by_meaning_and_the_cache_may_be_spoilt(book, encoder):
    texts = ["She kneaded dough all night.", "The schooner sank in a gale.", "He tuned his fiddle."]
    for text in texts:
        add_scene(book, text)

    def recalled():
        ((_, text),) = Recall(book.path, encoder).nearest(
            book.state, book.state.outline.scenes, "shipwreck", 1
        )
        return text

    assert recalled() == texts[1]
    next((book.path / "cache").iterdir()).write_bytes(b"junk" * 999)
    assert recalled() == texts[1]
    shutil.rmtree(book.path / "cache")
    assert recalled() == texts[1]
