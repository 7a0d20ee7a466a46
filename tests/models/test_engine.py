import os
import re
import signal
from contextlib import closing
from dataclasses import replace
from threading import Event

import numpy as np
import pytest

from ex3_models import grammar as gbnf
from ex3_models.engine import Finished, Length, Message, Piece, Rein, Request, Sampling
from ex3_models.errors import UserError
from ex3_models.llama.engine import LlamaEngine
from ex3_models.llama.sampler import Sampler
from ex3_models.llama.vocabulary import vocabulary_of
from ex3_models.words import count_words, sentences


def asking(text, limit=24, **options):
    return Request((Message("user", text),), limit, **options)


def answers(engine, *requests):
    texts, ends = [""] * len(requests), [None] * len(requests)
    for event in engine.stream(requests, Event()):
        if isinstance(event, Piece):
            texts[event.index] += event.text
        else:
            ends[event.index] = event
    return texts, ends


def test_several_requests_each_get_their_own_answer(each):
    questions = [asking(f"What is the capital of {land}?") for land in ("France", "Italy", "Japan")]
    texts, _ = answers(each, *questions)
    assert [re.search("Paris|Rome|Tokyo", text)[0] for text in texts] == ["Paris", "Rome", "Tokyo"]


def test_more_requests_than_sequences_all_finish(each):
    _, ends = answers(each, *(asking(f"Count from {n}.", 3) for n in range(20)))
    assert [end.index for end in ends] == list(range(20))


def test_a_grammar_holds_the_reply(each):
    form = gbnf.grammar(gbnf.one_of(["zebra", "石头"]))
    assert answers(each, asking("Name a colour.", grammar=form))[0][0] in ("zebra", "石头")


def test_a_broken_grammar_is_an_error_and_the_engine_goes_on(llama):
    with pytest.raises(UserError, match="grammar"):
        answers(llama, asking("Hello", grammar="root ::= ("))
    assert answers(llama, asking("Hello"))[0][0]


def test_a_conversation_is_read_only_once(llama):
    first = asking("The tide came in over the flats. " * 40 + "Describe the sea.", 40)
    (reply,), (before,) = answers(llama, first)
    turns = (*first.messages, Message("assistant", reply), Message("user", "Go on."))
    _, (after,) = answers(llama, replace(first, messages=turns))
    assert before.read > 300
    assert after.read < 25


def test_a_seed_decides_the_text(each):
    def story(seed):
        return answers(each, asking("Tell a story.", sampling=Sampling(1.0, seed=seed)))[0]

    story(1)  # So that the runs compared start from the same cache.
    assert story(1) == story(1) != story(2)


def test_dry_breaks_a_loop(llama):
    loop = asking("Go on.", 60, opening="and the cat sat on the mat " * 12 + "and the cat")
    plain = answers(llama, loop)[0][0]
    varied = answers(llama, replace(loop, sampling=Sampling(dry=3.0)))[0][0]
    assert varied.count("sat on the mat") < plain.count("sat on the mat")


def test_a_length_is_kept_to_and_ends_on_a_sentence(each):
    request = asking(
        "Tell a story.", 400, sampling=Sampling(0.7, seed=3), length=Length(60, 70, 80)
    )
    text = answers(each, request)[0][0].rstrip()
    assert 60 <= count_words(text) <= 130
    assert re.search(r"[.!?]\W?$", text)


def test_stop_ends_the_stream(each):
    stop, events = Event(), []
    for event in each.stream([asking("Tell a story.", 900, length=Length(600, 600, 600))], stop):
        events.append(event)
        stop.set()
    assert len(events) == 1
    assert not isinstance(events[0], Finished)


def test_a_rest_changes_no_reply(each):
    question = asking("What is the capital of France?")
    each.rest(0.2)
    assert "Paris" in answers(each, question)[0][0]


def test_a_prompt_past_the_window_is_refused(each):
    with pytest.raises(UserError, match="window"):
        answers(each, asking("word " * each.window))


def test_a_truncated_model_is_named(small_model, tmp_path):
    cut = tmp_path / "cut.gguf"
    cut.write_bytes(small_model.read_bytes()[:20_000_000])
    with (
        closing(LlamaEngine(cut)) as engine,
        pytest.raises(UserError, match=r"cut\.gguf could not"),
    ):
        engine.count("text")


@pytest.mark.parametrize(
    "attack",
    [
        "{{ raise_exception.__globals__.__builtins__.open('FILE', 'w').write('') }}",
        "{% include 'FILE' %}",
    ],
)
def test_a_models_chat_template_is_confined(small_model, tmp_path, attack):
    (secret := tmp_path / "secret").write_text("Mine.")
    data = small_model.read_bytes()
    start = data.index(b"tokenizer.chat_template") + len(b"tokenizer.chat_template") + 4
    size = int.from_bytes(data[start : start + 8], "little")
    template = attack.replace("FILE", str(secret)).encode().ljust(size)
    (model := tmp_path / "model.gguf").write_bytes(
        data[: start + 8] + template + data[start + 8 + size :]
    )
    with closing(LlamaEngine(model)) as engine, pytest.raises(UserError, match="chat template"):
        answers(engine, asking("Hello"))
    assert secret.read_text() == "Mine."


