"""An editor's suggestions for the prose and the outline, and the author's yes or no."""

import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from ex3_models.errors import UserError
from ex3_studio.book.anchors import anchor_at
from ex3_studio.book.arranging import place
from ex3_studio.book.book import Book
from ex3_studio.book.change import MAX_TEXT_CHARACTERS, Change
from ex3_studio.book.editing import insert, put_in_bin
from ex3_studio.book.marks import carried, marks_of, place_of
from ex3_studio.book.outline import CHILD_KINDS
from ex3_studio.book.records import TEXTS, Amendment, Kind, Node, Sketch
from ex3_studio.book.state import State
from ex3_studio.diff import Edit, applied, edits, merge
from ex3_studio.text import with_plain_line_ends

MAX_WAITING = 20_000
_ONE_THOUGHT = 12  # Changes that are nearer than this many characters stand or fall together.


def _too_many() -> UserError:
    return UserError(f"{MAX_WAITING:,} suggestions can wait at most; the author must answer some.")


def _new(book: Book, change: Change, node: Node, **fields: object) -> Amendment:
    if len(change.before.amendments) >= MAX_WAITING:
        raise _too_many()
    made = {"id": change.new_id(Amendment), "node": node.id, "by": book.hand.name}
    return Amendment.model_validate(made | {"time": time.time()} | fields)


def suggest_prose(book: Book, node_id: str, base: str, text: str, whole: bool = False) -> int:
    """Each difference between the scene as it was, and as the editor would have it; or `whole`."""
    if max(len(base), len(text)) > MAX_TEXT_CHARACTERS:
        raise UserError(f"A scene holds {MAX_TEXT_CHARACTERS:,} characters at most.")
    text, joined = with_plain_line_ends(text), list[Edit]()
    for edit in [Edit(0, len(base), text)] if whole else edits(base, text):
        between = base[joined[-1].end : edit.start] if joined else "\n"
        if len(between) < _ONE_THOUGHT and "\n" not in between:
            last = joined.pop()
            edit = Edit(last.start, edit.end, last.text + between + edit.text)
        joined.append(edit)
    with book.change("Suggest") as change:
        state, node = change.before, change.before.outline[node_id]
        if not node.is_leaf:
            raise UserError(f"A {node.kind} has no text of its own; choose one of its scenes.")
        if len(state.amendments) + len(joined) > MAX_WAITING:
            raise _too_many()
        made = [
            _new(book, change, node, does="prose", anchor=anchor_at(base, start, end), text=new)
            for start, end, new in joined
        ]
        then = state.with_values({(TEXTS, node_id): base})
        change.put(*made, *carried(made, then, {node_id: state.text(node_id)}))
        return len(made)


def suggest_outline(
    book: Book,
    node_id: str,
    does: Literal["reword", "move", "cut", "add"],
    sketches: Sequence[Sketch] = (),
    kind: Kind = "scene",
    target_id: str = "book",
    side: Literal["before", "after"] = "after",
) -> None:
    """What could not be accepted is refused now, while the editor can mend it."""
    with book.change("Suggest") as change:
        state = change.before
        node = state.outline[node_id]
        if does in ("reword", "add") and not sketches:
            raise UserError("Give a title or a summary.")
        if does == "reword":
            sketches = [Sketch(title=node.title, summary=node.summary), sketches[0]]
        fields = {"sketches": sketches, "kind": kind, "target": target_id, "side": side}
        made = _new(book, change, node, does=does, **fields)
        _rearrange(trial := Change(state, change.number), made)
        if trial.after.nodes == state.nodes:
            raise UserError("That would change nothing.")
        change.put(made)


def _reworded(node: Node, amendment: Amendment) -> Sketch:
    """What the author has changed since is kept, unless it is the very same words."""
    was, new = (sketch.model_dump() for sketch in amendment.sketches)
    merged = {key: merge(was[key], new[key], getattr(node, key)) for key in new}
    return Sketch(**{key: new[key] if text is None else text for key, text in merged.items()})


