"""Where a scene happens. Unasked, a small model sets every scene in the same nowhere."""

import re
from collections.abc import Sequence

from ex3_models import grammar as gbnf
from ex3_models.engine import Request
from ex3_studio.prompts.builder import Prompt, Prompts
from ex3_studio.text import FUNCTION_WORDS

_TOKENS, _LONGEST, _PLANS_BACK = 9, 40, 8


def places_of(prompts: Prompts, plans: Sequence[str]) -> list[str]:
    """Of the last plans: "In the mill"."""
    starts = (plan.partition(prompts.phrase("place_closing"))[0] for plan in plans[-_PLANS_BACK:])
    return [start for start in starts if 0 < len(start.strip()) < _LONGEST]


def place_request(prompts: Prompts, prompt: Prompt, visited: Sequence[str]) -> Request:
    """Asks for somewhere else. Denied only "room", a model goes on to the storage area."""
    space, starts = prompts.phrase("space"), prompts.phrase("place_starts").split("|")
    form = gbnf.grammar(gbnf.one_of(starts), "[a-z] [a-z,' -]+" if space else "last+", "[.。]")
    used = (word for place in visited for word in place.split()[2 if space else 0 :])
    banned = (
        *prompts.phrase("no_places").split(","),
        *(w for w in used if w not in FUNCTION_WORDS),
    )
    opening = prompts.phrase("place_opening")
    return Request(prompt.messages, _TOKENS, opening, grammar=form, banned=banned)


def place_in(prompts: Prompts, reply: str) -> str:
    """The start of a plan: " In the mill," of " in the mill owned by her uncle"."""
    space, name = prompts.phrase("space"), reply.strip().rstrip("。")
    if space and name:
        preposition, rest = name.split()[0], name.split()[2:]
        name = _name_in(rest)
        name = name and f"{preposition.capitalize()} the {name}"
    return name and space + name + prompts.phrase("place_closing")


def _name_in(words: list[str]) -> str:
    """The noun, with no more than its last adjectives. None, if the words stop short of it."""
    plain = (re.split("['.,]", word)[0] for word in words)
    end = next((at for at, word in enumerate(plain) if word in FUNCTION_WORDS), len(words))
    name, rest = " ".join(words[:end]), words[end:]
    if not (rest or name.endswith(".")) or (name.endswith(",") and rest[0] in ("and", "but")):
        return ""
    verb = r" \w{3,}(ed|ing)$" if rest[:1] in (["the"], ["a"]) else r" \w{3,}ed$"
    return re.sub(verb, "", name.rstrip(".")).rstrip(",").rpartition(", ")[2]
