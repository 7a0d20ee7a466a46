"""A book's cast, with the names that Extract has not come to yet. The book is not changed."""

from collections.abc import Generator, Mapping
from pathlib import Path
from statistics import fmean

from ex3_models.progress import Progress
from ex3_models.small.tagger import Tagger
from ex3_models.words import has_han
from ex3_studio.book.aliases import People, Usage
from ex3_studio.book.cache import Cache
from ex3_studio.book.cast import Cast
from ex3_studio.book.entities import other_names
from ex3_studio.book.names import parse
from ex3_studio.book.records import Entity, EntityKind, digest
from ex3_studio.book.state import State
from ex3_studio.extract.proper_names import Census

MOST_NAMES = 3_000
_OFTEN = 3
_SURE = 0.85

Kinds = Mapping[str, EntityKind]


def roster(state: State, usage: Usage, kinds: Kinds) -> Cast:
    """The book's own entries are never split, joined or brought back: the author's word stands."""
    cast = state.cast
    new = {n: k for n, k in kinds.items() if not (cast.called(n) or cast.was_dismissed(n))}
    people = People(entity.names for entity in cast.characters)
    people.take_in((name for name, kind in new.items() if kind == "character"), usage)
    entities = [
        own.but(aliases=other_names(own.name, names))
        for own, names in zip(cast.characters, people.names, strict=False)
    ]
    entities += [_entry(names, "character", usage) for names in people.names[len(entities) :]]
    entities += [entity for entity in cast.entities if entity.kind != "character"]
    entities += [_entry([name], kind, usage) for name, kind in new.items() if kind != "character"]
    return Cast(entities, state.facts.values())


def _entry(names: list[str], kind: EntityKind, usage: Usage) -> Entity:
    """Under its commonest name; or a fuller form of that, unless the text seldom has it."""
    names = sorted(names, key=lambda name: -usage.names[name])
    usual, least = parse(names[0]), min(_OFTEN, usage.names[names[0]] / 10)
    fuller = (
        name
        for name in names
        if set(usual.parts) < set(parse(name).parts) and usage.names[name] >= least
    )
    plain = usual.title or has_han(names[0])
    name = names[0] if plain else min(fuller, key=len, default=names[0])
    return Entity(id=f"x{digest(name)}", name=name, kind=kind, aliases=other_names(name, names))


def _candidates(census: Census) -> list[str]:
    return list(dict.fromkeys(census.bare(n) for n, _ in census.names.most_common(MOST_NAMES)))


def kinds_by_grammar(census: Census) -> Kinds:
    kinds = {name: census.settled_kind(name, "character") for name in _candidates(census)}
    return {name: kind for name, kind in kinds.items() if kind}


def kinds_by_tagger(census: Census, tagger: Tagger, book: Path) -> Generator[Progress, None, Kinds]:
    """The tagger reads a few uses of each name. It knows the news, and so not the Mock Turtle."""
    names = _candidates(census)
    uses = [use for name in names for use in census.uses.get(name, ())]
    chances = yield from Cache(book, tagger.name).through(
        "Finding the people", uses, tagger.personhood
    )
    chance_of = dict(zip(uses, chances, strict=True))
    kinds: dict[str, EntityKind] = {}
    for name in names:
        chance = fmean([chance_of[use] for use in census.uses.get(name, ())] or [0])
        by_grammar, speeches = census.settled_kind(name, "character"), census.speakers[name]
        speaks = speeches >= max(_OFTEN, census.names[name] / 20)
        # Grammar has little to go on in a name that is seldom used, or only to start a sentence.
        sure = chance > (_SURE if by_grammar else 0.5) and not census.is_ordinary(name)
        if (speaks and by_grammar != "group") or (sure and not census.is_plural(name)):
            kinds[name] = "character"
        elif by_grammar == "character":
            titled = bool(parse(name).title) and (len(name.split()) > 1 or speeches > 0)
            kinds[name] = "character" if titled or chance > (0.2 if speeches else 0.5) else "thing"
        elif by_grammar:
            kinds[name] = by_grammar
    for name, kind in kinds.items():  # If the Cat is somebody, so is the Cheshire Cat.
        last = name.split()[-1]
        if kind == "thing" and kinds.get(last) == "character" and census.is_ordinary(last):
            kinds[name] = "character"
    return kinds
