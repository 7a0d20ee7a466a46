"""Keeps the entity database level with the text, a passage at a time."""

from ex3_models.progress import Progress
from ex3_studio.book.records import ROOT, Node, Passage, Reading, digest
from ex3_studio.book.state import State
from ex3_studio.extract import passages
from ex3_studio.extract.entities import Reader, enrol, file_findings
from ex3_studio.prompts.builder import Prompts
from ex3_studio.run import Run, Work

_QUESTION_TOKENS = 160


def _seed_text(state: State) -> str:
    return state.settings.premise.strip() or state.outline.root.summary.strip()


def needs_seeding(state: State) -> bool:
    reading, text = state.readings.get(ROOT), _seed_text(state)
    return bool(text) and not (reading and reading.digest == digest(text))


def seed_cast(run: Run) -> Work:
    """Enter the names in the premise, or in the introduction of a book that has none."""
    yield Progress("Finding the cast")
    text = _seed_text(run.book.state)
    prompts = Prompts(run.book.state, run.engine)
    for passage in passages.cut(text, passages.size_for(prompts.window)):
        words = text[passage.start : passage.end]
        sightings = Reader(run, prompts, prompts.passage(words), words).sightings(thorough=True)
        with run.book.change("Find the cast", run.maker) as change:
            enrol(change, sightings)
    with run.book.change("Find the cast", run.maker) as change:
        change.put(Reading(id=ROOT, digest=digest(text)))


def unread(state: State) -> list[Node]:
    return [scene for scene in state.outline.scenes if state.is_unread(scene)]


def read_unread(run: Run) -> Work:
    for scene in unread(run.book.state):
        if scene.id in run.book.state.outline:
            yield from read_scene(run, scene)


def read_scene(run: Run, scene: Node) -> Work:
    """Take the facts from each passage of a scene that is new since it was last read."""
    state = run.book.state
    text, prompts = state.text(scene.id), Prompts(state, run.engine)
    reading = state.readings.get(scene.id)
    known = reading.passages if reading else ()
    wanted = passages.cut(text, passages.size_for(prompts.window), known)
    done = {passage.digest for passage in known}
    for passage in wanted:
        if passage.digest in done:
            continue
        yield Progress(f"Taking notes on “{state.outline.label(scene)}”")
        words = text[passage.start : passage.end]
        context = prompts.passage(words)
        if len(wanted) == 1 and scene.draft == digest(text):
            # The model has just written this, so the engine has it already.
            written = prompts.scene(scene).answered(text)
            if prompts.tokens(written) + _QUESTION_TOKENS <= prompts.window:
                context = written
        done.add(passage.digest)
        so_far = tuple(other for other in wanted if other.digest in done)
        _read_passage(Reader(run, prompts, context, words), passage, scene, so_far)
    with run.book.change("Take notes", run.maker) as change:
        facts = (fact for fact in change.before.facts.values() if fact.scene == scene.id)
        current = {passage.digest for passage in wanted}
        for fact in facts:
            if fact.passage and fact.passage not in current and fact.quote not in text:
                change.remove(fact)
        change.put(Reading(id=scene.id, digest=digest(text), passages=tuple(wanted)))


def _read_passage(reader: Reader, passage: Passage, scene: Node, read: tuple[Passage, ...]) -> None:
    run = reader.run
    sightings = reader.sightings()
    with run.book.change("Take notes", run.maker) as change:
        enrol(change, sightings)
    cast = run.book.state.cast
    subjects, requests = reader.fact_requests(cast)
    replies = zip(subjects, run.ask(requests), strict=True)
    findings = [
        found for entity, reply in replies if (found := reader.finding(cast, entity, reply))
    ]
    with run.book.change("Take notes", run.maker) as change:
        file_findings(change, scene.id, passage.digest, findings)
        change.put(Reading(id=scene.id, digest="", passages=read))
