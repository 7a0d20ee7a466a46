"""Ex3's depth-first writing (3.3), at the pace that the author chooses."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from ex3_models.errors import UserError
from ex3_models.progress import Progress
from ex3_models.words import count_words
from ex3_studio.book import editing, proposals
from ex3_studio.book.records import ROOT, Node, Proposal
from ex3_studio.book.state import State
from ex3_studio.expand.drafting import write_scene
from ex3_studio.expand.planning import plan_children, propose_summary
from ex3_studio.expand.shape import target_words
from ex3_studio.extract.reading import needs_seeding, read_scene, seed_cast
from ex3_studio.run import Notice, Run, Streamed, Work

Pace = Literal["node", "chapter", "autopilot", "outline"]
"""Stop for approval after each step; after each chapter; at the end; or before any prose."""


@dataclass(frozen=True)
class Step:
    action: Literal["summarise", "plan", "write", "read", "approve", "accept"]
    node: Node
    proposal: Proposal | None = None

    @property
    def is_the_authors(self) -> bool:
        return self.action in ("approve", "accept")


def _open_nodes(state: State, top: Node) -> Iterator[Node]:
    if not top.locked and top.kind != "matter":
        yield top
        for child in state.outline.children(top):
            yield from _open_nodes(state, child)


def _is_unplanned(state: State, node: Node) -> bool:
    children = state.outline.children(node)
    return not node.is_leaf and all(child.kind == "matter" for child in children)


def steps(state: State, top: Node, prose: bool = True) -> Iterator[Step]:
    """What each node under `top` needs next, in the order in which to do it."""
    for node in _open_nodes(state, top):
        unwritten = node.is_leaf and not state.is_written(node)
        drafts = state.proposals_for(node, "draft") if unwritten else []
        if not node.approved:
            yield Step("approve", node)
        elif (_is_unplanned(state, node) or unwritten) and not (node.summary.strip() or drafts):
            waiting = state.proposals_for(node, "summary")
            yield Step("accept", node, waiting[-1]) if waiting else Step("summarise", node)
        elif _is_unplanned(state, node):
            yield Step("plan", node)
        elif unwritten and prose:
            draft = drafts[-1] if drafts else None
            yield Step("accept" if draft and not draft.partial else "write", node, draft)
        elif node.draft and prose and state.is_unread(node):
            yield Step("read", node)


def words_to_write(state: State, top: Node) -> int:
    return sum(
        target_words(state, node)
        for node in _open_nodes(state, top)
        if _is_unplanned(state, node) or (node.is_leaf and not state.is_written(node))
    )


def require_something_to_go_on(state: State) -> None:
    settings = state.settings
    told = (node.summary.strip() or state.is_written(node) for node in state.outline)
    if not (settings.premise.strip() or settings.genre.strip() or any(told)):
        raise UserError(
            "The book has nothing to go on; give it a premise or a genre, or write a first scene."
        )


def advance(run: Run, top_id: str = ROOT, pace: Pace = "autopilot") -> Work:
    """Take the next steps under a node. Each is saved as it ends, so any run can be resumed."""
    require_something_to_go_on(run.book.state)
    chapter: str | None = None
    start = run.book.state.words(run.book.state.outline.root)
    while True:
        run.heed_stop()
        state = run.book.state
        step = next(steps(state, state.outline[top_id], prose=pace != "outline"), None)
        if not step or (pace == "node" and step.is_the_authors):
            return
        if pace == "chapter" and chapter and step.node.parent != chapter:
            return
        if needs_seeding(state):
            yield from seed_cast(run)
            continue
        if step.node.kind == "scene" and step.action != "read":
            chapter = step.node.parent
        if step.action == "approve" and step.node.warning:
            yield Notice(f"“{state.outline.label(step.node)}”: {step.node.warning}")
        scope = {"node": step.node.id, "chapter": chapter or step.node.id}.get(pace, top_id)
        done = max(state.words(state.outline.root) - start, 0)
        counted = pace in ("autopilot", "chapter") or step.action == "write"
        total = done + words_to_write(state, state.outline[scope]) if counted else 0
        yield from with_words(_take(run, step), done, total)


def with_words(work: Work, done: int, total: int) -> Work:
    """The same work, with its progress told in words of the whole job."""
    label = ""
    with closing(work):
        for report in work:
            if isinstance(report, Progress):
                label = report.label
                yield Progress(label, done, total, "words")
                continue
            yield report
            if isinstance(report, Streamed) and report.kind == "prose":
                yield Progress(label, done + count_words(report.text), total, "words")


def _take(run: Run, step: Step) -> Work:
    match step.action:
        case "summarise":
            yield from propose_summary(run, step.node)
        case "plan":
            yield from plan_children(run, step.node)
        case "write":
            yield from write_scene(run, step.node, resume=step.proposal)
        case "read":
            yield from read_scene(run, step.node)
        case "approve":
            editing.approve(run.book, step.node.id)
        case "accept":
            assert step.proposal
            proposals.accept(run.book, step.proposal.id)
