"""A program that turns a Hugging Face model into an ONNX graph: `export GRAPH HEAD [int8]`.

GRAPH is a folder to make, inside the model's own.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor

_CLASSES: dict[str, Any] = {
    "embedding": transformers.AutoModel,
    "sequence": transformers.AutoModelForSequenceClassification,
    "token": transformers.AutoModelForTokenClassification,
    "masked": transformers.AutoModelForMaskedLM,
}
# The layers whose states BERTScore's authors found best, by the depth of the model.
_SCORING_LAYERS = {6: 5, 12: 8}


class _Graph(torch.nn.Module):
    def __init__(self, model: Any, head: str) -> None:
        super().__init__()
        self.model, self.head = model, head

    def forward(self, ids: Tensor, mask: Tensor, places: Tensor | None = None) -> Any:
        if places is not None:
            return self._masked(ids, mask, places)
        output = self.model(input_ids=ids, attention_mask=mask)
        if self.head != "embedding":
            return output.logits
        summed = (output.last_hidden_state * mask.unsqueeze(-1)).sum(1)
        return torch.nn.functional.normalize(summed, dim=-1)

    def _masked(self, ids: Tensor, mask: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
        """The vocabulary is scored only at `places`: it is a third of the model's weights."""
        model = self.model
        output = model.base_model(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        chosen = output.last_hidden_state.flatten(0, 1)[places]
        if hasattr(model, "cls"):
            logits = model.cls(chosen)
        else:
            chosen = model.vocab_layer_norm(model.activation(model.vocab_transform(chosen)))
            logits = model.vocab_projector(chosen)
        layer = _SCORING_LAYERS[model.config.num_hidden_layers]
        return output.hidden_states[layer], logits.log_softmax(-1)


def export(graph: Path, head: str, quantized: bool) -> None:
    folder = graph.parent
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = _CLASSES[head].from_pretrained(folder, dtype=torch.float32, attn_implementation="eager")
    # With padding, or the trace would take it that there never is any.
    sample = tokenizer(["A sentence to trace.", "One."], padding=True, return_tensors="pt")
    inputs = {"ids": sample["input_ids"], "mask": sample["attention_mask"]}
    axes = {name: {0: "texts", 1: "tokens"} for name in inputs}
    if head == "masked":
        inputs["places"], axes["places"] = torch.tensor([1, 2]), {0: "places"}
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        made = Path(scratch, "graph")
        tokenizer.save_pretrained(made)
        exact = Path(scratch, "exact.onnx") if quantized else made / "model.onnx"
        torch.onnx.export(
            _Graph(model, head).eval(),
            tuple(inputs.values()),
            exact,
            input_names=list(inputs),
            dynamic_axes=axes,
            dynamo=False,
        )
        if quantized:
            # Seven bits: processors without VNNI overflow on eight.
            quantize_dynamic(
                exact,
                made / "model.onnx",
                ["MatMul", "Gather"],
                per_channel=True,
                reduce_range=True,
                weight_type=QuantType.QInt8,
            )
        made.rename(graph)


if __name__ == "__main__":
    export(Path(sys.argv[1]), sys.argv[2], quantized=sys.argv[3:] == ["int8"])
