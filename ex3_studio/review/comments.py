"""Threads of comments on a node, or on a passage. Each function is one changeset."""

import time

from ex3_models.errors import UserError
from ex3_studio.book.anchors import anchor_at, locate
from ex3_studio.book.book import Book
from ex3_studio.book.records import Anchor, Remark, Thread
from ex3_studio.book.state import State


def _remark(book: Book, text: str) -> Remark:
    if not text.strip():
        raise UserError("A comment needs some words.")
    return Remark(by=book.hand.name, time=time.time(), text=text.strip())


def _find(state: State, thread_id: str) -> Thread:
    if thread_id not in state.threads:
        raise UserError("There is no such comment.")
    return state.threads[thread_id]


def comment(book: Book, node_id: str, text: str, anchor: Anchor | None = None) -> None:
    """`anchor`: the passage as the page had it, which may have been changed since."""
    with book.change("Comment") as change:
        node, prose = change.before.outline[node_id], change.before.text(node_id)
        thread = Thread(id=change.new_id(Thread), node=node.id, remarks=(_remark(book, text),))
        if anchor and anchor.words:
            place = locate(anchor, prose)
            thread = thread.but(
                anchor=anchor_at(prose, *place) if place else anchor, adrift=not place
            )
        change.put(thread)


def reply(book: Book, thread_id: str, text: str) -> None:
    with book.change("Comment") as change:
        thread = _find(change.before, thread_id)
        change.put(thread.but(remarks=(*thread.remarks, _remark(book, text)), resolved=False))


def resolve(book: Book, thread_id: str, resolved: bool = True) -> None:
    with book.change("Resolve a comment" if resolved else "Open a comment again") as change:
        change.put(_find(change.before, thread_id).but(resolved=resolved))
