"""The preview of a manuscript's split."""

from typing import Any

from ex3_models.words import count_words
from ex3_studio.extract.arrival import Arrival

_OPENING = 140


def arrival_view(arrival: Arrival) -> dict[str, Any]:
    sections = [
        {
            "at": section.mark.at,
            "kind": section.mark.kind,
            "title": section.title,
            "words": sum(count_words(block.text) for block in section.body),
            "opening": " ".join(block.text for block in section.body[:3])[:_OPENING],
            "paragraphs": len(section.body),
        }
        for section in arrival.sections()
    ]
    return {
        "title": arrival.title,
        "sections": sections,
        "entities": len(arrival.document.entities),
    }


def paragraphs_view(arrival: Arrival, at: int) -> list[dict[str, Any]]:
    """Where one section could be split."""
    return [
        {"at": place, "opening": block.text[:_OPENING]}
        for section in arrival.sections()
        if section.mark.at == at
        for place, block in enumerate(section.body, at + section.mark.heading)
        if place > at
    ]
