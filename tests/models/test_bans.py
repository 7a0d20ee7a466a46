import pytest

from ex3_models.bans import Bans

BANS = Bans(("the truth", ", her", "深吸一口气"), ("is",))


@pytest.mark.parametrize(
    ("text", "sent", "banned", "held"),
    [
        ("She told the tru", 0, None, "the tru"),
        ("She told the truth", 0, None, "the truth"),
        ("She told The Truth.", 0, "The Truth", None),
        ("She told the truthful man", 0, None, ""),
        ("They bathe truth.", 0, None, ""),
        ("She told the truth.", 12, " truth", None),
        ("She told the truth. Then", 19, None, ""),
        ("She left, her eyes", 0, ", her", None),
        ("他深吸一口气", 0, "深吸一口气", None),
        ("“It is,” she said.", 0, None, ""),
        ("“So,” it is said.", 0, "is", None),
    ],
)
def test_a_phrase_is_found_as_whole_words_and_held_back_until_then(text, sent, banned, held):
    found, safe = BANS.scan(text, sent)
    assert (found and text[found.start : found.stop]) == banned
    assert banned or text[safe:] == held
