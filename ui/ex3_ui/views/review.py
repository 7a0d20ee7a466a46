"""Comments and suggestions, beside a node or in the one list of all that awaits the author."""

from typing import Any

from ex3_studio.book.marks import place_of
from ex3_studio.book.records import Amendment, Mark, Node
from ex3_studio.book.state import State
from ex3_studio.review.amendments import old_and_new
from ex3_ui.views.changes import difference

_AROUND = 36
_LISTED = 300
_WAITING = {
    "draft": "A draft",
    "passage": "A take",
    "summary": "A proposed summary",
    "abstract": "A proposed summary",
    "idea": "An idea for a scene",
    "conflict": "Two versions of the same words",
}


def _mark(state: State, mark: Mark) -> dict[str, Any]:
    place = place_of(state, mark)
    view = mark.model_dump(include={"id", "node", "adrift", "by", "time", "remarks", "resolved"})
    view |= {"place": place, "words": mark.anchor.words if mark.anchor else ""}
    if isinstance(mark, Amendment):
        old, new = old_and_new(state, mark)
        pieces = (
            difference(old, new) if mark.does == "reword" else [("removed", old), ("added", new)]
        )
        if mark.anchor:
            before, after = mark.anchor.before[-_AROUND:], mark.anchor.after[:_AROUND]
            before, after = before.rpartition("\n")[2], after.partition("\n")[0]
            pieces = [("same", f"…{before}"), *pieces, ("same", f"{after}…")]
        view |= {"does": mark.does, "kind": mark.kind, "pieces": [p for p in pieces if p[1]]}
    return view


def marks_at(state: State, node: Node) -> list[dict[str, Any]]:
    """In the order of the text."""
    own = (m for m in (*state.amendments.values(), *state.threads.values()) if m.node == node.id)
    return sorted((_mark(state, mark) for mark in own), key=lambda view: view["place"] or (-1, -1))


def open_marks(state: State) -> list[Mark]:
    threads = (thread for thread in state.threads.values() if not thread.resolved)
    return [mark for mark in (*state.amendments.values(), *threads) if mark.node in state.outline]


def others_waiting(state: State) -> list[tuple[str, str]]:
    """What is decided on its node's page, or on the plot's."""
    found = [
        (p.node, _WAITING[p.kind]) for p in state.proposals.values() if p.node in state.outline
    ]
    found += [(n.id, f"A proposed {n.kind}") for n in state.outline if not n.approved]
    return found + [("plot", "A proposed edit")] * len(state.suggestions)


def awaiting_view(state: State) -> dict[str, Any]:
    outline, marks = state.outline, open_marks(state)
    order = {node.id: at for at, node in enumerate(outline)}
    marks.sort(key=lambda mark: (order[mark.node], mark.anchor.start if mark.anchor else -1))
    entries = [(mark.node, mark) for mark in marks[:_LISTED]] + others_waiting(state)[:_LISTED]
    groups: dict[str, dict[str, Any]] = {}
    for node, entry in sorted(entries, key=lambda entry: order.get(entry[0], len(order))):
        label = outline.label(outline[node]) if node in outline else "The plot"
        group = groups.setdefault(node, {"node": node, "label": label, "marks": [], "others": []})
        if isinstance(entry, Mark):
            group["marks"].append(_mark(state, entry))
        else:
            group["others"].append(entry)
    by_editor: dict[str, list[str]] = {}
    for each in marks:
        if isinstance(each, Amendment) and each.does == "prose" and not each.adrift:
            by_editor.setdefault(each.by, []).append(each.id)
    return {"groups": [*groups.values()], "unlisted": len(marks[_LISTED:]), "prose": by_editor}
