import json
from statistics import fmean

import pytest
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

from ex3_studio.book.authorship import Authorship
from ex3_studio.book.book import Book
from ex3_studio.insight import human
from ex3_studio.insight.phrases import overused
from ex3_studio.insight.story import Story
from ex3_studio.insight.style import distinct, pace_of, self_bleu
from ex3_studio.insight.survey import Survey
from ex3_studio.insight.vocabulary import words_of
from tests.sagas import episodes, saga, written
from tests.support import QUAY, ex3, finish, type_in


def test_self_bleu_is_that_of_nltk():
    lines = [words_of(line) for line in (*QUAY.split(". "), "She looked at the water again", "Oh")]
    smoothing = SmoothingFunction().method1
    expected = fmean(
        sentence_bleu(lines[:at] + lines[at + 1 :], line, smoothing_function=smoothing)
        for at, line in enumerate(lines)
    )
    assert self_bleu(lines) == pytest.approx(expected)


def test_distinct_counts_words_and_pairs():
    words = words_of("The cat saw the cat.")
    assert (distinct(words, 1), distinct(words, 2)) == (3 / 5, 3 / 4)
    assert words_of("我们喜欢小说。") == ["我们", "喜欢", "小说"]


@pytest.mark.parametrize(
    "text", ["“Go home now,” she said. He went home. ", "她说：「快回家。」他就走。"]
)
def test_dialogue_is_the_share_of_words_in_quotes(text):
    pace = pace_of([text])
    assert (pace.words, pace.dialogue_share, pace.sentence_length) == (8, 3 / 8, 4)


def test_a_habit_is_listed_once_and_a_name_is_not():
    text = "Her voice was barely above a whisper. Maren Voss nodded slowly.\n" * 4
    found = [each.phrase for each in overused([text], human.rates("en"), ["Maren Voss"])]
    assert found == ["her voice was barely above"]


def test_the_masked_model_knows_sense_from_nonsense(equipped):
    model = equipped.masked["en"]
    sense, nonsense = model.perplexities(["She opened the door.", "Door the opened she."])
    assert sense * 10 < nonsense
    same, like, unlike = model.bert_scores(
        [("A cat sat.", other) for other in ("A cat sat.", "The cat was sitting.", "Taxes rose")]
    )
    assert same == pytest.approx(1)
    assert same > like > unlike


def test_a_models_phrases_are_set_against_the_authors_own(home, equipped):
    own = "\n\n".join([f"{QUAY} The tide ran like mad; the tide ran like mad."] * 100)
    drafted = "The tide ran like mad. A shiver ran down her spine. " * 100
    path = written(home.books / "Both", f"# One\n\n{own}\n\n{drafted}")
    survey = Survey(Story(Book.read(path), path), Authorship([("", drafted)]))
    finish(survey.take(equipped, ["style"]))
    assert survey.against_author
    assert "shiver" in survey.phrases[0].phrase
    assert not [each for each in survey.phrases if "tide" in each.phrase]


def test_after_an_edit_only_its_sentences_are_read_again(home, equipped, monkeypatch):
    with episodes(home.books / "Voyage", [2, 2]) as book:
        finish(Survey.of(book).take(equipped, ["network"]))
        scene, read = book.state.outline.scenes[0].id, []
        type_in(book, scene, f"{book.state.text(scene)} The storm was awful.")
        real = equipped.sentiment["en"].logits
        monkeypatch.setattr(equipped.sentiment["en"], "logits", lambda t: read.extend(t) or real(t))
        finish(Survey.of(book).take(equipped, ["network"]))
    assert read == ["The storm was awful."]


@pytest.mark.usefixtures("equipped")
def test_the_commands_measure_books_even_while_one_is_open(home):
    with episodes(home.books / "Voyage", [3, 4, 3]) as book:
        found = json.loads(ex3("analyze", book.path, "--json").stdout)
        assert "Maren" in ex3("analyze", book.path).stdout
        assert json.loads(ex3("analyze", book.path, "--only", "arcs", "--json").stdout).keys() == {
            "arcs"
        }
    assert found["cast"][0] == {"name": "Maren", "aliases": [], "mentions": 30}
    assert (found["network"]["nodes"], found["network"]["average_edge_weight"]) == (7, 1)
    assert [(arc["first"], arc["last"]) for arc in found["arcs"]] == [(1, 3), (4, 7), (8, 10)]
    assert found["style"]["self_bleu"] > found["style"]["human"]["self_bleu"][1]
    other = saga(home.books / "Short", [2])
    density = json.loads(ex3("compare", book.path, "--with", other, "--json").stdout)[
        "differences"
    ][0]
    assert (density["one"], density["other"]) == (pytest.approx(9 / 21), 1)


def test_a_book_with_no_text_is_refused_in_a_sentence(book):
    ended = ex3("analyze", book.path)
    assert (ended.returncode, ended.stderr) == (
        1,
        "Tides has no text yet; import or write some first.\n",
    )
