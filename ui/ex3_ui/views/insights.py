"""A survey's figures. `ex3 analyze --json` prints them; the page adds what it draws."""

from collections import defaultdict
from dataclasses import asdict
from math import tanh
from statistics import fmean
from typing import Any

from ex3_studio.book.parts import has_parts
from ex3_studio.book.records import Arc
from ex3_studio.book.state import State
from ex3_studio.insight import human
from ex3_studio.insight.network import Unit
from ex3_studio.insight.phrases import pattern_of
from ex3_studio.insight.style import pace_of
from ex3_studio.insight.survey import Survey

_PLACES_SHOWN = 40
_AROUND = 60


def figures(survey: Survey, state: State, unit: Unit = "hundredth") -> dict[str, Any]:
    """The parts that are done. `state`: the book as it now is, for the names of the arcs."""
    found: dict[str, Any] = {}
    if survey.company:
        found["cast"] = [
            {"name": p.entity.name, "aliases": p.entity.aliases, "mentions": len(p.places)}
            for p in survey.company.people
        ]
    if survey.networks:
        whole, *signed = survey.networks[unit].measures.items()
        found["network"] = asdict(whole[1]) | {sign: asdict(each) for sign, each in signed}
    if survey.spans is not None:
        found["arcs"] = _arcs(survey, state)
    if survey.style:
        found["style"] = asdict(survey.style) | {
            "chapters": [asdict(pace_of(texts)) for texts in survey.story.texts],
            "phrases": list(map(asdict, survey.phrases)),
            "phrases_against": "author" if survey.against_author else "human",
            "human": human.ranges(survey.story.state.settings.language),
        }
    return found


def _arcs(survey: Survey, state: State) -> list[dict[str, Any]]:
    arcs, chapters = [], survey.story.chapters
    for span in survey.spans or ():
        first, last = span.chapters[0], span.chapters[-1]
        named = state.arcs.get(Arc.key(chapters[first].id, chapters[last].id))
        words = named.model_dump(include={"title", "summary"}) if named else {}
        arcs.append({"first": first + 1, "last": last + 1, "keywords": span.keywords} | words)
    return arcs


def _tension(survey: Survey) -> dict[int, float]:
    """The mean chance that a sentence of the chapter is negative."""
    chances = defaultdict(list)
    for sentence, logit in zip(survey.story.sentences, survey.logits, strict=False):
        chances[sentence.chapter].append((1 - tanh(logit / 2)) / 2)
    return {chapter: fmean(each) for chapter, each in chances.items()}


def insights_view(survey: Survey, state: State, unit: Unit) -> dict[str, Any]:
    story, tension = survey.story, _tension(survey)
    return figures(survey, state, unit) | {
        "chapters": [
            {"id": c.id, "label": story.state.outline.label(c), "tension": tension.get(number)}
            for number, c in enumerate(story.chapters)
        ],
        "has_parts": has_parts(state),
    }


def phrase_view(state: State, phrase: str) -> list[dict[str, Any]]:
    pattern = pattern_of(phrase)
    uses = ((s, use) for s in state.outline.scenes for use in pattern.finditer(state.text(s.id)))
    return [
        {
            "scene": scene.id,
            "label": state.outline.label(scene),
            "start": use.start(),
            "words": use[0],
            "before": use.string[max(use.start() - _AROUND, 0) : use.start()],
            "after": use.string[use.end() : use.end() + _AROUND],
        }
        for _, (scene, use) in zip(range(_PLACES_SHOWN), uses, strict=False)
    ]
