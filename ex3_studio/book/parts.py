"""The groups of chapters that Extract has found. They become parts only if the author says so."""

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.records import ROOT, Abstract, Node, digest
from ex3_studio.book.state import State


def offered_parts(state: State) -> list[tuple[str, list[Node]]]:
    """Each group's summary and chapters, while the book is still the row that was grouped."""
    abstract, row = state.abstracts.get(ROOT), state.outline.children(state.outline.root)
    places = {node.id: at for at, node in enumerate(row)}
    found = abstract.groups[-abstract.top :] if abstract and abstract.top else ()
    spans = [(places.get(group.first, -1), places.get(group.last, -1)) for group in found]
    ends = [end for span in spans for end in span]
    if -1 in ends or ends != sorted(ends) or any(node.kind == "part" for node in row):
        return []
    return [
        (g.summary, row[first : last + 1]) for g, (first, last) in zip(found, spans, strict=True)
    ]


def make_parts(book: Book) -> None:
    with book.change("Group the chapters into parts") as change:
        state = change.before
        if not (offered := offered_parts(state)):
            raise UserError("The chapters have changed since they were grouped.")
        change.require_unlocked(state.outline.root)
        for summary, chapters in offered:
            first = chapters[0]
            part = Node(id=change.new_id(Node), kind="part", parent=ROOT, summary=summary)
            source = digest(*(chapter.summary for chapter in chapters))
            change.put(
                part.but(position=first.position), Abstract(id=part.id, digest=source, text=summary)
            )
            change.put(*(chapter.but(parent=part.id) for chapter in chapters))
