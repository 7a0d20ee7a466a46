"""Ex3's Extract over a book: whatever of the outline and the cast lags behind the text."""

from collections.abc import Iterator, Sequence

from ex3_models.errors import UserError
from ex3_models.progress import Progress
from ex3_studio.book.parts import has_parts
from ex3_studio.book.records import Node, Proposal
from ex3_studio.book.state import State
from ex3_studio.extract.reading import needs_reading, read_scene
from ex3_studio.extract.summarising import (
    abstract_of,
    is_long,
    name_genre,
    needs_summarising,
    summarise,
)
from ex3_studio.insight.arcs.naming import name_arcs
from ex3_studio.run import Run, Work


def _is_due(state: State, scene: Node) -> bool:
    return needs_reading(state, scene, summaries=state.follows_text(scene))


def lags(state: State) -> bool:
    return any(
        (node.kind == "scene" and _is_due(state, node)) or needs_summarising(state, node)
        for node in state.outline
    )


def _bottom_up(state: State, node: Node) -> Iterator[Node]:
    for child in state.outline.children(node):
        yield from _bottom_up(state, child)
    yield node


def extract(run: Run, chapters: Sequence[Node] | None = None) -> Work:
    """Each passage and each summary is saved as it ends, so any run can be resumed."""
    state = run.book.state
    outline = state.outline
    scope = {n.id for c in chapters or [outline.root] for n in (*outline.path(c), *outline.walk(c))}
    nodes = [node for node in _bottom_up(state, outline.root) if node.id in scope]
    due = {node.id for node in nodes if node.kind == "scene" and _is_due(state, node)}
    done, total = 0, sum(state.prose(scene).words for scene in due)
    # Scenes that the author has just edited go ahead of a long backlog.
    edited = [node for node in nodes if node.id in due and node.id in state.readings]
    for planned in (*edited, *nodes):
        state = run.book.state
        if not (node := state.outline.get(planned.id)):
            continue
        if node.id in due:
            due.remove(node.id)
            for report in read_scene(run, node, summaries=state.follows_text(node)):
                assert isinstance(report, Progress)
                yield Progress(report.label, done + report.done, total, "words")
            done += state.words(node)
        if needs_summarising(run.book.state, node):
            whole = node.kind == "book" and not (chapters or has_parts(run.book.state))
            if whole and is_long(run, node):
                yield from name_arcs(run)
            yield Progress(f"Summarising “{outline.label(planned)}”", done, total, "words")
            summarise(run, node)
            if node.kind == "book" and not (state.settings.genre or state.settings.premise):
                name_genre(run)


def propose_abstract(run: Run, node: Node) -> Work:
    """The outline works both ways: propose a summary of what the node's text now says."""
    if not run.book.state.words(node):
        raise UserError("Nothing is written there yet to summarise.")
    if node.is_leaf:
        yield from read_scene(run, node, summaries=True)
    yield Progress(f"Summarising “{run.book.state.outline.label(node)}”")
    if not run.book.state.summaries_beneath(node):
        raise UserError("What is under it has no summaries yet; summarise those first.")
    text = abstract_of(run, node).text
    with run.book.change("Propose a summary", run.maker) as change:
        proposal = Proposal(id=change.new_id(Proposal), node=node.id, kind="abstract", text=text)
        change.put(proposal.but(model=run.engine.name))
