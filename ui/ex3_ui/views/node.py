"""One node: what can be typed there, what waits there, and what the model can do with it."""

from typing import Any

from ex3_studio.book.editing import typed_fields
from ex3_studio.book.parts import offered_parts
from ex3_studio.book.proposals import would_replace
from ex3_studio.book.records import Node
from ex3_studio.book.state import State
from ex3_studio.expand.shape import slots, target_words
from ex3_studio.studio.tasks import Action
from ex3_ui.views.cast import cast_at


def node_view(state: State, node: Node) -> dict[str, Any]:
    outline = state.outline
    return node.model_dump(exclude={"sources", "draft", "title", "summary", "notes"}) | {
        "path": [{"id": step.id, "label": outline.label(step)} for step in outline.path(node)],
        "fields": typed_fields(state, node),
        "settings": state.settings.model_dump(),
        "status": state.status(node),
        "written": state.words(node),
        "target": target_words(state, node),
        "children": [
            child.model_dump(include={"id", "kind", "title", "summary", "approved", "warning"})
            | {"label": outline.label(child)}
            for child in outline.children(node)
        ],
        "proposals": [
            proposal.model_dump(exclude={"sources"}) | {"old": would_replace(state, proposal)}
            for proposal in state.proposals_for(node)
        ],
        "actions": [{"action": action, "label": label} for action, label in _actions(state, node)],
        "parts": [
            {"label": f"{outline.label(run[0])} – {outline.label(run[-1])}", "summary": summary}
            for summary, run in (offered_parts(state) if node.kind == "book" else ())
        ],
        "cast": cast_at(state, node),
    }


def _actions(state: State, node: Node) -> list[tuple[Action, str]]:
    """The likeliest comes first."""
    if node.locked or node.kind == "matter":
        return []
    actions: list[tuple[Action, str]] = []
    drafts = state.proposals_for(node, "draft")
    if any(draft.partial for draft in drafts):
        actions.append(("resume", "Carry on writing"))
    if node.kind == "scene":
        again = drafts or state.is_written(node)
        actions.append(("write", "Write another take" if again else "Write this scene"))
    elif not any(child.kind != "matter" for child in state.outline.children(node)):
        kind = slots(state, node)[0].kind
        actions.append(("plan", f"Plan the {kind}s"))
    summary: tuple[Action, str] = ("summarise", "Rethink the summary")
    if not node.summary.strip():
        summary = ("summarise", "Propose the story" if node.kind == "book" else "Propose a summary")
    first = not node.summary.strip() and node.kind != "scene" and not state.words(node)
    actions.insert(0 if first else len(actions), summary)
    if node.kind == "book" and state.words(node):
        actions.insert(0, ("continue", "Continue this book"))
    if state.words(state.outline.root):
        actions.append(("ideas", "What could happen next?"))
    return actions
