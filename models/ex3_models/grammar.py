"""The few GBNF forms that replies are held to."""

import json
from collections.abc import Iterable

# No markup and no line break: a small model reaches for both as soon as it may.
_BARRED = r"\n\r*#<>\[\]{}|`\\_.!?。！？:：\x22“”"
_TITLE = '("Mr" | "Mrs" | "Ms" | "Dr" | "St") ". "'


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(options: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, options))})"


def phrase(least: int, most: int) -> str:
    """Part of a line, with no sentence end in it, between two numbers of characters."""
    return f"part{{{least},{most}}}"


def clause(size: int) -> str:
    """So many characters without a comma."""
    return f"last{{{size}}}"


def sentence(size: int) -> str:
    """One sentence. Past `size` characters it may start no new clause, which winds it up.

    Its bound is the request's tokens: one in characters would put a full stop inside a word.
    """
    end = "[.!?。！？]"
    return f"({phrase(6, size)} {end} | {phrase(size, size)} last+ {end})"


def grammar(*forms: str, capitals: Iterable[str] | None = None) -> str:
    """The grammar of a reply made of `forms`, one after another.

    With `capitals`, no other word may have a capital, and so no name can be made up.
    """
    barred, word = (_BARRED, _TITLE) if capitals is None else (f"{_BARRED}A-Z", one_of(capitals))
    return (
        f"root ::= {' '.join(forms)}\n"
        f"part ::= [^{barred}] | word\n"
        f"last ::= [^{barred},;，；] | word\n"
        f"word ::= {word}\n"
    )
