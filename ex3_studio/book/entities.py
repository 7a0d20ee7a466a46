"""What the author does to the entity database. Each function is one changeset."""

from collections.abc import Iterable, Sequence

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.cast import name_key
from ex3_studio.book.change import Change
from ex3_studio.book.plot_parts import with_entity
from ex3_studio.book.records import Entity, EntityKind, Fact, Plot
from ex3_studio.book.state import State

_LASTING = 3


def find(state: State, entity_id: str) -> Entity:
    entity = state.entities.get(entity_id)
    if not entity or entity.deleted:
        raise UserError("That entry has been deleted or merged; choose another.")
    return entity


def other_names(name: str, names: Iterable[str]) -> tuple[str, ...]:
    """`names` as aliases of `name`: tidy, and each once."""
    tidy = (" ".join(other.split()) for other in names)
    return tuple(other for other in dict.fromkeys(tidy) if other and other != name)


def save_entity(
    book: Book,
    entity_id: str | None,
    name: str,
    kind: EntityKind,
    aliases: Iterable[str] = (),
    notes: str = "",
) -> str:
    """Change an entity, or with no id add one. Gives its id."""
    if not (name := " ".join(name.split())):
        raise UserError("An entry needs a name.")
    with book.change("Edit an entity") as change:
        entity = Entity(
            id=find(change.before, entity_id).id if entity_id else change.new_id(Entity),
            name=name,
            kind=kind,
            aliases=other_names(name, aliases),
            notes=notes,
        )
        for taken in entity.names:
            if (owner := change.before.cast.called(taken)) and owner.id != entity.id:
                raise UserError(
                    f"“{taken}” already names {owner.name}; merge the two, or use another name."
                )
        change.put(entity)
        return entity.id


def adopt(change: Change, arrivals: Iterable[Entity]) -> None:
    """Take in entities from elsewhere. One that is already known gains their names and notes."""
    owners = {name_key(name): e for e in change.before.cast.entities for name in e.names}
    for new in arrivals:
        name = " ".join(new.name.split())
        known = owners.get(name_key(name))
        entity = known or Entity(id=change.new_id(Entity), name=name, kind=new.kind)
        free = [alias for alias in new.aliases if name_key(alias) not in owners]
        free = [alias for alias in free if name_key(alias) != name_key(entity.name)]
        added = "" if new.notes.strip() in entity.notes else new.notes.strip()
        entity = entity.but(
            aliases=other_names(entity.name, (*entity.aliases, *free)),
            notes="\n".join(filter(None, (entity.notes, added))),
        )
        owners |= dict.fromkeys(map(name_key, entity.names), entity)
        change.put(entity)


def settle(change: Change, names: Sequence[str]) -> Entity:
    """The entry that has one of these names, now with all that are free; or a new character."""
    cast = change.after.cast
    tidy = other_names("", names)
    if not tidy:
        raise UserError("An entry needs a name.")
    known = next(filter(None, map(cast.called, tidy)), None)
    entity = known or Entity(id=change.new_id(Entity), name=tidy[0], kind="character")
    free = (name for name in tidy if not cast.called(name))
    change.put(entity := entity.but(aliases=other_names(entity.name, (*entity.aliases, *free))))
    return entity


def enter_person(book: Book, names: Sequence[str]) -> str:
    """Give an entry to somebody whom the insights found, so that it can be edited or merged."""
    with book.change("Edit an entity") as change:
        return settle(change, names).id


def delete_entity(book: Book, entity_id: str) -> None:
    with book.change("Delete an entity") as change:
        change.put(find(change.before, entity_id).but(deleted=True))


def merge_entities(book: Book, entity_id: str, into_id: str) -> None:
    with book.change("Merge two entities") as change:
        gone, kept = find(change.before, entity_id), find(change.before, into_id)
        if gone == kept:
            raise UserError("Choose two different entries to merge.")
        aliases = other_names(kept.name, (*kept.aliases, *gone.names))
        notes = "\n".join(filter(None, (kept.notes, gone.notes)))
        change.put(kept.but(aliases=aliases, notes=notes), gone.but(deleted=True))
        facts = change.before.facts.values()
        change.put(*(fact.but(entity=kept.id) for fact in facts if fact.entity == gone.id))
        for record in (*change.before.suggestions.values(), *_joined(change.before, gone, kept)):
            change.put(record.model_validate(with_entity(record.model_dump(), gone.id, kept.id)))


def _joined(state: State, gone: Entity, kept: Entity) -> list[Plot]:
    """The plot, if there is one, with one profile for the two, and no bond between them."""
    if not (plot := state.plot):
        return []
    said = [plot.profile_of(entity.id).model_dump(exclude_defaults=True) for entity in (gone, kept)]
    others = [profile for profile in plot.profiles if profile.entity not in (gone.id, kept.id)]
    bonds = [bond for bond in plot.bonds if bond.pair != {gone.id, kept.id}]
    return [plot.but(profiles=[*others, said[0] | said[1]], bonds=bonds)]


def correct_fact(book: Book, fact_id: str, text: str) -> None:
    """Reword a fact, or with no words strike it out. Reading the scene again undoes neither."""
    with book.change("Correct a fact") as change:
        fact = _fact(change, fact_id)
        change.put(fact.but(text=text.strip() or fact.text, deleted=not text.strip(), passage=""))


def hide_fact(book: Book, fact_id: str, until: str | None) -> None:
    """Keep a fact from the model until a scene; with no scene, stop doing so."""
    with book.change("Hide a fact") as change:
        scene = change.before.outline[until].id if until else None
        change.put(_fact(change, fact_id).but(hidden_until=scene, passage=""))


def _fact(change: Change, fact_id: str) -> Fact:
    if fact_id not in change.before.facts:
        raise UserError("That fact has gone, because its scene changed.")
    return change.before.facts[fact_id]


def restore_entity(book: Book, entity_id: str) -> None:
    with book.change("Restore an entity") as change:
        state = change.before
        entity = state.entities.get(entity_id)
        if not entity or state.cast.called(entity.name):
            raise UserError("That entry is not in the bin.")
        free = tuple(alias for alias in entity.aliases if not state.cast.called(alias))
        change.put(entity.but(deleted=False, aliases=free))


def as_they_end(state: State) -> list[Entity]:
    """A book's entities for its sequel: their last facts become notes, which always hold."""
    return [
        entity.but(
            notes="\n".join(
                [entity.notes, *(f.text for f in state.history_of(entity, last=_LASTING))]
            ).strip()
        )
        for entity in state.cast.entities
    ]
