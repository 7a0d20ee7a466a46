"""The tree, and the step that comes next in it."""

from typing import Any

from ex3_studio.book.records import Node
from ex3_studio.book.reliance import reasons
from ex3_studio.book.state import State
from ex3_studio.expand.pacing import Step, steps
from ex3_ui.views.review import open_marks, others_waiting

_STEP_LABELS = {
    "summarise": "Propose a summary for “{}”",
    "plan": "Plan “{}”",
    "write": "Write “{}”",
    "approve": "Review “{}”",
    "accept": "Review “{}”",
}


def outline_view(state: State) -> dict[str, Any]:
    outline = state.outline
    awaiting = [mark.node for mark in open_marks(state)] + [n for n, _ in others_waiting(state)]
    waiting = set(awaiting)
    rows = [
        {
            "id": node.id,
            "parent": node.parent,
            "kind": node.kind,
            "label": node.title or _untitled(node, outline.numbers[node.id]),
            "status": state.status(node),
            "words": state.words(node),
            "target": node.words,
            "waiting": node.id in waiting,
            "locked": node.locked,
            "cut": node.cut,
            "stale": bool(node.sources and reasons(state, node)),
        }
        for node in outline
    ]
    step = next((step for step in steps(state, outline.root) if step.action != "read"), None)
    return {
        "rows": rows,
        "unread": sum(state.words(s) for s in outline.scenes if state.is_unread(s)),
        "awaiting": len(awaiting),
        "careful": state.settings.careful,
        "language": state.settings.language,
        "next": step and _next(state, step),
    }


def _untitled(node: Node, number: int) -> str:
    if node.kind == "matter":
        return "Cut scene" if node.cut else "Front or back matter"
    return "Untitled" if node.kind == "book" else f"{node.kind.capitalize()} {number}"


def _next(state: State, step: Step) -> dict[str, Any]:
    label = _STEP_LABELS[step.action].format(state.outline.label(step.node))
    if step.action == "summarise" and step.node == state.outline.root:
        label = "Propose the story"
    return {"node": step.node.id, "label": label, "review": step.is_the_authors}
