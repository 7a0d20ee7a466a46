"""Which words of the book a model wrote, and which a person.

A word is the model's if it stands in a run of words that the model once offered, and the model
put it there. So credit survives moving, splitting, pasting and restoring, none of which a record
of keystrokes would.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from ex3_models.words import WORD, has_han
from ex3_studio.book.book import Book
from ex3_studio.book.records import Proposal
from ex3_studio.diff import edits, moved

_RUN, _CHINESE_RUN = 6, 10


def _words(text: str) -> tuple[list[re.Match[str]], list[str]]:
    found = list(WORD.finditer(text))
    return found, [re.sub(r"\W", "", word[0]).lower() for word in found]


class Authorship:
    def __init__(self, offers: Iterable[tuple[str, str]]) -> None:
        """`offers`: each text that a model offered, after the author's words that it reworked."""
        self._runs: dict[int, dict[tuple[str, ...], list[bool]]] = defaultdict(dict)
        for old, text in offers:
            changes = edits(old, text)
            added = bytearray(len(text))
            for change in changes:
                end = moved(change.end, changes)
                added[end - len(change.text) : end] = b"\1" * len(change.text)
            found, words = _words(text)
            theirs = [bool(added[word.start()]) for word in found]
            size = min(_CHINESE_RUN if has_han(text) else _RUN, len(words))
            for at in range(len(words) - size + 1 if size > 1 else 0):
                self._runs[size].setdefault(tuple(words[at : at + size]), theirs[at : at + size])

    @classmethod
    def of(cls, book: Book) -> Authorship:
        with book.lock:
            made = book.journal.made_by_models(Proposal.table)
        proposals = (Proposal.model_validate_json(stored) for stored in made)
        return cls(
            (proposal.anchor.words if proposal.anchor else proposal.begun, proposal.text)
            for proposal in proposals
            if proposal.kind in ("draft", "passage")
        )

    def by_model(self, text: str) -> tuple[int, list[tuple[int, int]]]:
        """How many of a text's words are the model's, and the ranges that they make up."""
        found, words = _words(text) if self._runs else ([], [])
        marks = [False] * len(words)
        for size, runs in self._runs.items():
            for at in range(len(words) - size + 1):
                for offset, theirs in enumerate(runs.get(tuple(words[at : at + size]), ())):
                    marks[at + offset] |= theirs
        ranges: list[tuple[int, int]] = []
        for at, word in enumerate(found):
            if marks[at]:
                ranges.append(
                    (ranges.pop()[0] if at and marks[at - 1] else word.start(), word.end())
                )
        return sum(marks), ranges
