import pytest
from hypothesis import given
from hypothesis import strategies as st

from ex3_models.errors import UserError
from ex3_studio import diff
from ex3_studio.book import arranging, editing, history
from ex3_studio.book.anchors import anchor_at
from ex3_studio.book.marks import place_of
from ex3_studio.book.records import Sketch
from ex3_studio.review import amendments, comments
from ex3_studio.review.trying import try_expanding
from ex3_studio.run import Trial
from tests.support import QUAY, add_scene, type_in


@pytest.fixture
def scene(book):
    return add_scene(book, QUAY, "Maren meets Tobias.")


def comment_on(book, scene, words, after=""):
    text = book.state.text(scene)
    start = text.index(words, text.index(after))
    comments.comment(book, scene, "Why?", anchor_at(text, start, start + len(words)))


def marked(book):
    """The one comment's scene, with brackets round its words."""
    (thread,) = book.state.threads.values()
    text, place = book.state.text(thread.node), place_of(book.state, thread)
    return place and f"{text[: place[0]]}[{text[slice(*place)]}]{text[place[1] :]}"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("At dawn", "Maren gave a sigh. At dawn", "and [Maren gave] him"),
        ("Maren gave him", "Maren then gave him", "and [Maren then gave] him"),
        ("Maren gave him", "Marin gave him", "and [Marin gave] him"),
    ],
)
def test_a_comment_follows_its_words(book, scene, old, new, expected):
    comment_on(book, scene, "Maren gave")
    type_in(book, scene, QUAY.replace(old, new))
    assert expected in marked(book)


def test_a_comment_on_a_deleted_word_does_not_jump_to_another_and_comes_back_with_it(book, scene):
    comment_on(book, scene, "Maren", after="The gulls")
    type_in(book, scene, QUAY.replace("The gulls followed Maren home. ", ""))
    assert marked(book) is None
    other = add_scene(book, "Next day. The gulls followed Maren home. Later still.")
    assert marked(book) == "Next day. The gulls followed [Maren] home. Later still."
    assert [thread.node for thread in book.state.threads.values()] == [other]


def test_a_comment_survives_a_split_a_merge_and_a_snapshot(book, scene):
    history.take_snapshot(book, "Before")
    comment_on(book, scene, "gulls")
    arranging.split(book, scene, QUAY.index("The gulls"))
    assert marked(book).startswith("The [gulls]")
    arranging.merge_next(book, scene)
    assert "sighed.\n\nThe [gulls]" in marked(book)
    history.restore_snapshot(book, next(iter(book.state.snapshots)))
    assert "sighed. The [gulls]" in marked(book)


def test_suggestions_change_nothing_until_accepted_and_then_in_any_order(book, scene):
    theirs = QUAY.replace("walked", "ran").replace("her scarf", "her red scarf") + " It was late."
    type_in(book, scene, f"Prologue. {QUAY}")
    with book.signed("Eve"):
        assert amendments.suggest_prose(book, scene, QUAY, theirs) == 3
    assert book.state.text(scene) == f"Prologue. {QUAY}"
    first, second, third = book.state.amendments
    with book.signed("Ann"):
        amendments.accept_amendments(book, [second])
        amendments.accept_amendments(book, [third, first])
    assert book.state.text(scene) == f"Prologue. {theirs}"
    entry = next(history.versions(book, scene)).entry
    assert (entry.label, entry.maker.name) == ("Accept what Eve suggested", "Ann")


def test_a_suggestion_for_words_that_the_author_has_changed_cannot_overwrite_them(book, scene):
    amendments.suggest_prose(book, scene, QUAY, QUAY.replace("walked", "ran"))
    type_in(book, scene, own := QUAY.replace("walked", "limped"))
    with pytest.raises(UserError, match="have changed"):
        amendments.accept_amendments(book, list(book.state.amendments))
    assert book.state.text(scene) == own


def test_the_outline_can_be_reworded_moved_cut_and_added_to(book, scene):
    second, third = add_scene(book, "Two."), add_scene(book, "Three.")
    amendments.suggest_outline(book, scene, "reword", [Sketch(summary="Maren avoids Tobias.")])
    amendments.suggest_outline(book, third, "move", target_id=scene, side="before")
    amendments.suggest_outline(book, second, "cut")
    amendments.suggest_outline(
        book, scene, "add", [Sketch(summary="A storm."), Sketch(summary="Calm.")]
    )
    type_in(book, scene, "Maren meets Tobias. He lies.", "summary")
    for key in list(book.state.amendments):
        amendments.accept_amendments(book, [key])
    state = book.state
    assert [s.summary or state.text(s.id) for s in state.outline.scenes] == [
        "Three.", "Maren avoids Tobias. He lies.", "A storm.", "Calm.",
    ]  # fmt: skip
    assert state.text(second) == "Two."


def test_a_suggestion_that_could_not_be_accepted_is_refused_at_once(book, scene):
    with pytest.raises(UserError, match="cannot go inside itself"):
        amendments.suggest_outline(book, book.state.outline[scene].parent, "move", target_id=scene)


def test_a_trial_leaves_the_book_as_it_was(book, scene, run, engine):
    editing.set_options(book, scene, {"locked": True, "words": 60})
    version, outline = book.version, book.state.outline
    trials = [
        report
        for node in (outline[scene], outline.chapters[0])
        for report in try_expanding(run, node, "Tobias runs.")
        if isinstance(report, Trial)
    ]
    assert "Tobias runs." in engine.prose_prompts[0]
    assert [(bool(t.text), len(t.sketches)) for t in trials] == [(True, 0), (False, 2)]
    assert (book.version, book.journal.latest) == (version, version)


@given(st.lists(st.integers(0, 299), max_size=8))
def test_a_text_too_long_to_align_at_once_is_still_compared_word_by_word(places):
    old = [f"w{number}" for number in range(300)]
    new = " ".join("new" if at in places else word for at, word in enumerate(old))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diff, "_MAX_TOKENS", 150)
        found = diff.edits(" ".join(old), new)
    assert diff.applied(" ".join(old), found) == new
    assert sum(len(edit.text.split()) for edit in found) == len(set(places))
