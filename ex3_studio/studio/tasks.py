"""What the author can ask of the model. The page and the command line both come through here."""

import random
from dataclasses import dataclass, field
from threading import Event
from typing import Literal

from ex3_models import catalogue
from ex3_models.engine import Lora
from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_models.progress import Progress
from ex3_studio.book.book import Book
from ex3_studio.book.records import ROOT, Node
from ex3_studio.book.state import State
from ex3_studio.expand import pacing, planning
from ex3_studio.expand.anticipating import read_ahead
from ex3_studio.expand.continuing import continue_book
from ex3_studio.expand.cowriting import Selection, co_write
from ex3_studio.expand.drafting import write_scene
from ex3_studio.expand.shape import target_words
from ex3_studio.extract.asking import ask
from ex3_studio.extract.outlining import extract, propose_abstract
from ex3_studio.extract.reading import needs_seeding, seed_cast
from ex3_studio.insight.arcs.naming import name_arcs
from ex3_studio.insight.continuity.checking import check, propose_fix
from ex3_studio.insight.continuity.judging import WritersJudgement
from ex3_studio.plot.critics import MAX_ROUNDS, ROUNDS, criticise
from ex3_studio.plot.drawing import draw
from ex3_studio.plot.planning import plan_plot
from ex3_studio.review.trying import try_expanding
from ex3_studio.run import Notice, Run, Stoppable, Work

Action = Literal[
    "advance",
    "summarise",
    "plan",
    "write",
    "resume",
    "ideas",
    "continue",
    "extract",
    "abstract",
    "cowrite",
    "ask",
    "draw",
    "criticise",
    "plot",
    "check",
    "fix",
    "arcs",
    "try",
    "anticipate",
]


@dataclass(frozen=True)
class Task:
    action: Action
    node: str = ROOT
    note: str = ""
    """The author's direction, their question, a summary to try, or the id of a finding to fix."""
    pace: pacing.Pace = "autopilot"
    count: int | None = None
    """Of chapters to come, or of the critics' rounds."""
    chapters: str = ""
    """Those to extract, such as "1-3"; by default, all."""
    selection: Selection | None = None
    adapter: str | None = None
    strength: float | None = None
    careful: bool | None = None
    """These three stand in for the book's own, for this task."""
    seed: int = field(default_factory=lambda: random.randrange(2**31))


def require_doable(task: Task, state: State) -> None:
    """What can be refused without a model is refused before one is fetched or started."""
    if task.action in ("extract", "check", "arcs") and not state.words(state.outline.root):
        raise UserError("The book has no text to read yet; import or write some first.")
    pacing.require_something_to_go_on(state)
    _chapters(task, state)
    if task.action in ("criticise", "plot") and not 0 <= (task.count or 0) <= MAX_ROUNDS:
        raise UserError(f"The critics sit for {MAX_ROUNDS} rounds at most.")


def _chapters(task: Task, state: State) -> list[Node] | None:
    return state.outline.chapters_numbered(task.chapters) if task.chapters else None


def needs_writer(task: Task, state: State) -> bool:
    return task.action != "check" or state.settings.language != "en"


def _style(task: Task, state: State, host: Host, model: str | None) -> Lora | None:
    settings = state.settings
    name = settings.adapter if task.adapter is None else task.adapter
    strength = settings.adapter_strength if task.strength is None else task.strength
    writes = task.action not in ("extract", "abstract", "ask", "check", "fix", "arcs")
    return host.lora(name, strength, model) if name and strength and writes else None


def perform(
    task: Task,
    book: Book,
    host: Host,
    stop: Event,
    model: str | None = None,
    background: bool = False,
) -> Work:
    asked_of = book.state
    require_doable(task, asked_of)
    if not needs_writer(task, asked_of):
        yield from host.entailment.fetch()
        yield from check(book, host.entailment)
        return
    engine = host.engine(model)
    lora = _style(task, asked_of, host, model)
    yield Progress(f"Starting {engine.name}")
    engine.wait(stop)
    entry, language = catalogue.find(engine.name), book.state.settings.language
    encoder = host.encoder(language)
    careful = asked_of.settings.careful if task.careful is None else task.careful
    encoder = encoder and Stoppable(encoder, stop)
    run = Run(book, engine, task.seed, stop, background, encoder, lora, careful)
    run.heed_stop()
    if entry and language not in entry.languages:
        yield Notice(f"{entry.name} does not write Chinese; qwen3-4b is the smallest that does.")
    if needs_seeding(book.state) and task.action not in ("try", "ask", "anticipate"):
        yield from seed_cast(run)
    yield from _work(task, run, asked_of.text(task.node))


def _work(task: Task, run: Run, text: str) -> Work:
    state = run.book.state
    node = state.outline[task.node]
    match task.action:
        case "advance":
            return pacing.advance(run, node.id, task.pace)
        case "summarise":
            return planning.propose_summary(run, node, task.note)
        case "plan":
            return planning.plan_children(run, node)
        case "write" | "resume":
            partial = [draft for draft in state.proposals_for(node, "draft") if draft.partial]
            resume = partial[-1] if partial and task.action == "resume" else None
            work = write_scene(run, node, task.note, resume)
            return pacing.with_words(work, 0, target_words(state, node))
        case "ideas":
            return planning.propose_ideas(run, node, task.note)
        case "continue":
            return continue_book(run, task.count, task.note)
        case "abstract":
            return propose_abstract(run, node)
        case "cowrite":
            selection = task.selection or Selection("continue", len(text), len(text))
            return co_write(run, node, text, selection, task.note)
        case "ask":
            return ask(run, task.note)
        case "extract":
            return extract(run, _chapters(task, state))
        case "draw":
            return draw(run)
        case "criticise" | "plot":
            work_on = criticise if task.action == "criticise" else plan_plot
            return work_on(run, ROUNDS if task.count is None else task.count)
        case "check":
            return check(run.book, WritersJudgement(run))
        case "fix":
            return propose_fix(run, task.note)
        case "arcs":
            return name_arcs(run)
        case "try":
            return try_expanding(run, node, task.note)
        case "anticipate":
            return read_ahead(run, node)
