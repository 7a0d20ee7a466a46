import pytest

from ex3_models.errors import UserError
from ex3_studio.book import editing, entities
from ex3_studio.book.cast import Cast
from ex3_studio.book.records import Entity, Fact
from tests.support import add_scene, type_in


def cast_of(*names):
    return Cast(
        [Entity(id=f"e{n}", name=name, kind="character") for n, name in enumerate(names)], []
    )


@pytest.mark.parametrize(
    ("known", "new", "same"),
    [
        ("Elizabeth Bennet", "Lizzy", True),
        ("Elizabeth Bennet", "Eliza", True),
        ("Elizabeth Bennet", "Miss Bennet", True),
        ("Elizabeth Bennet", "Mr. Bennet", False),
        ("Elizabeth Bennet", "Jane Bennet", False),
        ("Mr. Bennet", "Mrs. Bennet", False),
        ("Mrs. Hall", "Hall", False),
        ("Miss Pia", "Pia", True),
        ("Mrs. Bennet", "Miss Bennet", False),
        ("Long John Silver", "Captain Silver", True),
        ("Natásha Rostóva", "Natasha", True),
        ("诸葛孔明", "孔明", True),
        ("王先生", "王太太", False),
    ],
)
def test_names_are_one_person_by_the_papers_rules(known, new, same):
    assert bool(cast_of(known).bearer_of(new)) == same


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Zoë Marsh", "Zoe's coat", True),
        ("Okoro Bell", "The bell rang.", False),
        ("Tam", "Tamsin left.", False),
        ("林小雨", "那天小雨没有回家。", True),
    ],
)
def test_a_name_is_found_where_a_reader_would_find_it(name, text, found):
    assert bool(cast_of(name).named_in(text)) == found


@pytest.fixture
def story(book):
    """Maren, and three scenes that each give one fact about her."""
    maren = entities.save_entity(book, None, "Maren", "character")
    quotes = ["Maren is born.", "Maren marries.", "Maren dies."]
    scenes = [add_scene(book, f"{quote} It rains.") for quote in quotes]
    with book.change("Facts") as change:
        for scene, quote in zip(scenes, quotes, strict=True):
            change.put(Fact(id=f"f-{scene}", entity=maren, text=quote, scene=scene, quote=quote))

    def known_before(scene):
        state = book.state
        return [
            fact.text for fact in state.history_of(state.cast.called("Maren"), state.outline[scene])
        ]

    return scenes, known_before


def test_a_scene_knows_only_what_came_before(story):
    scenes, known_before = story
    assert known_before(scenes[1]) == ["Maren is born."]


def test_a_flashback_knows_only_what_came_before_its_time(book, story):
    scenes, known_before = story
    editing.set_options(book, scenes[2], {"story_time": 1.5})
    assert known_before(scenes[2]) == ["Maren is born."]
    assert known_before(scenes[1]) == ["Maren is born.", "Maren dies."]


def test_a_fact_goes_with_its_quote_or_its_scene(book, story):
    scenes, known_before = story
    type_in(book, scenes[0], "Maren is born. It pours.")
    type_in(book, scenes[1], "It rains.")
    assert known_before(scenes[2]) == ["Maren is born."]
    editing.delete(book, scenes[0])
    assert known_before(scenes[2]) == []


def test_a_merge_keeps_names_notes_and_facts(book, story):
    scenes, known_before = story
    keeper = entities.save_entity(book, None, "The Keeper", "character", notes="Left-handed.")
    entities.merge_entities(book, book.state.cast.called("Maren").id, keeper)
    (merged,) = book.state.cast.entities
    assert (merged.names, merged.notes) == (("The Keeper", "Maren"), "Left-handed.")
    assert len(known_before(scenes[2])) == 2


@pytest.mark.usefixtures("story")
def test_two_entries_cannot_share_a_name(book):
    with pytest.raises(UserError, match="already names Maren"):
        entities.save_entity(book, None, "Other", "character", aliases=["maren"])
