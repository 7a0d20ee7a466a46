from hypothesis import given
from hypothesis import strategies as st

from ex3_studio.diff import applied, edits, merge

texts = st.lists(st.sampled_from(["a", "bb", " ", "\n", "\n\n", ".", "潮", "🌊"]), max_size=25).map(
    "".join
)


@given(texts, texts)
def test_the_edits_turn_one_text_into_the_other(old, new):
    assert applied(old, edits(old, new)) == new


@given(texts, texts)
def test_merging_with_no_change_or_the_same_change_is_that_change(base, new):
    assert merge(base, new, base) == merge(base, base, new) == merge(base, new, new) == new


def test_a_changed_word_is_the_whole_edit():
    assert edits("The tide came in.", "The sea came in.") == [(4, 8, "sea")]


def test_two_additions_at_one_place_are_not_merged():
    assert merge("A.", "A. B.", "A. C.") is None
