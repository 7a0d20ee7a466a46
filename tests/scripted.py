"""An engine that answers at once and by rule, and records what it was asked."""

import random
import re
from threading import Event

from ex3_models.engine import Finished, Piece

_WORDS = """anchor basket candle dagger ember feather garden harbour island jacket kettle lantern
mirror needle orchard pebble quarry ribbon saddle timber umbrella valley window yarn bridge
cellar drum engine fiddle glove hammer ink jar key ladder marble net oar pillow rope""".split()  # noqa: SIM905


class Scripted:
    name = "scripted"
    alive = True

    def __init__(self, window=4096):
        self.window = window
        self.requests, self.read_ahead = [], []
        self.answer = lambda request: None
        """A test's own reply to a request; None leaves it to the rules."""
        self.odds = _any_odds
        self.gate = Event()
        """While it is clear, prose stops after its first sentence."""
        self.gate.set()

    def wait(self, stop):
        pass

    def rest(self, seconds):
        pass

    def close(self):
        pass

    def count(self, text):
        return len(text) // 4 + 1

    def stream(self, requests, stop):
        for index, request in enumerate(requests):
            assert self.count(prompt_of(request)) + request.max_tokens <= self.window
            ahead = not (request.max_tokens or request.choices)
            (self.read_ahead if ahead else self.requests).append(request)
            if ahead:
                yield Finished(index, "done", 0, 0)
                continue
            reply = self.answer(request)
            reply = _by_rule(request) if reply is None else reply
            for piece in re.findall(r"[^.]+\.?|\.", reply):
                yield Piece(index, piece)
                while request.length and not (self.gate.wait(0.01) or stop.is_set()):
                    pass
                if stop.is_set():
                    return
            yield Finished(index, "done", 0, 0, self.odds(request) if request.choices else ())

    @property
    def prose_prompts(self):
        return [prompt_of(request) for request in self.requests if request.length]


def prompt_of(request):
    return "\n".join(message.text for message in request.messages) + "\n" + request.opening


def _any_odds(request):
    chance = random.Random(request.messages[-1].text)
    weights = [chance.random() for _ in request.choices]
    return tuple(weight / sum(weights) for weight in weights)


def _by_rule(request):
    summarised = request.messages[-1].text if request.opening == "In this passage," else ""
    chance = random.Random(f"{request.sampling.seed}{request.opening}{summarised}")

    def deed():
        return "took the {} and the {} to the {}.".format(*chance.sample(_WORDS, 3))

    opening = request.opening
    if not request.max_tokens:
        return ""
    if request.length:
        reply = " " + deed() if re.search(r"\w$", opening) else ""
        while len((opening + reply).split()) < request.length.enough:
            reply += f" She {deed()}"
        return reply
    if opening.endswith('Title: "'):
        return 'The {} {}"'.format(*chance.sample(_WORDS, 2)).title()
    if opening == "This scene takes place":
        return f" in the {chance.choice(_WORDS)} by the sea."
    if opening.endswith("is the name of a"):
        return " place" if re.search("gate|Harbour", opening) else " person"
    if opening.startswith("The genre"):
        return " science fiction"
    if opening.endswith("Names:"):
        return " nobody, the sun"
    if opening.startswith("- "):
        said = re.findall(
            rf"{re.escape(opening[2:].split()[0])}[A-Z\w]*(?: [A-Z]\w+)?( [^.\n]+\.)",
            prompt_of(request),
        )
        return said[-1] if said else " is not there."
    subjects = re.match(r'root ::= "[^"]*" \("([^"]+)"', request.grammar or "")
    return f" {subjects[1] if subjects else 'Somebody'} {deed()}"
