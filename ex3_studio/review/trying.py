"""Expands a node as an editor would have it, in a copy of the book that is never saved."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from threading import RLock

from ex3_models.errors import UserError
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.journal import Maker
from ex3_studio.book.records import TEXTS, Node, Sketch
from ex3_studio.book.state import State, Values
from ex3_studio.expand.drafting import write_scene
from ex3_studio.expand.planning import plan_children
from ex3_studio.run import Run, Streamed, Trial, Work


class Scratch(Book):
    """A book in memory. It shares the real one's cache."""

    def __init__(self, book: Book, state: State) -> None:
        self.path, self.lock, self.state = book.path, RLock(), state

    @contextmanager
    def change(self, label: str, maker: Maker | None = None) -> Iterator[Change]:
        change = Change(self.state, self.version + 1)
        yield change
        self.state = self.state.with_values(change.values, change.number)


def try_expanding(run: Run, node: Node, summary: str) -> Work:
    if node.kind == "matter":
        raise UserError("Front and back matter is not expanded; choose a scene or a chapter.")
    state = run.book.state
    node = node.but(summary=summary.strip() or node.summary, locked=False)
    bare: Values = {
        **{(Node.table, c.id): c.but(deleted=True) for c in state.outline.children(node)},
        **{(each.table, each.id): None for each in state.proposals_for(node)},
        (Node.table, node.id): node,
        (TEXTS, node.id): None,
    }
    scratch = Scratch(run.book, state.with_values(bare))
    expand = write_scene if node.is_leaf else plan_children
    for report in expand(replace(run, book=scratch), node):
        yield Streamed(node.id, "trial", report.text) if isinstance(report, Streamed) else report
    children = scratch.state.outline.children(node)
    yield Trial(
        node.id,
        node.summary,
        "".join(draft.text for draft in scratch.state.proposals_for(node)),
        children[0].kind if children else node.kind,
        tuple(Sketch(title=child.title, summary=child.summary).model_dump() for child in children),
    )
