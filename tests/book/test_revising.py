import time

import pytest

from ex3_models.errors import UserError
from ex3_studio.book import arranging, editing, entities, history, proposals, reliance
from ex3_studio.book.anchors import anchor_at, differ_by_typos, locate
from ex3_studio.book.authorship import Authorship
from ex3_studio.book.book import Book
from ex3_studio.book.replacing import Query, hits, replace
from ex3_studio.expand.cleaning import respelt
from ex3_studio.expand.cowriting import Selection, co_write
from ex3_studio.expand.pacing import advance
from ex3_studio.extract.outlining import extract, lags
from tests.support import add_scene, finish, type_in


def marked(book):
    return [node.id for node in book.state.outline if reliance.reasons(book.state, node)]


@pytest.mark.parametrize(
    ("old", "new", "typo"),
    [
        ("Maren recieved teh key.", "Maren received the key.", True),
        ("Maren took the the key", "Maren took the key.", True),
        ("Maren ran, fast.", "Maren ran—fast!", True),
        ("Maren has the key.", "Maren has no key.", False),
        ("Maren is now here.", "Maren is not here.", False),
        ("Maren was 31.", "Maren was 37.", False),
        ("Maren lives.", "Maren dies.", False),
    ],
)
def test_a_typo_is_told_from_a_change_of_story(old, new, typo):
    assert differ_by_typos(old, new) == typo


def test_an_anchor_follows_its_own_words_and_not_their_twin():
    anchor = anchor_at("He ran. She sat. He ran. It fell.", 17, 24)
    assert locate(anchor, "Now. He ran. She sat. He ran. It fell.") == (22, 29)
    assert locate(anchor, "She sat.") is None


def test_a_take_cannot_replace_words_that_have_changed(run, book):
    scene = add_scene(book, "The tide came in.")
    finish(
        co_write(
            run, book.state.outline[scene], book.state.text(scene), Selection("rewrite", 0, 17)
        )
    )
    type_in(book, scene, "The sea came in.")
    with pytest.raises(UserError, match="have changed"):
        proposals.accept(book, *book.state.proposals)
    assert book.state.text(scene) == "The sea came in."


def test_a_chapters_summary_marks_its_own_scenes_and_no_others(run, book):
    finish(advance(run))
    assert marked(book) == []
    chapter = book.state.outline.chapters[0]
    type_in(book, chapter.id, "Something else.", "summary")
    assert marked(book) == [scene.id for scene in book.state.outline.children(chapter)]
    type_in(book, chapter.id, chapter.summary, "summary")
    assert marked(book) == []


def test_a_typo_mended_outside_the_studio_marks_nothing(run, book):
    finish(advance(run))
    first = book.state.outline.scenes[0].id
    (book.path / "scenes" / f"{first}.md").write_text(
        book.state.text(first).replace("took", "toook")
    )
    book.refresh()
    assert marked(book) == []
    assert Book.read(book.path).facts == book.state.facts


def test_facts_go_with_their_quotes_through_a_split_and_a_merge(run, book):
    scene = add_scene(book, "At dawn Maren woke. At dusk Tobias sailed.")
    finish(extract(run))

    def places():
        return {fact.scene for e in book.state.cast.entities for fact in book.state.history_of(e)}

    second = arranging.split(book, scene, len("At dawn Maren woke."))
    assert places() == {scene, second}
    arranging.merge_next(book, scene)
    assert places() == {scene}
    assert len(book.state.history_of(book.state.cast.called("Tobias"))) == 1


def test_a_node_cannot_be_moved_into_itself(book):
    scene = add_scene(book)
    with pytest.raises(UserError, match="inside itself"):
        arranging.move(book, book.state.outline[scene].parent, scene, "after")


@pytest.mark.parametrize(
    ("old", "new", "text", "renamed"),
    [
        (
            "Maren Voss",
            "Kira Holt",
            "MAREN! Maren's kin: Miss Voss, Tobias Voss, Marenko.",
            "KIRA! Kira's kin: Miss Holt, Tobias Voss, Marenko.",
        ),
        ("Zoë Marsh", "Renée Marsh", "Zoe met Zoë Marsh.", "Renée met Renée Marsh."),
        ("林小雨", "陈海生", "林小雨说，小雨不走。", "陈海生说，海生不走。"),
    ],
)
def test_a_rename_takes_each_form_of_the_name_and_nobody_elses(book, old, new, text, renamed):
    entity = entities.save_entity(book, None, old, "character")
    entities.save_entity(book, None, "Tobias Voss", "character")
    scene = add_scene(book, text)
    replace(book, Query("", new, entity=entity))
    assert (book.state.text(scene), book.state.entities[entity].name) == (renamed, new)


def test_a_rename_leaves_nothing_to_read_again_and_its_undo_keeps_later_work(run, book):
    scene = add_scene(book, "At dawn Maren woke.")
    finish(extract(run))
    changeset = replace(book, Query("", "Kira", entity=book.state.cast.called("Maren").id))
    assert not lags(book.state)
    assert [fact.quote for fact in book.state.facts.values()] == ["At dawn Kira woke."]
    type_in(book, scene, "At dawn Kira woke. It rained.")
    history.undo(book, changeset)
    assert book.state.text(scene) == "At dawn Maren woke. It rained."


def test_find_sees_through_accents_and_replace_spares_a_locked_scene(book):
    scenes = [add_scene(book, "Natásha’s natashas") for _ in range(2)]
    editing.set_options(book, scenes[1], {"locked": True})
    assert [len(found.edits) for found in hits(book.state, Query("natasha's"))] == [1, 1]
    replace(book, Query("natasha", "Ann", whole_words=True))
    assert [book.state.text(scene) for scene in scenes] == ["Ann’s natashas", "Natásha’s natashas"]


def test_going_back_to_a_snapshot_can_itself_be_gone_back_on(book):
    scene = add_scene(book, "First.")
    history.take_snapshot(book, "Draft")
    type_in(book, scene, "Second.")
    later = add_scene(book, "Later.")
    for expected in (["First."], ["Second.", "Later."]):
        history.restore_snapshot(book, list(book.state.snapshots)[-1])
        assert [book.state.text(s.id) for s in book.state.outline.scenes] == expected
    assert later in book.state.outline


def test_the_day_starts_from_yesterdays_words(book, monkeypatch):
    yesterday = time.time() - 86_400 * 2
    with monkeypatch.context() as patched:
        patched.setattr(time, "time", lambda: yesterday)
        scene = add_scene(book, "One two three.")
    type_in(book, scene, "One two three four five.")
    assert history.words_this_morning(book) == 3


def test_the_authors_words_inside_a_rewrite_stay_the_authors():
    mine = "The tide came in over the flats before the sun was up."
    theirs = mine.replace("came", "crept")
    count, ((start, end),) = Authorship([(mine, theirs)]).by_model(f"Moved here. {theirs}")
    assert (count, f"Moved here. {theirs}"[start:end]) == (1, "crept")


def test_a_slip_in_a_name_is_mended_unless_it_was_meant(book):
    entities.save_entity(book, None, "Ilse Crane", "character")
    assert respelt("He met Ilsa Crane.", book.state, "") == "He met Ilse Crane."
    assert respelt("He met Ilsa.", book.state, "Her twin Ilsa.") == "He met Ilsa."