def _rearrange(change: Change, amendment: Amendment) -> None:
    outline = change.before.outline
    node = outline[amendment.node]
    match amendment.does:
        case "reword":
            change.put(node.but(**_reworded(node, amendment).model_dump()))
        case "move":
            place(change, node, outline[amendment.target], amendment.side)
        case "cut" if node.kind == "scene":
            change.put(node.but(kind="matter", cut=True))
        case "cut":
            put_in_bin(change, node)
        case "add":
            kind = amendment.kind
            new = [
                Node(id=change.new_id(Node), kind=kind, **s.model_dump())
                for s in amendment.sketches
            ]
            if kind in CHILD_KINDS[node.kind] and kind != node.kind:
                insert(change, node, new, outline.last_of_story(node))
            else:
                insert(change, outline.parent(node), new, node if node.parent else None)


def old_and_new(state: State, amendment: Amendment) -> tuple[str, str]:
    def told(*sketches: Node | Sketch) -> str:
        return "\n\n".join(": ".join(filter(None, (s.title, s.summary))) for s in sketches)

    outline = state.outline
    node = outline[amendment.node]
    match amendment.does:
        case "prose":
            return amendment.anchor.words if amendment.anchor else "", amendment.text
        case "reword":
            return told(node), told(_reworded(node, amendment))
        case "add":
            return "", told(*amendment.sketches)
        case "cut":
            return outline.label(node), ""
        case "move":
            target = outline.get(amendment.target)
            where = f"“{outline.label(target)}”" if target else "something that has gone"
            inside = target and target.kind != node.kind and node.kind in CHILD_KINDS[target.kind]
            ends = {"before": "to the start of", "after": "to the end of"}
            return "", f"{ends[amendment.side] if inside else amendment.side} {where}"


def _find(state: State, amendment_ids: Sequence[str]) -> list[Amendment]:
    if not state.amendments.keys() >= set(amendment_ids):
        raise UserError("That suggestion has already been accepted or rejected.")
    return [state.amendments[key] for key in dict.fromkeys(amendment_ids)]


def accept_amendments(book: Book, amendment_ids: Sequence[str]) -> int:
    """One to the outline, or any number to the prose. Gives the changeset, to undo."""
    with book.lock:
        chosen = _find(book.state, amendment_ids)
        whose = ", ".join(dict.fromkeys(each.by or "the author" for each in chosen))
        with book.change(f"Accept what {whose} suggested") as change:
            chosen = _find(change.before, amendment_ids)
            if len(chosen) == 1 and chosen[0].does != "prose":
                _rearrange(change, chosen[0])
            else:
                _rewrite(change, chosen)
            change.remove(*chosen)
            return change.number


def _rewrite(change: Change, chosen: Sequence[Amendment]) -> None:
    state, by_scene = change.before, defaultdict(list)
    for each in chosen:
        if not (where := place_of(state, each)):
            raise UserError("The words that this was for have changed; copy from it, or reject it.")
        by_scene[each.node].append(Edit(*where, each.text))
    texts = {}
    for node, changes in by_scene.items():
        changes.sort(key=lambda edit: edit[:2])
        if any(earlier.end > later.start for earlier, later in pairwise(changes)):
            raise UserError("Two of these are for the same words; choose between them first.")
        texts[node] = applied(state.text(node), changes)
        change.write(state.outline[node], texts[node])
    marks = marks_of(state)
    change.put(*marks, *carried(marks, state, texts, by_scene))


def reject_amendments(book: Book, amendment_ids: Sequence[str]) -> int:
    with book.change("Reject a suggestion") as change:
        change.remove(*_find(change.before, amendment_ids))
        return change.number


def withdraw(book: Book, amendment_id: str) -> None:
    with book.change("Withdraw a suggestion") as change:
        (found,) = _find(change.before, [amendment_id])
        if found.by != book.hand.name:
            raise UserError("Only its maker can withdraw a suggestion.")
        change.remove(found)
