import json

import pytest

from benchmarks.cast import score
from ex3_studio.book import entities
from ex3_studio.book.book import Book
from ex3_studio.extract.arrival import Arrival
from ex3_studio.insight.story import Story, company_of
from tests.sagas import episodes, written
from tests.support import finish


@pytest.fixture
def cast_of(equipped, tmp_path):
    def find(source):
        if not source.is_dir():
            Arrival.of(source).create(source := tmp_path / source.stem)
        company = finish(company_of(Story(Book.read(source), source), equipped.tagger))
        return [person.entity for person in company.people]

    return find


def entry(cast, name):
    return next(entity for entity in cast if name in entity.names)


def test_the_bennets_are_told_apart(cast_of, shared_data):
    cast = cast_of(shared_data / "novels" / "pride_and_prejudice.txt")
    assert len({entry(cast, f"{title} Bennet") for title in ("Mr.", "Mrs.", "Miss")}) == 3
    assert {"Elizabeth", "Lizzy", "Eliza"} <= {*cast[0].names}
    assert entry(cast, "Fitzwilliam") == entry(cast, "Colonel Fitzwilliam")
    assert entry(cast, "Kitty") != entry(cast, "Lady Catherine")
    assert not {"Longbourn", "Netherfield", "Pemberley"} & {e.name for e in cast}


def test_the_leading_people_of_four_novels_are_found(cast_of, shared_data):
    faults = {"all": 0, "missed": 0, "merged": 0, "split": 0}
    for file in (shared_data / "gold" / "characters").glob("*.pdnc.json"):
        labels = json.loads(file.read_bytes())
        cast = cast_of(shared_data / "novels" / labels["novel_files"][0])
        found = score(labels["characters"], [entity.model_dump() for entity in cast])
        faults = {fault: count + len(found[fault]) for fault, count in faults.items()}
    assert max(faults["missed"], faults["merged"]) <= 0.05 * faults["all"]
    assert faults["split"] <= 0.25 * faults["all"]


def test_a_chinese_name_is_joined_to_its_courtesy_name(cast_of, home):
    text = "# 第一回\n\n那人姓劉，名備，字玄德。玄德曰：「善。」張飛曰：「不可。」\n\n" + (
        "玄德曰：「且住。」張飛大怒曰：「何故？」曹操曰：「請。」\n\n" * 3
    )
    cast = cast_of(written(home.books / "Three", text))
    assert [set(entity.names) for entity in cast] == [{"玄德", "劉備"}, {"張飛"}, {"曹操"}]


def test_the_authors_merges_and_deletions_win(cast_of, home):
    with episodes(home.books / "Voyage", [2, 2]) as book:
        henry, tobias, clara = (
            entities.enter_person(book, [n]) for n in ("Henry", "Tobias", "Clara")
        )
        entities.merge_entities(book, henry, tobias)
        entities.delete_entity(book, clara)
        assert {e.names for e in cast_of(book.path)} == {("Maren",), ("Tobias", "Henry"), ("Ilse",)}
