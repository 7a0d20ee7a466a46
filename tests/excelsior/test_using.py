"""Writing in a style: the engine, the refusals, and the flag on borrowed words."""

from contextlib import closing
from dataclasses import replace
from threading import Event

import pytest
import torch

from ex3_models.engine import Finished, Lora, Message, Request
from ex3_models.errors import UserError
from ex3_models.llama.engine import LlamaEngine
from ex3_models.lora import loading
from ex3_models.lora.blueprint import Blueprint
from ex3_models.lora.examples import Example
from ex3_models.lora.rack import Label
from ex3_models.lora.recipe import Recipe, Thrift, fit
from ex3_models.lora.saving import save_adapter
from ex3_studio.book import proposals
from ex3_studio.excelsior.borrowing import borrowings
from ex3_studio.excelsior.teaching import use_style
from ex3_studio.run import Notice, replies
from ex3_studio.studio.tasks import Task, perform
from ex3_ui.views.node import node_view
from tests.support import add_scene, finish, type_in
from tests.tiny import CPU, tiny_model

LINE = "It was a dark and stormy night, and the rain fell in torrents on the roofs of London"
HAN = "话说天下大势，分久必合，合久必分。周末七国分争，并入于秦"
RECIPE = Recipe(device=CPU, learning_rate=1)


@pytest.fixture
def style(host, small_weights, tmp_path):
    """A strong, random adapter called "storm", for the chosen model."""
    gguf = finish(host.choose(str(tiny_model(tmp_path, small_weights)[1])))
    blueprint, adapter = host.blueprint(gguf), host.rack.place("storm")
    label = Label(
        base="llama", model=gguf, fingerprint=blueprint.fingerprint, books=[], job="", recipe=RECIPE
    )
    adapter.begin(label, [Example((), "", text, "middle", "Storms, One") for text in (LINE, HAN)])
    model = loading.from_gguf(gguf, blueprint, RECIPE, torch.device("cpu"))
    model = loading.adapted(model, RECIPE)
    for name, weights in model.named_parameters():
        if "lora_B" in name:
            weights.data.normal_(std=0.3)
    save_adapter(model, adapter.gguf)
    return adapter


def test_one_engine_answers_with_and_without_an_adapter(style):
    plain = Request((Message("user", "Tell me of the sea. " * 9),), 12)
    styled, weak, off = (replace(plain, lora=Lora(style.gguf, s)) for s in (1, 0.4, 0))
    with closing(LlamaEngine(style.label.model)) as engine:
        alone = [replies(engine, [request], Event())[0] for request in (plain, styled, weak, off)]
        assert len(set(alone[:3])) == 3
        assert alone[3] == alone[0]
        assert replies(engine, [styled, plain, weak], Event()) == [alone[1], alone[0], alone[2]]

        def tokens_read(request):
            answers = engine.stream([request], Event())
            return next(answer.read for answer in answers if isinstance(answer, Finished))

        tokens_read(styled)
        assert tokens_read(plain) > 50  # What was read under the adapter is no use without it,
        assert tokens_read(styled) == 1  # and is still there afterwards.
        style.gguf.write_bytes(b"not a model")
        with pytest.raises(UserError, match="“storm” could not be loaded"):
            replies(engine, [styled], Event())
        assert replies(engine, [plain], Event()) == alone[:1]


def test_a_style_plans_and_writes_but_never_reads(style, host, book, engine):
    use_style(book, host, "storm", 0.7)
    finish(perform(Task("advance"), book, host, Event()))
    made_up = [r for r in engine.requests if r.sampling.temperature]
    assert {r.lora for r in made_up} == {Lora(style.gguf, 0.7)}
    assert {r.lora for r in engine.requests if r not in made_up} == {None}


def test_a_style_for_another_model_is_refused_by_name(style, host, book, small_weights, tmp_path):
    use_style(book, host, "storm")
    finish(host.choose(str(tiny_model(tmp_path / "other", small_weights, "qwen2", seed=1)[1])))
    with pytest.raises(UserError, match="“storm” was trained on llama, not on qwen2"):
        finish(perform(Task("advance"), book, host, Event()))
    add_scene(book, "Maren Voss went home.")
    finish(perform(Task("extract"), book, host, Event()))
    style.delete()
    with pytest.raises(UserError, match="no style called “storm”"):
        finish(perform(Task("advance"), book, host, Event()))


def test_a_long_run_of_a_training_book_is_found_whatever_its_punctuation(style):
    lora, said = Lora(style.gguf), "a DARK and stormy night; and the rain fell in torrents on"
    (found,) = borrowings(lora, f"She thought it {said} Mars.")
    assert (found.words, found.source) == (said, "Storms, One")
    assert not borrowings(lora, said.removesuffix(" on"))
    assert not borrowings(lora, said, own=LINE)
    assert [found.words for found in borrowings(lora, f"他说：{HAN}了。")] == [HAN]
    assert not borrowings(lora, HAN[:16])


def test_the_flag_follows_a_draft_into_the_book_until_the_words_change(style, host, book, engine):
    scene = add_scene(book, summary="It rains.")
    engine.answer = lambda r: f" {LINE}. {'She ran off. ' * 200}" if r.length else None
    reports = list(perform(Task("write", scene, adapter="storm"), book, host, Event()))
    assert any(isinstance(r, Notice) and "repeats Storms, One" in r.text for r in reports)

    def view():
        return node_view(book.state, book.state.outline[scene])

    flag = [{"words": LINE, "source": "Storms, One"}]
    assert view()["proposals"][0]["borrowed"] == flag
    proposals.accept(book, view()["proposals"][0]["id"])
    assert view()["borrowed"] == flag
    type_in(book, scene, book.state.text(scene).replace("stormy", "windy"))
    assert view()["borrowed"] == []


def test_presets_give_up_speed_as_memory_gets_short():
    config = {"hidden_size": 4096, "intermediate_size": 12288, "num_hidden_layers": 36,
              "num_attention_heads": 32, "num_key_value_heads": 8, "head_dim": 128,
              "vocab_size": 151936, "tie_word_embeddings": False}  # fmt: skip
    model = Blueprint(architecture="qwen3", fingerprint="", config=config, layer_parameters=6.95e9)

    def fitted(gigabytes, preset="standard", flops=1e14):
        card = {"memory": gigabytes * 1e9, "precision": "bfloat16", "flops": flops}
        card["kind"] = "cuda"
        return fit(preset, model, CPU.model_copy(update=card), 500_000, 4096)

    assert [fitted(size).recipe.thrift for size in (72, 24, 15)] == list(Thrift)
    with pytest.raises(UserError, match="choose a smaller model"):
        fitted(4)
    assert fitted(72).passes == 2
    assert fitted(72, "quick", 1e12).seconds == pytest.approx(15 * 60, rel=0.01)
