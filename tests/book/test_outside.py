import pytest

from ex3_studio.book import editing
from ex3_studio.book.book import Book
from tests.support import QUAY, add_scene, type_in

OURS, THEIRS = QUAY.replace("At dawn", "At dusk"), QUAY.replace("her lamp", "her old lamp")
BOTH = OURS.replace("her lamp", "her old lamp")


@pytest.fixture
def scene(book):
    made = add_scene(book, QUAY)
    type_in(book, made, OURS)
    return made


def save_file(book, name, text):
    (book.path / "scenes" / f"{name}.md").write_text(text)
    book.refresh()


def kept(book):
    return [proposal.text for proposal in book.state.proposals.values()]


def test_an_outside_edit_of_an_older_version_is_merged_each_time_it_is_saved(book, scene):
    save_file(book, scene, THEIRS)
    assert (book.path / "scenes" / f"{scene}.md").read_text() == book.state.text(scene) == BOTH
    save_file(book, scene, f"{THEIRS} She slept.")
    assert (book.state.text(scene), kept(book)) == (f"{BOTH} She slept.", [])


@pytest.mark.parametrize("text", [BOTH, "Something else altogether."])
def test_an_outside_edit_of_the_present_version_is_just_taken(book, scene, text):
    save_file(book, scene, text)
    assert (book.state.text(scene), kept(book)) == (text, [])


def test_where_an_outside_edit_meets_the_studios_both_are_kept(book, scene):
    type_in(book, scene, ours := OURS.replace("At dusk", "Late one cold evening"))
    save_file(book, scene, theirs := QUAY.replace("At dawn", "At noon"))
    assert (book.state.text(scene), kept(book)) == (theirs, [ours])


@pytest.mark.parametrize("name", ["{} (Ann's conflicted copy 2027-01-04)", "{}.sync-conflict-2027"])
def test_a_conflict_copy_is_merged_once_even_if_the_studio_was_closed(book, scene, name):
    book.close()
    (copy := book.path / "scenes" / f"{name.format(scene)}.md").write_text(THEIRS)
    with Book.open(book.path) as again:
        assert again.state.text(scene) == BOTH
        type_in(again, scene, OURS)
    with Book.open(book.path) as again:
        assert (again.state.text(scene), kept(again), copy.read_text()) == (OURS, [], THEIRS)


@pytest.mark.parametrize(
    ("name", "text"), [("{} 2", THEIRS), ("{} (conflicted copy)", QUAY.replace("dawn", "noon"))]
)
def test_a_copy_that_clashes_or_may_be_an_experiment_is_only_offered(book, scene, name, text):
    save_file(book, name.format(scene), text)
    assert (book.state.text(scene), kept(book)) == (OURS, [text])


def test_typing_on_after_a_lost_answer_is_merged(book, scene):
    first = f"{QUAY} She"
    assert editing.save(book, scene, "text", first, [QUAY])
    assert editing.save(book, scene, "text", f"{first} slept.", [QUAY, first])
    assert book.state.text(scene) == f"{OURS} She slept."


def test_typing_on_after_a_clash_makes_one_kept_version_and_not_many(book, scene):
    first, second = (QUAY.replace("dawn", words) for words in ("no", "noon"))
    assert not editing.save(book, scene, "text", first, [QUAY])
    assert not editing.save(book, scene, "text", second, [first])
    assert (book.state.text(scene), kept(book)) == (OURS, [second])
