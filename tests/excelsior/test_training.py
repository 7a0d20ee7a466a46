"""Real training, in its own process, judged against peft and transformers."""

import json
import os
import socket
import subprocess
from contextlib import closing
from dataclasses import replace
from threading import Event

import numpy as np
import peft
import pytest
import torch
import transformers

from ex3_models.engine import Lora
from ex3_models.errors import UserError
from ex3_models.llama.context import Context, Row
from ex3_models.llama.vocabulary import vocabulary_of
from ex3_models.lora import loading, strands
from ex3_models.lora.crew import Crew
from ex3_models.lora.loss import reply_loss
from ex3_models.lora.recipe import Thrift
from ex3_models.lora.saving import save_adapter
from ex3_studio.excelsior.teaching import Course, prepare, train
from tests.support import EX3, ex3, finish, shown, trainers
from tests.tiny import CPU, FAMILIES, lamp_book, tiny_model

TOKENS = list(range(500, 560))


@pytest.fixture
def begin(host, tmp_path):
    """Prepares an adapter for a GGUF. The scripted engine does the reading."""
    host.device = CPU
    book = lamp_book(tmp_path / "lamps")

    def begin(model, name="lamps", steps=3, weights="", **recipe):
        course = Course(name, (book,), steps=steps, weights=str(weights), model=str(model))
        adapter = finish(prepare(course, host, Event()))
        label = adapter.label
        label.recipe = label.recipe.model_copy(update={"step_tokens": 200, **recipe})
        adapter.store(label)
        return adapter

    return begin


@pytest.fixture
def tiny(tmp_path, small_weights):
    return tiny_model(tmp_path, small_weights)[1]


def llama_logits(model, lora):
    context = Context(model, 256)
    context.apply(lora and context.load_adapter(lora))
    assert context.decode([Row(0, at, token, True) for at, token in enumerate(TOKENS)])
    return np.stack([context.logits(row).copy() for row in range(len(TOKENS))])


@torch.no_grad()
def torch_logits(model):
    return model(torch.tensor([TOKENS])).logits[0].numpy()


def assert_agree(model, gguf, adapter, plain):
    theirs = torch_logits(model)
    assert np.abs(theirs - plain).max() > 2  # Or agreeing would show nothing.
    np.testing.assert_allclose(llama_logits(gguf, Lora(adapter)), theirs, atol=0.1)


@pytest.mark.parametrize(("family", "extra"), FAMILIES)
def test_a_book_becomes_an_adapter_with_the_logits_of_peft(
    family, extra, begin, host, small_weights, tmp_path
):
    model, gguf = tiny_model(tmp_path, small_weights, family, **extra)
    adapter = begin(gguf)
    finish(train(adapter, host, Event()))
    (_, before), (_, after) = adapter.curve.held_out[0], adapter.curve.best
    assert after < before
    plain = torch_logits(model)
    assert_agree(peft.PeftModel.from_pretrained(model, adapter.folder), gguf, adapter.gguf, plain)


@pytest.mark.parametrize(("family", "extra"), FAMILIES)
def test_a_large_adapter_on_q_and_k_alone_has_the_logits_of_peft(
    family, extra, begin, host, small_weights, tmp_path
):
    original, gguf = tiny_model(tmp_path, small_weights, family, **extra)
    recipe = begin(gguf).label.recipe
    model = loading.from_gguf(gguf, host.blueprint(gguf), recipe, torch.device("cpu"))
    plain = torch_logits(model)
    np.testing.assert_allclose(plain, torch_logits(original), atol=0.05)
    model = loading.adapted(model, recipe)
    for name, weights in model.named_parameters():
        if "q_proj.lora_B" in name or "k_proj.lora_B" in name:
            weights.data.normal_(std=0.3)
    save_adapter(model, tmp_path / "large.gguf")
    assert_agree(model, gguf, tmp_path / "large.gguf", plain)


def test_one_pass_over_a_chapter_has_the_gradient_of_transformers_on_each_example(begin, tiny):
    adapter = begin(tiny)
    with vocabulary_of(tiny) as vocabulary:
        each = [strands.strand_of(e, vocabulary) for e in adapter.examples if e.held_out][-2:]
    (braid,) = strands.braided(each)
    weights = tiny.parent / "weights"
    tokenizer = transformers.AutoTokenizer.from_pretrained(weights)
    replies = [e.reply + "<|im_end|>" for e in adapter.examples[-2:]]
    assert tokenizer.decode([braid.tokens[at] for at in braid.targets]) == "".join(replies)

    def loaded():
        return transformers.AutoModelForCausalLM.from_pretrained(weights)

    ours = loading.adapted(loaded(), adapter.label.recipe)
    theirs = peft.get_peft_model(loaded(), loading.lora_config(16))
    for mine, other in zip(ours.parameters(), theirs.parameters(), strict=True):
        if mine.requires_grad:
            other.data.copy_(mine.data.normal_(std=0.05))
    expected = 0
    for strand in each:
        tokens = torch.tensor([strand.tokens])
        labels = tokens.masked_fill(torch.arange(tokens.shape[1]) < strand.targets[0], -100)
        loss = theirs(tokens, labels=labels).loss * len(strand.targets)
        loss.backward()
        expected += loss.item()
    assert reply_loss(ours, braid, 1.0) == pytest.approx(expected, rel=1e-5)
    for mine, other in zip(ours.parameters(), theirs.parameters(), strict=True):
        if mine.requires_grad:
            torch.testing.assert_close(mine.grad, other.grad, atol=1e-2, rtol=1e-3)


