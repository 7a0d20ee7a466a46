"""The few GBNF forms that replies are held to. Every string in them has a bound."""

import json
from collections.abc import Iterable

# No markup and no line break: a small model reaches for both as soon as it may.
_BARRED = r"\n\r*#<>\[\]{}|`\\_.!?。！？:：\x22“”"
_RULES = f"""
part ::= [^{_BARRED}] | ("Mr" | "Mrs" | "Ms" | "Dr" | "St") ". "
last ::= [^{_BARRED},;，；]
"""


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(options: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, options))})"


def phrase(least: int, most: int) -> str:
    """Part of a line, with no sentence end in it, between two numbers of characters."""
    return f"part{{{least},{most}}}"


def sentence(size: int) -> str:
    """One sentence. Past `size` characters it may start no new clause, which winds it up."""
    end = "[.!?。！？]"
    return f"({phrase(6, size)} {end} | {phrase(size, size)} last{{1,{size}}} {end})"


def grammar(*forms: str) -> str:
    """The grammar of a reply made of `forms`, one after another."""
    return f"root ::= {' '.join(forms)}{_RULES}"
