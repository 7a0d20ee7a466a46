"""Moving, splitting, merging and cutting nodes. Facts go wherever their quotations do."""

from typing import Literal

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.editing import insert
from ex3_studio.book.marks import marks_of
from ex3_studio.book.outline import CHILD_KINDS, Outline
from ex3_studio.book.records import ROOT, Node, Reading
from ex3_studio.book.reliance import carry_over


def _fits(node: Node, parent: Node) -> bool:
    return ("scene" if node.cut else node.kind) in CHILD_KINDS[parent.kind]


def _before(outline: Outline, node: Node, skipping: Node) -> Node | None:
    earlier = [c for c in outline.children(outline.parent(node)) if c.position < node.position]
    return next((other for other in reversed(earlier) if other != skipping), None)


def move(book: Book, node_id: str, target_id: str, side: Literal["before", "after"]) -> None:
    """Put a node beside another, or inside it if that is where such a node goes."""
    with book.change("Move") as change:
        place(change, change.before.outline[node_id], change.before.outline[target_id], side)


def place(change: Change, node: Node, target: Node, side: str) -> None:
    outline = change.before.outline
    if node in outline.path(target):
        if node == target:
            return
        raise UserError(f"A {node.kind} cannot go inside itself.")
    change.require_unlocked(node)
    change.require_unlocked(outline.parent(node))
    if _fits(node, target) and node.kind != target.kind:
        others = [child for child in outline.children(target) if child != node]
        insert(change, target, [node], others[-1] if others and side == "after" else None)
        return
    # A chapter that is dropped on a scene goes beside that scene's chapter.
    steps = [step for step in outline.path(target)[1:] if _fits(node, outline.parent(step))]
    if not steps:
        raise UserError(f"A {node.kind} cannot go there.")
    after = steps[-1] if side == "after" else _before(outline, steps[-1], node)
    if after != node:
        insert(change, outline.parent(steps[-1]), [node], after)


def nudge(book: Book, node_id: str, step: Literal[-1, 1]) -> None:
    """Move a node one place; from the end of its parent, into the next that can hold it."""
    with book.change("Move") as change:
        outline = change.before.outline
        node, parent = outline[node_id], outline.parent(outline[node_id])
        row = outline.children(parent)
        if node.id == ROOT:
            return
        change.require_unlocked(node)
        if 0 <= (at := row.index(node) + step) < len(row):
            insert(change, parent, [node], row[at] if step > 0 else _before(outline, row[at], node))
            return
        holders = [other for other in outline if other.kind == parent.kind]
        if 0 <= (at := holders.index(parent) + step) < len(holders):
            place(change, node, holders[at], "before" if step > 0 else "after")


def split(book: Book, node_id: str, at: int) -> str:
    """Cut a scene in two at a place in its text; at its very start, cut its chapter there."""
    with book.change("Split") as change:
        state = change.before
        outline, scene, text = state.outline, state.outline[node_id], state.text(node_id)
        chapter, first, second = outline.parent(scene), text[:at].rstrip(), text[at:].lstrip()
        if scene.kind != "scene" or not (second if first else _before(outline, scene, scene)):
            raise UserError("Put the caret where the new scene or chapter should start.")
        old = scene if first else chapter
        new = Node(id=change.new_id(Node), kind=old.kind, ending=old.ending)
        new = new.but(point_of_view=old.point_of_view, tense=old.tense, story_time=old.story_time)
        insert(change, outline.parent(old), [new], old)
        if not first:
            moving = [
                child for child in outline.children(chapter) if child.position >= scene.position
            ]
            change.require_unlocked(chapter)
            change.put(*(child.but(parent=new.id) for child in moving))
            return new.id
        change.write(scene, first)
        change.write(new, second)
        for fact in state.facts_in(scene.id):
            if fact.quote in second and fact.quote not in first:
                change.put(fact.but(scene=new.id))
        if reading := state.readings.get(scene.id):  # Its passages need not be read again.
            change.put(reading.but(id=new.id, digest=""))
        return new.id


def merge_next(book: Book, node_id: str) -> None:
    """Join the next scene, chapter or part on to this one."""
    with book.change("Merge") as change:
        state = change.before
        outline, node = state.outline, state.outline[node_id]
        later = [n for n in outline.children(outline.parent(node)) if n.position > node.position]
        if node.id == ROOT or not later or later[0].kind != node.kind:
            raise UserError(f"No {node.kind} comes straight after this one to merge with.")
        other = later[0]
        if node.is_leaf:
            texts = (state.text(node.id).rstrip(), state.text(other.id).lstrip())
            change.write(node, "\n\n".join(filter(None, texts)))
            change.write(other, "")
            change.put(*(fact.but(scene=node.id) for fact in state.facts_in(other.id)))
            read = (state.readings[n.id].passages for n in (node, other) if n.id in state.readings)
            change.put(Reading(id=node.id, digest="", passages=sum(read, ())))
        else:
            last = next(reversed(outline.children(node)), None)
            insert(change, node, outline.children(other), last)
        change.put(*(proposal.but(node=node.id) for proposal in state.proposals_for(other)))
        marks = (mark for mark in marks_of(state) if mark.node == other.id)
        change.put(*(mark.but(node=node.id) for mark in marks if mark.adrift or not mark.anchor))
        derived = state.follows_text(node) and state.follows_text(other)
        joined = node.but(
            title=node.title or other.title,
            summary=node.summary if derived else f"{node.summary} {other.summary}".strip(),
            notes=f"{node.notes}\n{other.notes}".strip(),
            words=node.words and other.words and node.words + other.words,
            ending=other.ending,
        )
        change.put(joined, other.but(deleted=True))
        carry_over(change, outline.walk(node))


def set_cut(book: Book, node_id: str, cut: bool) -> None:
    """A cut scene stays where it is, out of the story: no model, count or export sees it."""
    with book.change("Cut a scene" if cut else "Put a scene back") as change:
        node = change.before.outline[node_id]
        if node.kind != "scene" and not node.cut:
            raise UserError("Only a scene can be cut.")
        change.put(node.but(kind="matter" if cut else "scene", cut=cut))
