"""Ex3's entity extraction (3.1): who is in a passage, and what it says of each.

The paper has a model rewrite each entity's whole entry, dropping what it thinks unimportant.
Here a passage only adds facts, each tied to a sentence that bears it out, so a small model's
inventions are caught and nothing is forgotten.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

from ex3_models import grammar as gbnf
from ex3_models.engine import Request
from ex3_models.words import has_han, sentences
from ex3_studio.book.cast import Cast
from ex3_studio.book.change import Change
from ex3_studio.book.entities import other_names
from ex3_studio.book.names import parse
from ex3_studio.book.records import Entity, EntityKind, Fact, Node, digest
from ex3_studio.book.state import State
from ex3_studio.extract.proper_names import (
    MANY_MENTIONS,
    Census,
    capitals_for,
    is_plausible,
    proper_names,
)
from ex3_studio.insight.continuity.lexicon import KIN
from ex3_studio.prompts.builder import Prompt, Prompts
from ex3_studio.run import Run
from ex3_studio.text import FUNCTION_WORDS, terms

_NEW_NAMES = 8
_FACTS_PER_PASSAGE = 6
_SUPPORT = 0.5  # The share of a fact's terms that the passage must have.
_QUOTED_FACT_CHARACTERS = 240


@dataclass(frozen=True)
class Sighting:
    """A name that the cast does not have yet."""

    name: str
    kind: EntityKind


@dataclass(frozen=True)
class Finding:
    name: str
    text: str
    quote: str


@dataclass(frozen=True)
class Reader:
    """Asks the model about one passage, which `context` ends with."""

    run: Run
    prompts: Prompts
    context: Prompt
    text: str
    census: Census
    """Of the whole book, which knows more of a name than one passage does."""

    def request(self, template: str, opening: str, grammar: str, limit: int) -> Request:
        prompt = self.prompts.about(self.context, self.prompts.text(template), opening)
        return Request(
            prompt.messages, limit, opening, grammar=grammar, background=self.run.background
        )

    def sightings(self, thorough: bool = False) -> list[Sighting]:
        """The passage's new names, fullest first. `thorough` keeps those seen only once."""
        cast = self.run.book.state.cast
        census, counts = self.census, Counter[str]()
        for name, count in proper_names(self.text).items():
            counts[name if thorough else census.bare(name)] += count
        if thorough or has_han(self.text):
            counts |= Counter({name: self.text.count(name) for name in self._listed_names()})
        new = [
            name
            for name, _ in counts.most_common()
            if not cast.called(name) and not cast.was_dismissed(name)
        ]
        # One word, or a title, that fits a known person is that person. "Voss Harbour" may not be.
        known = [
            n
            for n in new
            if (len(parse(n).parts) < 2 or parse(n).title) and cast.bearer_of(n, census)
        ]
        unknown = [name for name in new if name not in known]
        asked = unknown if thorough else list(filter(self._recurs, unknown))[:_NEW_NAMES]
        found = [Sighting(name, "character") for name in known]
        for name, said in zip(asked, self._kinds(asked), strict=True):
            if said == "thing" and (census.is_no_thing(name) or self._is_kin(name)):
                said = "character"
            kind = said if thorough or has_han(name) else census.settled_kind(name, said)
            if kind and (thorough or kind == "character" or census.names[name] != 1):
                found.append(Sighting(name, kind))
        return sorted(found, key=lambda sighting: -len(parse(sighting.name).parts))

    def _is_kin(self, name: str) -> bool:
        """As in "his daughter Pia"."""
        return bool(re.search(rf"\b({'|'.join(KIN)}) {re.escape(name)}\b", self.text))

    def _recurs(self, name: str) -> bool:
        """In a long book, a name that is met only once is not worth an entry."""
        names = self.census.names
        met = names[name] + sum(names[part] for part in parse(name).short_forms if part != name)
        return met != 1 or names.total() < MANY_MENTIONS

    def fact_requests(self, state: State, scene: Node) -> tuple[list[Entity], list[Request]]:
        cast = state.cast
        counts = Counter(mention.entity for mention in cast.mentions(self.text))
        # After an edit, whoever still has a fact in the passage keeps it and gets no second.
        for entity in list(counts):
            if any(f.scene == scene.id and f.quote in self.text for f in cast.facts_about(entity)):
                del counts[entity]
        # Those with nothing on file come first, so that everyone gets an entry.
        ranked = sorted(counts, key=lambda e: (bool(cast.facts_about(e)), -counts[e]))
        subjects = [e for e in ranked if counts[e] > 1 or not cast.facts_about(e)]
        subjects = subjects[:_FACTS_PER_PASSAGE]
        space = gbnf.literal(self.prompts.phrase("space"))
        form = gbnf.grammar(
            space, gbnf.sentence(40 if has_han(self.text) else 90), capitals=capitals_for(self.text)
        )
        return subjects, [
            self.request("facts", self.prompts.phrase("fact_opening", entity.name), form, 60)
            for entity in subjects
        ]

    def finding(self, cast: Cast, entity: Entity, reply: str) -> Finding | None:
        """The model's note with the sentence that best bears it out.

        A note that the passage does not bear out is dropped. So that everyone has an entry,
        the passage's own words stand in for an entity's first.
        """
        reply = re.sub(r"\s+- .*", ".", reply)  # It may run on into the next note.
        lines = sentences(self.text)
        naming = [line for line in lines if entity in cast.named_in(line)]
        claim = terms(reply) - terms(" ".join(entity.names))
        supported = claim & terms(self.text)
        if re.search("[.!?。！？]$", reply) and claim and len(supported) >= _SUPPORT * len(claim):
            quote = max(lines, key=lambda line: len(claim & terms(line)) + 1.5 * (line in naming))
            return Finding(entity.name, entity.name + reply, quote)
        if cast.facts_about(entity):
            return None
        short = [line for line in naming if len(line) <= _QUOTED_FACT_CHARACTERS] or naming
        quote = max(short, key=lambda line: len(claim & terms(line)), default="")
        return Finding(entity.name, quote[:_QUOTED_FACT_CHARACTERS], quote) if quote else None

    def _listed_names(self) -> list[str]:
        """Names by the model's account, for text whose capitals do not give them away."""
        separator = self.prompts.phrase("names_separator")
        name = gbnf.phrase(2, 30)
        form = gbnf.grammar(name, f"({gbnf.literal(separator)} {name}){{0,9}}")
        request = self.request("names", self.prompts.phrase("names_opening"), form, 60)
        listed = (name.strip() for name in re.split("[,，、;；]", self.run.ask([request])[0]))
        return [
            name
            for name in listed
            if name in self.text and is_plausible(name) and _looks_like_a_name(name, self.text)
        ]

    def _kinds(self, names: Sequence[str]) -> list[EntityKind | None]:
        words: dict[str, EntityKind | None] = {
            self.prompts.phrase("kind_word", kind or "none"): kind
            for kind in (*get_args(EntityKind), None)
        }
        form = gbnf.grammar(gbnf.one_of(words))
        untitled = [name for name in names if not (parse(name).title and parse(name).parts)]
        requests = [
            self.request("kinds", self.prompts.phrase("kind_opening", name), form, 16)
            for name in untitled
        ]
        answers = dict(zip(untitled, self.run.ask(requests), strict=True))
        return [words.get(answers[name]) if name in answers else "character" for name in names]


