"""Differences, history, search results and authorship."""

from collections.abc import Iterable
from typing import Any

from ex3_studio.book import history
from ex3_studio.book.authorship import Authorship
from ex3_studio.book.book import Book
from ex3_studio.book.replacing import Query, hits, searched
from ex3_studio.book.state import State
from ex3_studio.diff import edits

_HITS_SHOWN = 100
_AROUND = 45


def difference(old: str, new: str) -> list[tuple[str, str]]:
    """Pieces of text, each "same", "removed" or "added"."""
    pieces, at = [], 0
    for edit in edits(old, new):
        pieces += [("same", old[at : edit.start]), ("removed", old[edit.start : edit.end])]
        pieces.append(("added", edit.text))
        at = edit.end
    return [piece for piece in (*pieces, ("same", old[at:])) if piece[1]]


def versions_view(book: Book, node: str, viewer: str) -> list[dict[str, Any]]:
    return [
        {
            "changeset": version.entry.changeset,
            "time": version.entry.time,
            "label": version.entry.label,
            "who": version.entry.maker.name or ("the owner" if viewer else "you"),
        }
        for version in history.versions(book, node)
    ]


def version_view(book: Book, node_id: str, changeset: int) -> dict[str, Any]:
    """What restoring the version would do."""
    with book.lock:
        state, version = (
            book.state,
            history.version_of(book, node_id, book.journal.entry(changeset)),
        )
    node = state.outline[node_id]
    return {
        "title": difference(node.title, version.title),
        "summary": difference(node.summary, version.summary),
        "text": difference(state.text(node_id), version.text),
    }


def past_view(state: State) -> dict[str, Any]:
    """Snapshots, and the bin."""
    nodes = [n for n in state.nodes.values() if n.deleted and (n.parent or "") in state.outline]
    gone = [e for e in state.entities.values() if e.deleted and not state.cast.called(e.name)]
    return {
        "snapshots": [
            snapshot.model_dump() for snapshot in reversed(list(state.snapshots.values()))
        ],
        "nodes": [
            node.model_dump(include={"id", "kind", "title"})
            | {"opening": (state.text(node.id) or node.summary)[: _AROUND * 3]}
            for node in nodes
        ],
        "entities": [entity.model_dump(include={"id", "name", "kind"}) for entity in gone],
    }


def search_view(state: State, query: Query) -> dict[str, Any]:
    count = query.counter(state)
    counts = [(node.locked, count(text)) for node, _, text in searched(state)]
    shown = ((place, edit) for place in hits(state, query) for edit in place.edits)
    return {
        "count": sum(number for _, number in counts),
        "locked": sum(number for locked, number in counts if locked),
        "hits": [
            {
                "key": place.key(edit),
                "node": place.node.id,
                "where": state.outline.label(place.node),
                "field": place.field,
                "start": edit.start,
                "before": place.text[max(edit.start - _AROUND, 0) : edit.start],
                "words": place.text[edit.start : edit.end],
                "new": edit.text,
                "after": place.text[edit.end : edit.end + _AROUND],
            }
            for _, (place, edit) in zip(range(_HITS_SHOWN), shown, strict=False)
        ],
    }


def authorship_report(book: Book) -> dict[str, Any]:
    state, authorship = book.state, Authorship.of(book)
    outline = state.outline
    by_model = {scene.id: authorship.by_model(state.text(scene.id))[0] for scene in outline.scenes}

    def row(label: str, scenes: Iterable[str]) -> dict[str, Any]:
        counts = [(by_model[s], state.prose(s).words) for s in scenes if s in by_model]
        model = sum(theirs for theirs, _ in counts)
        return {"label": label, "model": model, "person": sum(words for _, words in counts) - model}

    chapters = [
        row(outline.label(c), (s.id for s in outline.children(c))) for c in outline.chapters
    ]
    return {"book": row("The whole book", by_model), "chapters": chapters}
