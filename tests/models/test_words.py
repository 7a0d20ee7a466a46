import pytest

from ex3_models.words import count_words, sentences, whole_sentences


@pytest.mark.parametrize(
    ("text", "words"), [("It's a well-kept — secret.", 4), ("潮水来了。OK", 5), ("* * *", 0)]
)
def test_words_are_counted_as_a_writer_would(text, words):
    assert count_words(text) == words


def test_a_title_or_a_speech_tag_does_not_end_a_sentence():
    text = "Mr. J. Bell came. “Why?” she asked. 他走了。她没走。"
    assert sentences(text) == ["Mr. J. Bell came.", "“Why?” she asked.", "他走了。", "她没走。"]


def test_an_open_quotation_is_not_a_finished_sentence():
    assert whole_sentences("He left. “Wait. Come back. I") == "He left."