def _looks_like_a_name(name: str, text: str) -> bool:
    if has_han(name):
        return len(name) <= 8
    plain = name.lower()
    one_capitalised_word = name.isalpha() and name[0].isupper()
    return (
        one_capitalised_word
        and plain not in FUNCTION_WORDS
        and not re.search(rf"\b{re.escape(plain)}\b", text)
        and bool(re.search(rf"\b{re.escape(name)}\b", text))
    )


def enrol(change: Change, sightings: Sequence[Sighting], census: Census) -> None:
    """Add new names to the cast: as an alias where one fits, or else as a new entity."""
    for sighting in sightings:
        cast, name = change.after.cast, sighting.name
        if cast.called(name) or cast.was_dismissed(name):
            continue
        bearer = cast.bearer_of(name, census) if sighting.kind == "character" else None
        if not bearer:
            change.put(Entity(id=change.new_id(Entity), name=name, kind=sighting.kind))
        elif parse(name).parts:  # "Captain" alone is this man only until the next captain.
            fuller = len(parse(name).parts) > len(parse(bearer.name).parts) and not bearer.notes
            heading = name if fuller else bearer.name
            change.put(
                bearer.but(name=heading, aliases=other_names(heading, (*bearer.names, name)))
            )


def file_findings(change: Change, scene: str, passage: str, findings: Sequence[Finding]) -> None:
    state = change.after
    for finding in findings:
        if not (entity := state.cast.called(finding.name)):
            continue
        fact = Fact(
            id=f"f{digest(scene, entity.id, finding.quote)}",
            entity=entity.id,
            text=finding.text,
            scene=scene,
            quote=finding.quote,
            passage=passage,
        )
        # The same sentence keeps the fact it had, so that nothing resting on it goes stale.
        old = change.before.facts.get(fact.id)
        change.put(old.but(passage=passage if old.passage else "") if old else fact)