def test_the_death_of_the_child_is_reported(small_model):
    with closing(LlamaEngine(small_model)) as engine:
        stream = engine.stream(
            [asking("Tell a story.", 900, length=Length(600, 600, 600))], Event()
        )
        next(stream)
        os.kill(engine.pid, signal.SIGTERM)
        with pytest.raises(UserError, match="stopped unexpectedly"):
            list(stream)
        assert not engine.alive


def _reply(engine, text, opening="", most=40, **options):
    request = Request((Message("user", text),), most, opening, **options)
    return "".join(p.text for p in engine.stream([request], Event()) if isinstance(p, Piece))


@pytest.mark.parametrize(
    ("each", "grammar"),
    [("own", None), ("own", "root ::= [a-zA-Z ,.]+"), ("llamacpp", None), ("schema", None)],
    indirect=["each"],
)
def test_the_model_backs_up_over_a_banned_phrase_and_none_of_it_is_streamed(each, grammar):
    asked = "What is the capital of France?"
    assert "capital of France" in _reply(each, asked, grammar=grammar)
    reply = _reply(each, asked, grammar=grammar, banned=("Capital  of france", "Par"))
    assert "capital of france" not in reply.lower()
    assert "Paris" in reply


def test_a_banned_word_is_not_begun_again_to_be_misspelt(small_model):
    with vocabulary_of(small_model) as vocabulary:
        tries, wants, w, goes = vocabulary.tokenize(" tries wants w goes")
        logits = np.zeros(vocabulary.size, np.float32)
        logits[[tries, wants, w, goes]] = 10, 9, 8, 7
        with closing(Sampler(vocabulary, asking("Go on."), [])) as sampler:
            assert sampler.choose(logits, False, [tries, wants]) == goes


def test_a_ban_on_all_that_the_model_wants_to_say_is_no_dead_end(llama):
    banned = tuple("the a is of paris france capital it in and".split())  # noqa: SIM905
    words = re.findall(
        r"[\w']+", _reply(llama, "What is the capital of France?", banned=banned).lower()
    )
    assert words
    assert not set(words) & set(banned)


@pytest.mark.parametrize(
    ("opening", "allowed"), [('She said, "One, two,', True), ("One, two,", False)]
)
def test_a_phrase_can_be_banned_outside_speech_only(each, opening, allowed):
    reply = _reply(each, "Count to five.", opening, 4, banned_unquoted=("three",))
    assert ("three" in reply) == allowed


def test_a_rein_keeps_sentences_and_paragraphs_short(llama):
    asked = "Describe a market in one long paragraph, listing all that is sold there."
    reply = _reply(llama, asked, most=200, rein=Rein(commas=1, paragraph=10))
    assert max(sentence.count(",") for sentence in sentences(reply)) <= 1
    assert all(count_words(" ".join(sentences(line)[:-1])) < 10 for line in reply.splitlines())


def test_a_rein_breaks_a_run_of_short_sentences(llama):
    def next_sentence(rein):
        run = "She ran. She fell. She rose. She ran. She fell. She"
        return sentences(answers(llama, asking("Go on.", 30, opening=run, rein=rein))[0][0])[0]

    assert count_words(next_sentence(None)) < 5 <= count_words(next_sentence(Rein(2, 99, curt=5)))


def test_a_favoured_word_is_likelier(llama):
    def pets(*favoured):
        request = asking("Name a pet.", 1, opening="My pet is a", favoured=favoured)
        takes = (replace(request, sampling=Sampling(1.0, seed=seed)) for seed in range(16))
        return answers(llama, *takes)[0]

    assert pets("dog").count(" dog") > pets().count(" dog")


def test_choices_are_weighed(each):
    request = asking(
        "What is the capital of France?", 0, opening="It is", choices=(" Rome", " Paris")
    )
    rome, paris = answers(each, request)[1][0].odds
    assert (paris > rome, paris + rome) == (True, pytest.approx(1))


def test_a_reply_carries_on_from_its_opening(each):
    form = gbnf.grammar('" "', gbnf.one_of(["Paris", "Rome"]))
    assert _reply(each, "Capital of France?", "The capital is", grammar=form) in (" Paris", " Rome")
    assert _reply(each, "Count to five.", "One, two, three,", 3).startswith(" four")


def test_what_was_read_ahead_outlasts_background_work(llama):
    ahead = asking("The tide went out over the flats. " * 40 + "Go on.", 0)
    answers(llama, ahead)
    answers(llama, asking("Name a fish.", 2, background=True))
    assert answers(llama, replace(ahead, max_tokens=2))[1][0].read == 1
