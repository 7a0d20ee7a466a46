"""What a GGUF file says of its model: its shape, and a mark that tells it from any other."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from ex3_models.disk import replace_file
from ex3_models.errors import UserError

TRAINABLE = ("llama", "qwen2", "qwen3")


def fingerprint(final_norm: bytes) -> str:
    """No quantization touches the last norm, so all files of one model have the same mark."""
    return hashlib.blake2b(final_norm, digest_size=8).hexdigest()


class Blueprint(BaseModel):
    architecture: str
    fingerprint: str
    config: dict[str, Any] = {}
    """As transformers takes it. Empty for a model that cannot be trained here."""
    layer_parameters: int = 0
    """Of all the layers: everything but the embeddings and the output."""

    @classmethod
    def of(cls, model: Path, cache: Path) -> Blueprint:
        """Reading a GGUF's header takes seconds, so the answer is kept in `cache`."""
        status = model.stat()
        stamp = f"{model.resolve()} {status.st_size} {status.st_mtime_ns}"
        file = cache / f"{hashlib.sha256(stamp.encode()).hexdigest()[:16]}.json"
        with suppress(FileNotFoundError, ValidationError):
            return cls.model_validate_json(file.read_bytes())
        try:
            blueprint = _read(model)
        except (ValueError, KeyError, IndexError) as error:
            raise UserError(
                f"{model.name} is not a whole GGUF model; download it again, or choose another."
            ) from error
        cache.mkdir(parents=True, exist_ok=True)
        replace_file(file, blueprint.model_dump_json().encode())
        return blueprint

    def require_trainable(self, name: str) -> None:
        if not self.config:
            raise UserError(
                f"Only dense Llama, Qwen2 and Qwen3 models can learn a style, and {name} is not "
                f"one ({self.architecture}); choose another model."
            )


def _read(model: Path) -> Blueprint:
    import gguf

    reader = gguf.GGUFReader(model)
    tensors = {tensor.name: tensor for tensor in reader.tensors}
    architecture = reader.fields["general.architecture"].contents()
    mark = fingerprint(tensors["output_norm.weight"].data.astype("float32").tobytes())

    def value(key: str, usual: object = None) -> Any:
        field = reader.get_field(f"{architecture}.{key}")
        return field.contents() if field else usual

    stretched = value("rope.scaling.type", "none") != "none"
    if architecture not in TRAINABLE or value("expert_count") or stretched:
        return Blueprint(architecture=architecture, fingerprint=mark)
    width, heads = value("embedding_length"), value("attention.head_count")
    config = {
        "model_type": architecture,
        "vocab_size": int(tensors["token_embd.weight"].shape[1]),
        "hidden_size": width,
        "intermediate_size": value("feed_forward_length"),
        "num_hidden_layers": value("block_count"),
        "num_attention_heads": heads,
        "num_key_value_heads": value("attention.head_count_kv", heads),
        "head_dim": value("attention.key_length", width // heads),
        "max_position_embeddings": value("context_length"),
        "rms_norm_eps": value("attention.layer_norm_rms_epsilon"),
        "rope_parameters": {"rope_type": "default", "rope_theta": value("rope.freq_base", 1e4)},
        "tie_word_embeddings": "output.weight" not in tensors,
        "attention_bias": "blk.0.attn_q.bias" in tensors,
    }
    layers = sum(int(t.n_elements) for name, t in tensors.items() if name.startswith("blk."))
    return Blueprint(
        architecture=architecture, fingerprint=mark, config=config, layer_parameters=layers
    )
