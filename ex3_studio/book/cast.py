"""A book's entities: where a text names them, and which of them a new name belongs to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from ex3_models.words import LETTER, has_han
from ex3_studio.book.aliases import People, Usage
from ex3_studio.book.names import parse
from ex3_studio.book.records import Entity, Fact
from ex3_studio.text import FUNCTION_WORDS, unaccented


class Mention(NamedTuple):
    entity: Entity
    start: int
    end: int


def name_key(name: str) -> str:
    return re.sub(r"^the |\.", "", " ".join(unaccented(name).lower().split()))


def _any_of(names: Iterable[str]) -> str:
    """Grouped by first letter: `re` would otherwise try every name at every word."""
    rests = defaultdict(list)
    for name in names:
        rests[name[0]].append(re.escape(name[1:]))
    return (
        "|".join(f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in rests.items())
        or "(?!)"
    )


class Spellings[Bearer]:
    """Finds names in a text. The longest wins; of two that are spelt alike, the first given."""

    def __init__(self, forms: Iterable[tuple[str, Bearer]]) -> None:
        self._bearers: dict[str, Bearer] = {}
        for form, bearer in forms:
            plain = unaccented(form)
            # Case counts, or Mr. Bell would be in every scene with a bell.
            for variant in (plain, plain[0].upper() + plain[1:], plain.upper()):
                self._bearers.setdefault(variant, bearer)
        longest_first = sorted(self._bearers, key=lambda name: (-len(name), name))
        latin = _any_of([name for name in longest_first if not has_han(name)])
        han = _any_of([name for name in longest_first if has_han(name)])
        self._pattern = re.compile(f"{han}|(?<!{LETTER})(?:{latin})(?!{LETTER})")

    def find(self, text: str) -> Iterator[tuple[Bearer, int, int]]:
        for found in self._pattern.finditer(unaccented(text)):
            yield self._bearers[found[0]], found.start(), found.end()


class Cast:
    def __init__(self, entities: Iterable[Entity], facts: Iterable[Fact]) -> None:
        entities = list(entities)
        self.entities = [entity for entity in entities if not entity.deleted]
        self._dismissed = {name_key(name) for e in entities if e.deleted for name in e.names}
        self._facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            if not fact.deleted:
                self._facts[fact.entity].append(fact)

    def facts_about(self, entity: Entity) -> list[Fact]:
        return self._facts.get(entity.id, [])

    def was_dismissed(self, name: str) -> bool:
        return name_key(name) in self._dismissed

    def called(self, name: str) -> Entity | None:
        """The entity that has this very name or alias."""
        return self._by_key.get(name_key(name))

    def bearer_of(self, name: str, usage: Usage | None = None) -> Entity | None:
        """The character that a person's name could be a form of; of several, the likeliest."""
        at = self._people.bearer(name, usage or Usage())
        return None if at is None else self.characters[at]

    def familiar(self, person: Entity) -> str:
        """What a narrator calls somebody who has been introduced: "Maren", but "Queen Althe"."""
        name = parse(person.name)
        given = person.name.split()[0]
        plain = name.parts[1:] and not name.title and self.people_in(given) == [person]
        return given if plain else person.name

    def familiarly(self, text: str) -> str:
        """The text, with each person's full name made familiar."""
        return self._renamed(
            text, lambda who, said: self.familiar(who) if said == who.name else said
        )

    def nameless(self, text: str) -> str:
        """Any two texts about the same people are near in meaning, by their names alone."""
        return self._renamed(text, lambda *_: "someone")

    def _renamed(self, text: str, name_for: Callable[[Entity, str], str]) -> str:
        for entity, start, end in reversed(list(self.mentions(text))):
            if entity.kind == "character":
                text = text[:start] + name_for(entity, text[start:end]) + text[end:]
        return text

    def mentions(self, text: str) -> Iterator[Mention]:
        return map(Mention._make, self._spellings.find(text))

    def named_in(self, text: str) -> list[Entity]:
        """The entities that `text` names, in the order in which it first does."""
        return list({mention.entity.id: mention.entity for mention in self.mentions(text)}.values())

    def people_in(self, text: str) -> list[Entity]:
        return [entity for entity in self.named_in(text) if entity.kind == "character"]

    @cached_property
    def characters(self) -> list[Entity]:
        return [entity for entity in self._commonest_first if entity.kind == "character"]

    @cached_property
    def _people(self) -> People:
        return People(entity.names for entity in self.characters)

    @cached_property
    def _commonest_first(self) -> list[Entity]:
        return sorted(self.entities, key=lambda entity: -len(self.facts_about(entity)))

    @cached_property
    def _by_key(self) -> dict[str, Entity]:
        return {name_key(name): e for e in reversed(self._commonest_first) for name in e.names}

    @cached_property
    def _spellings(self) -> Spellings[Entity]:
        forms = [(name, entity) for entity in self._commonest_first for name in entity.names]
        forms += [
            (part, entity)
            for name, entity in forms
            if entity.kind == "character" and (name[0].isupper() or has_han(name))
            for part in parse(name).short_forms
            if len(part) > 1 and part.lower() not in FUNCTION_WORDS and not part.islower()
        ]
        return Spellings(forms)
