"""What OpenAI's interface leaves to each server: grammars, samplers, and carrying on a reply."""

import json
import re
from typing import Any, Literal

from ex3_models.engine import Request

Dialect = Literal["llamacpp", "vllm", "schema"]
"""The last is for any other server, such as Ollama or LM Studio, which takes only JSON schemas."""

_GBNF = re.compile(r'"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|[a-z]+|\S')


def dialect_of(owner: str) -> Dialect:
    """By what `/v1/models` says owns the model."""
    known: dict[str, Dialect] = {"llamacpp": "llamacpp", "vllm": "vllm"}
    return known.get(owner, "schema")


def pattern_of(grammar: str) -> str:
    """The regular expression for a GBNF grammar in which no rule leads back to itself."""
    rules = dict(line.split(" ::= ", 1) for line in grammar.strip().split("\n"))

    def part(found: str) -> str:
        if found.startswith('"'):
            return "(" + re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", json.loads(found)) + ")"
        return f"({whole(found)})" if found in rules else found

    def whole(rule: str) -> str:
        return "".join(map(part, _GBNF.findall(rules[rule]))).replace("()", "")

    return f"^({whole('root')})$"


def extras(dialect: Dialect, request: Request, carries_on: bool) -> dict[str, Any]:
    """The fields of a request that are not OpenAI's own."""
    grammar, sampling = request.grammar, request.sampling
    if dialect == "schema":
        schema = grammar and {"type": "string", "pattern": pattern_of(grammar)}
        form = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        return {"response_format": form} if schema else {}
    fields = {"min_p": sampling.min_p, "chat_template_kwargs": {"enable_thinking": False}}
    if dialect == "vllm":
        fields |= {"continue_final_message": carries_on, "add_generation_prompt": not carries_on}
        return fields | ({"structured_outputs": {"grammar": grammar}} if grammar else {})
    # The server's DRY does not spare names, so it has to let longer runs repeat.
    dry = {"dry_multiplier": sampling.dry, "dry_allowed_length": 6, "dry_sequence_breakers": ["\n"]}
    return fields | dry | ({"grammar": grammar} if grammar else {})
