"""The written chapters of a book as one run of sentences, and who is named in each."""

from collections.abc import Generator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from ex3_models.progress import Progress
from ex3_models.small.tagger import Tagger
from ex3_models.words import sentences
from ex3_studio.book.aliases import Usage
from ex3_studio.book.cast import Spellings
from ex3_studio.book.records import Entity, Node
from ex3_studio.book.state import State
from ex3_studio.extract.proper_names import Census
from ex3_studio.insight import chinese
from ex3_studio.insight.roster import kinds_by_tagger, roster


class Sentence(NamedTuple):
    text: str
    scene: str
    chapter: int
    """From 0, among all the book's chapters."""


@lru_cache(maxsize=8192)
def sentences_of(text: str) -> tuple[str, ...]:
    return tuple(line for line in sentences(text) if any(map(str.isalpha, line)))


@dataclass(frozen=True)
class Story:
    state: State
    path: Path

    @property
    def chapters(self) -> list[Node]:
        return self.state.outline.chapters

    @cached_property
    def scenes(self) -> list[list[Node]]:
        """The written scenes of each chapter."""
        outline, written = self.state.outline, self.state.is_written
        return [
            [s for s in outline.children(c) if s.kind == "scene" and written(s)]
            for c in self.chapters
        ]

    @cached_property
    def texts(self) -> list[list[str]]:
        return [[self.state.text(scene.id) for scene in scenes] for scenes in self.scenes]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [
            Sentence(line, scene.id, number)
            for number, scenes in enumerate(self.scenes)
            for scene in scenes
            for line in sentences_of(self.state.text(scene.id))
        ]


@dataclass(frozen=True)
class Person:
    entity: Entity
    places: list[int]
    """For each mention, the number of its sentence."""


@dataclass(frozen=True)
class Company:
    people: list[Person]
    """The most mentioned first."""
    others: list[Entity]
    """Places, groups and things."""

    @property
    def names(self) -> list[str]:
        entities = (*(person.entity for person in self.people), *self.others)
        return [name for entity in entities for name in entity.names]


def company_of(story: Story, tagger: Tagger) -> Generator[Progress, None, Company]:
    state, texts = story.state, [text for chapter in story.texts for text in chapter]
    for done, text in enumerate(texts):  # Each is kept. Here it can be followed, and stopped.
        yield Progress("Reading for names", done, len(texts))
        chinese.tagged(text) if state.settings.language == "zh" else Census.of([text])
    usage: Usage
    if state.settings.language == "zh":
        usage = chinese.people_in(texts)
        cast = roster(state, usage, dict.fromkeys(usage.names, "character"))
    else:
        usage = census = Census.of(texts)
        cast = roster(state, usage, (yield from kinds_by_tagger(census, tagger, story.path)))
    # Every name counts, so that "Lucas Lodge" is not a mention of Lucas.
    spellings = Spellings((name, e) for e in cast.entities for name in e.names)
    places: dict[str, list[int]] = {entity.id: [] for entity in cast.entities}
    for number, sentence in enumerate(story.sentences):
        for entity, _, _ in spellings.find(sentence.text):
            places[entity.id].append(number)
    people = [Person(entity, places[entity.id]) for entity in cast.characters if places[entity.id]]
    others = [entity for entity in cast.entities if entity.kind != "character"]
    return Company(sorted(people, key=lambda person: -len(person.places)), others)
