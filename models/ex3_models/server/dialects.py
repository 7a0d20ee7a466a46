"""What OpenAI's interface leaves to each server: grammars, samplers, and carrying on a reply."""

import json
import re
from dataclasses import replace
from typing import Any, Literal

from ex3_models.engine import Request
from ex3_models.grammar import literal

Dialect = Literal["llamacpp", "vllm", "schema"]
"""The last is for any other server, such as Ollama or LM Studio, which takes only JSON schemas."""

_QUOTE_TOKENS = 4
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


def for_a_schema(request: Request) -> Request:
    """A schema holds a reply from its very start, so the opening has to be part of it.

    Prose would be written all over again that way, and so goes without its grammar.
    """
    if not request.grammar or request.length:
        return replace(request, grammar=None)
    rules = request.grammar.replace("root ::=", "rest ::=", 1)
    whole = f"root ::= {literal(request.opening)} rest\n{rules}"
    tokens = request.max_tokens + len(request.opening.encode()) // 2 + _QUOTE_TOKENS
    return replace(request, opening="", grammar=whole, max_tokens=tokens)


def extras(dialect: Dialect, request: Request) -> dict[str, Any]:
    """The fields of a request that are not OpenAI's own."""
    grammar, sampling, carries_on = request.grammar, request.sampling, bool(request.opening)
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
