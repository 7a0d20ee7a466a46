"""A book's arcs become its parts only if the author says so."""

from collections.abc import Sequence

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.records import ROOT, Abstract, Arc, Node
from ex3_studio.book.state import State


def has_parts(state: State) -> bool:
    return any(node.kind == "part" for node in state.outline.children(state.outline.root))


def named_arcs(state: State) -> list[Arc]:
    """In order, if they still cover the chapters, each once."""
    chapters = [chapter.id for chapter in state.outline.chapters]
    places = {chapter: at for at, chapter in enumerate(chapters)}
    arcs, at = sorted(state.arcs.values(), key=lambda arc: places.get(arc.first, -1)), 0
    for arc in arcs:
        if places.get(arc.first) != at or places.get(arc.last, -1) < at:
            return []
        at = places[arc.last] + 1
    return arcs if at == len(chapters) else []


def make_parts(book: Book, firsts: Sequence[str]) -> int:
    """Start a part at each of these chapters. Gives the changeset, to undo."""
    with book.change("Group the chapters into parts") as change:
        state = change.before
        row = state.outline.children(state.outline.root)
        story = [at for at, node in enumerate(row) if node.kind == "chapter"]
        starts = [at for at in story if row[at].id in firsts]
        if has_parts(state):
            raise UserError("The book has parts already; rearrange those in the outline.")
        if not starts or len(starts) != len(firsts) or starts[0] != story[0]:
            raise UserError("The chapters have changed since their arcs were found.")
        change.require_unlocked(state.outline.root)
        for start, end in zip(starts, [*starts[1:], story[-1] + 1], strict=True):
            last = max(at for at in story if at < end)
            part = Node(
                id=change.new_id(Node), kind="part", parent=ROOT, position=row[start].position
            )
            change.put(part, *(node.but(parent=part.id) for node in row[start:end]))
            if arc := state.arcs.get(Arc.key(row[start].id, row[last].id)):
                part = part.but(title=arc.title, summary=arc.summary)
                change.put(part, Abstract(id=part.id, digest=arc.digest, text=arc.summary))
        return change.number
