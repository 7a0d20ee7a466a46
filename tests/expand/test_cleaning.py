import pytest

from ex3_studio.expand.cleaning import clean_prose

STORY = "Maren ran.\n\n“Wait,” he said."


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>They want a scene.</think>\n{STORY}",
        f"Sure! Here is the scene you asked for:\n\n{STORY}",
        f"## The Tide\n\nScene 1:\n{STORY}",
        f"{STORY}\n\nTHE END",
        f"{STORY}\n\nThis scene shows her courage.",
    ],
)
def test_only_the_story_is_kept(reply):
    assert clean_prose(reply) == STORY
