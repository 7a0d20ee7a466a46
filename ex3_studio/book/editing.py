"""What the author does to the outline and the prose. Each function is one changeset."""

from collections.abc import Sequence
from typing import Any

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.outline import CHILD_KINDS, MAX_DEPTH
from ex3_studio.book.records import ROOT, Kind, Node, Proposal
from ex3_studio.book.state import State
from ex3_studio.diff import merge

_NODE_TEXTS = ("title", "summary", "notes")
_BOOK_TEXTS = ("premise", "genre", "style", "sample", "banned", "author")
_NODE_OPTIONS = {"words", "chapters", "point_of_view", "tense", "story_time", "ending", "locked"}
_BOOK_OPTIONS = {
    "language",
    "point_of_view",
    "tense",
    "scenes_per_chapter",
    "adapter_strength",
    "form",
    "careful",
}


def typed_fields(state: State, node: Node) -> dict[str, str]:
    """All that the author can type into at a node, by field."""
    fields = {name: getattr(node, name) for name in _NODE_TEXTS}
    if node.is_leaf:
        fields["text"] = state.text(node.id)
    if node.id == ROOT:
        fields |= {name: getattr(state.settings, name) for name in _BOOK_TEXTS}
    return fields | {proposal.id: proposal.text for proposal in state.proposals_for(node)}


def set_field(change: Change, node: Node, field: str, value: str) -> None:
    state = change.before
    if field == "text":
        change.write(node, value)
    elif field in _NODE_TEXTS:
        change.put(node.but(**{field: value}, warning="" if field == "summary" else node.warning))
    elif field in _BOOK_TEXTS:
        change.put(state.settings.but(**{field: value}))
    else:
        change.put(state.proposals[field].but(text=value))


def save(book: Book, node_id: str, field: str, value: str, bases: Sequence[str]) -> bool:
    """Save what was typed. `bases`: the text it began from, then any sent since unanswered.

    If the text has changed meanwhile, the two edits are merged. False if they overlap, or if the
    node is gone or locked: what was typed is then kept as a proposal.
    """
    with book.change("Type") as change:
        state = change.before
        node = state.outline.get(node_id)
        current = typed_fields(state, node).get(field) if node else None
        if current == value:
            return True
        # Typing that has already lost to another's goes on in the words that were kept.
        lost = (p for p in state.proposals.values() if p.kind == "conflict" and p.text in bases)
        earlier = next((p for p in lost if (p.node, p.field) == (node_id, field)), None)
        if earlier and current not in bases:
            change.put(earlier.but(text=value))
            return False
        if node and current is not None and not node.locked:
            merged = value if current in bases else _merged(bases, value, current)
            if merged is not None:
                set_field(change, node, field, merged)
                return True
        kept = Proposal(
            id=change.new_id(Proposal),
            node=node_id if node else ROOT,
            kind="conflict",
            field=field if field in (*_NODE_TEXTS, *_BOOK_TEXTS) else "text",
            text=value,
            by=book.hand.name,
        )
        change.put(kept)
        return False


def _merged(bases: Sequence[str], value: str, current: str) -> str | None:
    """From the last of the unanswered saves that the book has, since an answer may go astray."""
    first, *sent = bases or [""]
    landed = (text for text in reversed(sent) if merge(first, text, current) == current)
    return merge(next(landed, first), value, current)


def set_options(book: Book, node_id: str, options: dict[str, Any]) -> None:
    with book.change("Change the settings") as change:
        node = change.before.outline[node_id]
        for_book = {k: v for k, v in options.items() if node.id == ROOT and k in _BOOK_OPTIONS}
        for_node = {k: v for k, v in options.items() if k not in for_book}
        if unknown := for_node.keys() - _NODE_OPTIONS:
            raise UserError(f"A {node.kind} has no setting called {min(unknown)}.")
        change.put(change.before.settings.but(**for_book), node.but(**for_node))


