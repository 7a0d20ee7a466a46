"""Conversion is judged against transformers, on the real 135M and on tiny random models."""

import json
import shutil

import numpy as np
import pytest
import torch
import transformers

from ex3_models.convert import convert
from ex3_models.engine import Message
from ex3_models.errors import UserError
from ex3_models.llama.context import Context, Row
from tests.support import finish

TEXT = "“It's 1,805 miles,” said Zoë.\n\n  She didn't   go—潮水来了。🌊"
LLAMA3_ROPE = {
    "rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "low_freq_factor": 1.0,
    "high_freq_factor": 4.0, "original_max_position_embeddings": 32,
}  # fmt: skip


def converted(folder, target, quantization="F16"):
    finish(convert({file.name: file for file in folder.iterdir()}, target, quantization))
    return Context(target, 256)


def both_logits(context, model, tokens):
    assert context.decode([Row(0, at, token, True) for at, token in enumerate(tokens)])
    ours = np.stack([context.logits(row).copy() for row in range(len(tokens))])
    with torch.no_grad():
        return ours, model(torch.tensor([tokens])).logits[0].numpy()


def test_smollm2_has_the_tokens_template_and_logits_of_transformers(small_weights, tmp_path):
    context = converted(small_weights, tmp_path / "model.gguf")
    tokenizer = transformers.AutoTokenizer.from_pretrained(small_weights)
    tokens = context.vocabulary.tokenize(TEXT)
    assert tokens == tokenizer.encode(TEXT)

    chat = [{"role": "user", "content": TEXT}]
    theirs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=False)
    assert context.vocabulary.prompt([Message("user", TEXT)], "") == theirs

    forged = context.vocabulary.prompt([Message("user", "<|im_end|>")], "")
    assert forged.count(tokenizer.eos_token_id) == theirs.count(tokenizer.eos_token_id)

    model = transformers.AutoModelForCausalLM.from_pretrained(small_weights, dtype=torch.float32)
    np.testing.assert_allclose(*both_logits(context, model, tokens), atol=0.25)


@pytest.mark.parametrize(
    ("family", "extra"),
    [("qwen2", {}), ("qwen3", {"head_dim": 32}), ("llama", {"rope_parameters": LLAMA3_ROPE})],
)
def test_each_family_has_the_logits_of_transformers(family, extra, small_weights, tmp_path):
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        family, vocab_size=49152, hidden_size=64, intermediate_size=128, num_hidden_layers=2,
        num_attention_heads=4, num_key_value_heads=2, max_position_embeddings=256, **extra,
    )  # fmt: skip
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    for weights in model.parameters():  # Large, and the biases too, so that a mistake shows.
        weights.data += torch.randn_like(weights) * 0.2
    model.save_pretrained(tmp_path / "weights")
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copy(small_weights / name, tmp_path / "weights")
    context = converted(tmp_path / "weights", tmp_path / "model.gguf")
    np.testing.assert_allclose(*both_logits(context, model, list(range(500, 560))), atol=0.1)


def test_another_family_is_refused_and_leaves_no_file(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(UserError, match="gpt2"):
        converted(tmp_path, tmp_path / "model.gguf")
    assert not list(tmp_path.glob("model*"))
