"""Finding words through the book, replacing them, and renaming an entity."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ex3_models.errors import UserError
from ex3_models.words import LETTER, has_han
from ex3_studio.book import entities
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.names import parse
from ex3_studio.book.plot_parts import reworded
from ex3_studio.book.records import Entity, Node, digest
from ex3_studio.book.reliance import carry_over
from ex3_studio.book.state import State
from ex3_studio.diff import Edit, applied, moved
from ex3_studio.text import unaccented

Matcher = Callable[[str], list[Edit]]


@dataclass(frozen=True)
class Query:
    find: str
    replacement: str = ""
    match_case: bool = False
    whole_words: bool = False
    entity: str | None = None
    """Find this entity's names instead, and take `replacement` as its new one."""

    def matcher(self, state: State) -> Matcher:
        return (
            _renamer(state, entities.find(state, self.entity), self.replacement)
            if self.entity
            else self._find
        )

    def counter(self, state: State) -> Callable[[str], int]:
        """Far quicker than the matcher, where a word is found a hundred thousand times."""
        if self.entity:
            matcher = self.matcher(state)
            return lambda text: len(matcher(text))
        return lambda text: self._pattern.subn("", self._folded(text))[1]

    def _find(self, text: str) -> list[Edit]:
        found = self._pattern.finditer(self._folded(text))
        return [Edit(*hit.span(), self.replacement) for hit in found]

    def _folded(self, text: str) -> str:
        """A plain letter or quotation mark finds its accented and curly forms too."""
        return _folded(text, self.match_case, self.find.isascii())

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        words = re.escape(self._folded(self.find)) or "(?!)"
        # The words come first, which lets `re` skip along to them.
        return re.compile(f"{words}(?!{LETTER})(?<!{LETTER}{words})" if self.whole_words else words)


@dataclass(frozen=True)
class Hits:
    node: Node
    field: str
    text: str
    edits: list[Edit]

    def key(self, edit: Edit) -> str:
        return f"{self.node.id}/{self.field}/{edit.start}"


@lru_cache(maxsize=8192)
def _folded(text: str, keep_case: bool, plain: bool) -> str:
    """Of the same length, so that offsets carry over."""
    if plain:
        text = unaccented(text).replace("“", '"').replace("”", '"').replace("‘", "'")
    return text if keep_case else text.replace("İ", "I").lower()


def _renamer(state: State, entity: Entity, new_name: str) -> Matcher:
    """Each part of the name becomes the same part of the new one, wherever it means this entity."""
    new_name = " ".join(new_name.split())
    old, new = unaccented(entity.name), new_name or entity.name
    swaps = {old: new}
    if entity.kind == "character":
        was = parse(entity.name).short_forms
        now = [
            new[at : at + len(p)]
            for p in parse(new).short_forms
            if (at := unaccented(new).find(p)) >= 0
        ]
        swaps = dict(zip(was, now, strict=False)) | swaps
    swaps |= {
        name.upper(): other.upper() for name, other in swaps.items() if name.upper() not in swaps
    }
    names = "|".join(map(re.escape, sorted(swaps, key=len, reverse=True)))
    part = re.compile(names if has_han(old) else f"(?<!{LETTER})(?:{names})(?!{LETTER})")

    def rename(text: str) -> list[Edit]:
        plain = unaccented(text)
        if not any(name in plain for name in swaps):
            return []
        return [
            Edit(*found.span(), swaps[found[0]])
            for mention in state.cast.mentions(text)
            if mention.entity.id == entity.id
            for found in part.finditer(plain, mention.start, mention.end)
            if swaps[found[0]] != text[slice(*found.span())]
        ]

    return rename


def searched(state: State) -> Iterator[tuple[Node, str, str]]:
    """Each node with the name and the text of each of its fields."""
    for node in state.outline:
        fields = {name: getattr(node, name) for name in ("title", "summary", "notes")}
        fields["premise"] = state.settings.premise if node.kind == "book" else ""
        fields["text"] = state.text(node.id)
        yield from ((node, field, text) for field, text in fields.items() if text)


def hits(state: State, query: Query) -> Iterator[Hits]:
    matcher = query.matcher(state)
    for node, field, text in searched(state):
        if edits := matcher(text):
            yield Hits(node, field, text, edits)


def replace(book: Book, query: Query, skipped: frozenset[str] = frozenset()) -> int:
    """Replace all but the `skipped` hits and the locked. Gives the changeset, to undo."""
    with book.change("Rename" if query.entity else "Replace") as change:
        state = change.before
        nodes: dict[str, Node] = {}
        for found in hits(state, query):
            edits = [edit for edit in found.edits if found.key(edit) not in skipped]
            node, text = found.node, applied(found.text, edits)
            if node.locked or not edits:
                continue
            if found.field == "text":
                change.write(node, text)
                if query.entity:
                    _keep_reading(change, node, edits, query.matcher(state))
            elif found.field == "premise":
                change.put(state.settings.but(premise=text))
            else:
                nodes[node.id] = nodes.get(node.id, node).but(**{found.field: text})
        change.put(*nodes.values())
        if query.entity:
            _rename_in_cast(change, entities.find(state, query.entity), query)
            carry_over(change, state.outline)
        if not change.values:
            raise UserError("There is nothing to replace.")
        return change.number


def _keep_reading(change: Change, scene: Node, edits: list[Edit], matcher: Matcher) -> None:
    """A new name is not a new story: the scene's facts stand, and it is not read again."""
    state = change.before
    old = state.text(scene.id)
    new = applied(old, edits)
    for fact in state.facts_in(scene.id):
        if (at := old.find(fact.quote)) >= 0:
            change.put(fact.but(quote=new[moved(at, edits) : moved(at + len(fact.quote), edits)]))
    if not state.is_unread(scene) and (reading := state.readings.get(scene.id)):
        passages = [
            {
                "start": start,
                "end": end,
                "digest": digest(new[start:end]),
                "summary": applied(p.summary, matcher(p.summary)),
            }
            for p in reading.passages
            for start, end in [(moved(p.start, edits), moved(p.end, edits))]
        ]
        change.put(reading.but(digest=digest(new), passages=passages))


def _rename_in_cast(change: Change, entity: Entity, query: Query) -> None:
    before, after, matcher = change.before, change.after, query.matcher(change.before)
    name = " ".join(query.replacement.split())
    if not name:
        raise UserError("An entry needs a name.")
    if (owner := before.cast.called(name)) and owner.id != entity.id:
        raise UserError(f"“{name}” already names {owner.name}; merge the two, or use another name.")

    def renamed(text: str) -> str:
        return applied(text, matcher(text))

    for other in before.cast.entities:
        change.put(other.but(notes=renamed(other.notes)))
    aliases = entities.other_names(name, map(renamed, entity.aliases))
    change.put(entity.but(name=name, aliases=aliases, notes=renamed(entity.notes)))
    change.put(*(fact.but(text=renamed(fact.text)) for fact in after.facts.values()))
    change.put(*(p.but(text=renamed(p.text)) for p in before.proposals.values()))
    for record in (*before.suggestions.values(), *filter(None, [before.plot])):
        change.put(record.model_validate(reworded(record.model_dump(), renamed)))
    for abstract in before.abstracts.values():
        if (node := after.outline.get(abstract.id)) and before.follows_text(before.nodes[node.id]):
            level = abstract.digest == before.digest_beneath(before.nodes[node.id])
            source = after.digest_beneath(node) if level else abstract.digest
            change.put(abstract.but(text=node.summary, digest=source))