def test_two_processes_learn_what_one_does(begin, tiny, host):
    alone, together = begin(tiny, "alone", step_tokens=400), begin(tiny, "together")
    finish(train(alone, host, Event()))
    finish(train(together, host, Event(), Crew(processes=2)))
    assert together.curve.training == pytest.approx(alone.curve.training, rel=1e-3)
    assert together.curve.best == pytest.approx(alone.curve.best, rel=1e-3)


def test_a_killed_trainer_resumes_to_the_same_adapter_using_less_memory(begin, tiny, host):
    whole, broken = begin(tiny, "whole", steps=24), begin(tiny, "broken", steps=24)
    finish(train(whole, host, Event()))

    def until_killed():
        for progress in train(broken, host, Event()):
            if progress.done:
                with pytest.raises(UserError, match="learning a style"):
                    host.engine()
                with pytest.raises(UserError, match="being trained"):
                    broken.delete()
                for process in trainers():
                    process.kill()

    with pytest.raises(UserError, match=r"ran out of memory.*resume"):
        until_killed()
    assert host.engine()
    assert not broken.curve.ended
    assert broken.label.recipe.thrift == Thrift.CHECKPOINTS
    finish(train(broken, host, Event()))
    assert broken.curve.training == pytest.approx(whole.curve.training, rel=1e-3)


def test_stopping_ends_the_trainer(begin, tiny, host):
    with closing(train(begin(tiny), host, Event())) as work:
        next(work)
        assert trainers()
    assert not trainers()
    assert not host.lent


def test_overfitting_stops_training_and_the_best_adapter_is_kept(begin, tiny, host):
    adapter = begin(tiny, steps=400, learning_rate=0.02)
    finish(train(adapter, host, Event()))
    curve = adapter.curve
    assert "by heart" in curve.ended
    assert len(curve.training) < 400
    assert curve.best == curve.held_out[-3]
    model = transformers.AutoModelForCausalLM.from_pretrained(tiny.parent / "weights")
    model = peft.PeftModel.from_pretrained(model, adapter.folder)
    with vocabulary_of(tiny) as vocabulary:
        held = [strands.strand_of(e, vocabulary) for e in adapter.examples if e.held_out]
    loss = sum(reply_loss(model, strand) for strand in held) / strands.trained(held)
    assert loss == pytest.approx(curve.best[1], rel=0.01)


def test_four_bits_learn_from_the_gguf_and_from_the_weights(begin, tiny, host):
    for name, weights in (("gguf", ""), ("weights", tiny.parent / "weights")):
        adapter = begin(tiny, name, weights=weights, thrift=Thrift.FOUR_BITS)
        finish(train(adapter, host, Event()))
        assert adapter.curve.best[1] < adapter.curve.held_out[0][1]
        assert np.abs(llama_logits(tiny, Lora(adapter.gguf)) - llama_logits(tiny, None)).max() > 1


def test_the_weights_of_another_model_are_refused(begin, tiny, host, small_weights):
    recipe = begin(tiny).label.recipe
    with pytest.raises(UserError, match="not the model that the GGUF was made from"):
        loading.from_weights(str(small_weights), host.blueprint(tiny), recipe, torch.device("cpu"))


def test_two_machines_make_one_adapter(begin, tiny, tmp_path):
    begin(tiny)  # Which extracts the book.
    with socket.create_server(("127.0.0.1", 0)) as free:
        leader = f"127.0.0.1:{free.getsockname()[1]}"
    command = [*EX3, "train", tmp_path / "lamps", "--model", tiny, "--name", "x", "--steps", "2"]
    machines = [
        subprocess.Popen(
            [*command, "--json", "--machines", "2", "--machine", number, "--leader", leader],
            env=os.environ | {"EX3_HOME": str(tmp_path / number), "GLOO_SOCKET_IFNAME": "lo"},
            stdout=subprocess.PIPE,
        )
        for number in "01"
    ]
    told = [json.loads(machine.communicate(timeout=200)[0]) for machine in machines]
    assert told[0]["held_out_loss_after"] < told[0]["held_out_loss_before"]
    first, second = (tmp_path / number / "adapters/x/adapter.gguf" for number in "01")
    assert first.read_bytes() == second.read_bytes()


def test_the_command_line_trains_the_135m_and_writes_with_it(small_model, tiny, tmp_path):
    book, new = lamp_book(tmp_path / "lamps", 2), tmp_path / "new"
    command = ("train", book, "--model", small_model, "--name", "lamps", "--json", "--steps")
    trained = ex3(*command, 2)
    told = json.loads(trained.stdout)
    assert "Training takes about" in trained.stderr
    assert told["held_out_loss_after"] < told["held_out_loss_before"]
    assert told["tokens_per_second"] > 0
    assert told["sample"]["before"] != told["sample"]["after"]
    assert "already a style called “lamps”" in ex3(*command, 3).stderr
    assert "lamps: smollm2-135m on The Lamps" in ex3("adapters").stdout

    ex3("new", new, "--premise", "Ann Lee mends nets.", "--words", 40, "--scenes", 1)
    refused = ex3("write", new, "--model", tiny, "--adapter", "lamps")
    assert "trained on smollm2-135m, not on llama" in refused.stderr
    assert not ex3("write", new, "--model", small_model, "--adapter", told["adapter"]).returncode
    assert shown(new)["words"] > 20


def test_a_name_cannot_lead_out_of_the_rack(host, tiny, tmp_path):
    course = Course("x", (lamp_book(tmp_path / "lamps"),), model=str(tiny))
    for name in ("../x", "a/b", "..", " ", "x" * 61):
        with pytest.raises(UserError, match="needs a name"):
            finish(prepare(replace(course, name=name), host, Event()))
