"""Where a scene happens. Unasked, a small model sets every scene in the same nowhere."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ex3_models import grammar as gbnf
from ex3_models.engine import Request
from ex3_studio.prompts.builder import Prompt, Prompts
from ex3_studio.text import FUNCTION_WORDS

_TOKENS, _LONGEST, _PLANS_BACK = 8, 40, 4


def place_request(prompts: Prompts, prompt: Prompt, earlier: Sequence[str]) -> Request:
    """Asks for somewhere that the last plans are not set."""
    name = "[a-z] [a-z' -]+" if prompts.phrase("space") else "last+"
    form = gbnf.grammar(gbnf.one_of(prompts.phrase("place_starts").split("|")), name, "[.。]")
    places = (plan.partition(prompts.phrase("place_closing"))[0] for plan in earlier[-_PLANS_BACK:])
    visited = (place.split()[-1] for place in places if 0 < len(place.strip()) < _LONGEST)
    banned = (*prompts.phrase("no_places").split(","), *visited)
    opening = prompts.phrase("place_opening")
    return Request(prompt.messages, _TOKENS, opening, grammar=form, banned=banned)


def place_in(prompts: Prompts, reply: str) -> str:
    """The start of a plan: " In the mill," of " in the mill owned by her uncle"."""
    space, words = prompts.phrase("space"), reply.rstrip(".。").split()
    if space:
        name = list(takewhile(lambda word: word not in FUNCTION_WORDS, words[2:]))
        name = name[:-1] if re.search(r"\w{3}ed$", " ".join(name)) else name
        words = [words[0].capitalize(), words[1], *name] if name else []
    return space + space.join(words) + prompts.phrase("place_closing") if words else ""