def insert(change: Change, parent: Node, nodes: Sequence[Node], after: Node | None) -> None:
    """Put nodes under `parent`: after one of its children, or else first."""
    outline = change.before.outline
    change.require_unlocked(parent)
    for node in nodes:
        if ("scene" if node.cut else node.kind) not in CHILD_KINDS[parent.kind]:
            raise UserError(f"A {node.kind} cannot go inside a {parent.kind}.")
    heights = (
        len(outline.path(n)) - len(outline.path(top))
        for top in nodes
        if top.id in outline
        for n in outline.walk(top)
    )
    if len(outline.path(parent)) + max(heights, default=0) >= MAX_DEPTH:
        raise UserError(f"An outline can be {MAX_DEPTH} levels deep at most.")
    moving = {node.id for node in nodes}
    children = [child for child in outline.children(parent) if child.id not in moving]
    at = children.index(after) + 1 if after else 0
    for position, node in enumerate([*children[:at], *nodes, *children[at:]]):
        if node.id in moving or node.position != position:
            change.put(node.but(parent=parent.id, position=position))


def add_after(change: Change, near: Node, kind: Kind, **fields: Any) -> Node:
    """Add a node where the author would expect it, with `near` selected; give the new node.

    A scene that has no chapter to go in gets one.
    """
    outline = change.before.outline
    if kind == "scene" and near.kind not in ("chapter", "scene") and not near.cut:
        chapters = [node for node in outline.walk(near) if node.kind == "chapter"]
        if not chapters:
            chapter = add_after(change, near, "chapter")
            scene = Node(id=change.new_id(Node), kind=kind, parent=chapter.id, **fields)
            change.put(scene)
            return scene
        near = chapters[-1]
    path = outline.path(near)
    if kind == "part" and len(path) > 1:
        path = path[:2]
    depth = max(
        depth
        for depth, step in enumerate(path)
        if kind in CHILD_KINDS[step.kind] and step.kind != kind
    )
    last = outline.last_of_story(path[depth])
    node = Node(id=change.new_id(Node), kind=kind, **fields)
    insert(change, path[depth], [node], path[depth + 1] if path[depth + 1 :] else last)
    return node


def add(book: Book, near_id: str, kind: Kind) -> str:
    if kind == "book":
        raise UserError("A book cannot go inside a book.")
    with book.change(f"Add a {kind}") as change:
        return add_after(change, change.before.outline[near_id], kind).id


def approve(book: Book, node_id: str, below: bool = False) -> None:
    """Approve a node and those above it, and with `below` all that are under it."""
    with book.change("Approve") as change:
        outline = change.before.outline
        node = outline[node_id]
        nodes = [*outline.path(node), *(outline.walk(node) if below else ())]
        change.put(*(node.but(approved=True) for node in nodes if not node.locked))


def delete(book: Book, node_id: str) -> None:
    """Take a node and all under it out of the book. Their words stay, for `restore`."""
    with book.change("Delete") as change:
        put_in_bin(change, change.before.outline[node_id])


def put_in_bin(change: Change, node: Node) -> None:
    outline = change.before.outline
    if node.id == ROOT:
        raise UserError("The book itself cannot be deleted from its outline.")
    for affected in (outline.parent(node), *outline.walk(node)):
        change.require_unlocked(affected)
    change.put(node.but(deleted=True))


def restore(book: Book, node_id: str) -> None:
    with book.change("Restore") as change:
        state = change.before
        node = state.nodes.get(node_id)
        if not node or not node.deleted or not node.parent:
            raise UserError("That part of the book is not deleted.")
        if node.parent not in state.outline:
            raise UserError(f"The {state.nodes[node.parent].kind} it was in is gone; restore that.")
        parent = state.outline[node.parent]
        earlier = [c for c in state.outline.children(parent) if c.position < node.position]
        insert(change, parent, [node.but(deleted=False)], earlier[-1] if earlier else None)


def ban(book: Book, phrase: str) -> None:
    with book.change("Ban a phrase") as change:
        settings = change.before.settings
        change.put(settings.but(banned=f"{settings.banned}\n{phrase}".strip()))
