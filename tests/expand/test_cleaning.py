import pytest

from ex3_studio.book import entities
from ex3_studio.expand.cleaning import clean_prose, respelt

STORY = "Maren ran.\n\n“Wait,” he said."


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>They want a scene.</think>\n{STORY}",
        f"Sure! Here is the scene you asked for:\n\n{STORY}",
        f"## The Tide\n\nScene 1:\n{STORY}",
        f"{STORY}\n\nTHE END",
        f"{STORY} The end.",
        f"{STORY}\n\nThis scene shows her courage.",
    ],
)
def test_only_the_story_is_kept(reply):
    assert clean_prose(reply) == STORY


def test_a_name_that_is_a_letter_out_is_mended_unless_it_may_be_another(book):
    for name in ("Yun Sorrel", "Tam Reed"):
        entities.save_entity(book, None, name, "character")
    mended = respelt("He met Surrel, and then Mr. Rood and Tom.", book.state, "")
    assert mended == "He met Sorrel, and then Mr. Rood and Tom."
    assert (
        respelt("He met Sorrell and the Reeds.", book.state, "") == "He met Sorrel and the Reeds."
    )


def test_a_screenplay_loses_a_looping_line_and_keeps_a_short_answer():
    plea = "Bob: Give me the ledger before the tide turns."
    kept = clean_prose(f"Ann: No.\n{plea}\nAnn: No.\n{plea}", "screenplay")
    assert (kept.count("No."), kept.count("ledger")) == (2, 1)
