"""Figures from public-domain fiction, to set a book's against. benchmarks/human.py makes them."""

import json
from functools import cache
from importlib.resources import files

from ex3_studio.book.records import Language
from ex3_studio.insight.phrases import Rates

LEAST_RATE = 8
"""In a million words. A phrase that is rarer is not listed, and is taken to be half as common."""


@cache
def rates(language: Language) -> Rates:
    lines = (files(__name__) / f"phrases-{language}.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    known = {phrase: float(rate) for rate, *phrases in rows for phrase in phrases}
    return Rates(known, LEAST_RATE / 2)


@cache
def ranges(language: Language) -> dict[str, list[float]]:
    """The lowest and highest of each measure of style; of a chapter's, for nine chapters in ten."""
    return dict(json.loads((files(__name__) / "ranges.json").read_bytes())[language])
