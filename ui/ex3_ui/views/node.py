"""One node: what can be typed there, what waits there, and what the model can do with it."""

from collections.abc import Sequence
from typing import Any

from ex3_studio.book.anchors import locate
from ex3_studio.book.editing import typed_fields
from ex3_studio.book.parts import has_parts, named_arcs
from ex3_studio.book.proposals import would_replace
from ex3_studio.book.records import Node, Proposal
from ex3_studio.book.reliance import reasons, reliants
from ex3_studio.book.state import State
from ex3_studio.expand.shape import slots, target_words
from ex3_studio.studio.tasks import Action
from ex3_ui.views.cast import cast_at
from ex3_ui.views.changes import difference
from ex3_ui.views.review import marks_at


def _typed(state: State, node: Node, names: Sequence[str]) -> dict[str, Any]:
    """Enough of a node to type into some of its fields."""
    fields = typed_fields(state, node)
    return node.model_dump(include={"id", "kind", "approved", "locked", "cut"}) | {
        "version": state.version,
        "label": state.outline.label(node),
        "status": state.status(node),
        "written": state.words(node),
        "fields": {name: fields[name] for name in names or fields},
    }


def node_view(state: State, node: Node) -> dict[str, Any]:
    outline, text = state.outline, state.text(node.id)
    mentions = list(state.cast.mentions(text))
    return node.model_dump(exclude={"sources", "draft", "title", "summary", "notes"}) | {
        **_typed(state, node, ()),
        "path": [{"id": step.id, "label": outline.label(step)} for step in outline.path(node)],
        "settings": state.settings.model_dump(exclude={"templates"}),
        "target": target_words(state, node),
        "children": [_typed(state, child, ["summary"]) for child in outline.children(node)],
        "proposals": [_proposal(state, proposal) for proposal in state.proposals_for(node)],
        "marks": marks_at(state, node),
        "actions": [{"action": action, "label": label} for action, label in _actions(state, node)],
        "borrowed": _borrowed(node, text),
        "stale": reasons(state, node),
        "refresh": "write" if state.is_written(node) else "summarise",
        "reliants": [{"id": n.id, "label": outline.label(n)} for n in reliants(state, node)],
        "parts": _parts(state) if node.kind == "book" and not has_parts(state) else [],
        "mentions": [(mention.start, mention.end, mention.entity.id) for mention in mentions],
        "cast": cast_at(state, node, [mention.entity for mention in mentions]),
    }


def _parts(state: State) -> list[dict[str, str]]:
    outline, arcs = state.outline, named_arcs(state)
    return [
        arc.model_dump(include={"first", "summary"})
        | {"label": " – ".join(outline.label(outline[end]) for end in (arc.first, arc.last))}
        for arc in arcs
        if len(arcs) > 1
    ]


def scenes_view(state: State, chapter: Node) -> list[dict[str, Any]]:
    scenes = (node for node in state.outline.children(chapter) if node.kind == "scene")
    return [_typed(state, scene, ["text"]) for scene in scenes]


def _borrowed(holder: Node | Proposal, text: str) -> list[dict[str, str]]:
    """A flag goes when its words are changed."""
    return [found.model_dump() for found in holder.borrowed if found.words in text]


def _proposal(state: State, proposal: Proposal) -> dict[str, Any]:
    old, anchor = would_replace(state, proposal), proposal.anchor
    return proposal.model_dump(exclude={"sources", "anchor", "begun"}) | {
        "old": old,
        "borrowed": _borrowed(proposal, proposal.text),
        "difference": difference(old, proposal.text) if proposal.kind != "draft" else [],
        "place": anchor and locate(anchor, state.text(proposal.node)),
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
    if state.words(node):
        actions.append(("abstract", "Summarise the text"))
    if not state.words(node) or not state.follows_text(node):
        actions.insert(0 if first else len(actions), summary)
    if node.kind == "book" and state.words(node):
        actions.insert(0, ("continue", "Continue this book"))
    if state.words(state.outline.root):
        actions.append(("ideas", "What could happen next?"))
    return actions
