import pytest

from ex3_models.errors import UserError
from ex3_studio.book import editing, proposals
from ex3_studio.book.outline import MAX_DEPTH
from ex3_studio.book.records import Node
from tests.support import add_scene, type_in

TEXT = "The tide came in.\n\nMaren ran."


def test_a_first_scene_gets_a_chapter(book):
    scene = editing.add(book, "book", "scene")
    assert [node.kind for node in book.state.outline.path(book.state.outline[scene])] == [
        "book",
        "chapter",
        "scene",
    ]


def test_a_new_scene_follows_the_selected_one(book):
    first, last = add_scene(book), add_scene(book)
    middle = editing.add(book, first, "scene")
    assert [scene.id for scene in book.state.outline.scenes] == [first, middle, last]


def test_edits_to_different_words_are_merged(book):
    scene = add_scene(book, TEXT)
    assert editing.save(book, scene, "text", TEXT.replace("tide", "sea"), [TEXT])
    assert editing.save(book, scene, "text", TEXT.replace("ran", "stood"), [TEXT])
    assert book.state.text(scene) == "The sea came in.\n\nMaren stood."


def test_edits_to_the_same_words_are_both_kept(book):
    scene = add_scene(book, TEXT)
    type_in(book, scene, TEXT.replace("ran", "swam"))
    assert not editing.save(book, scene, "text", TEXT.replace("ran", "stood"), [TEXT])
    (kept,) = book.state.proposals.values()
    assert (book.state.text(scene)[-5:], kept.text[-6:]) == ("swam.", "stood.")


def test_a_save_may_follow_one_that_was_never_answered(book):
    scene = add_scene(book, "One two")
    assert editing.save(book, scene, "text", "One two three", ["One", "One two"])
    assert book.state.text(scene) == "One two three"


def test_words_typed_into_a_deleted_scene_can_be_taken_back(book):
    scene = add_scene(book, "Old.")
    editing.delete(book, scene)
    assert not editing.save(book, scene, "text", "Old. New.", ["Old."])
    holder = proposals.accept(book, *book.state.proposals)
    assert book.state.text(holder) == "Old. New."


def test_a_deleted_scene_is_restored_to_its_place(book):
    scenes = [add_scene(book, text) for text in "ABC"]
    editing.delete(book, scenes[1])
    editing.restore(book, scenes[1])
    assert [book.state.text(scene.id) for scene in book.state.outline.scenes] == list("ABC")


def test_a_locked_scene_changes_for_nobody(book):
    scene = add_scene(book, TEXT)
    editing.set_options(book, scene, {"locked": True})
    assert not editing.save(book, scene, "text", "Other.", [TEXT])
    with pytest.raises(UserError, match="locked"):
        proposals.accept(book, *book.state.proposals)
    with pytest.raises(UserError, match="locked"):
        editing.delete(book, book.state.outline[scene].parent)
    assert book.state.text(scene) == TEXT


def test_the_outline_has_a_greatest_depth(book):
    def nest(parent):
        with book.change("Nest") as change:
            part = Node(id=change.new_id(Node), kind="part")
            editing.insert(change, change.before.outline[parent], [part], None)
            return part.id

    parent = "book"
    for _ in range(MAX_DEPTH - 1):
        parent = nest(parent)
    with pytest.raises(UserError, match="levels deep"):
        nest(parent)
