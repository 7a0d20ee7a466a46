"""Reads a scene a passage at a time, and each passage once, for its facts and its summary."""

from collections.abc import Iterator

from ex3_models.engine import Request
from ex3_models.progress import Progress
from ex3_models.words import count_words
from ex3_studio.book.records import ROOT, Node, Passage, Reading, digest
from ex3_studio.book.state import State
from ex3_studio.extract import passages
from ex3_studio.extract.entities import Reader, enrol, file_findings
from ex3_studio.extract.proper_names import Census
from ex3_studio.extract.summarising import summary_in, summary_request
from ex3_studio.run import Run, Work

_QUESTION_TOKENS = 160
_OWN_SUMMARY_WORDS = 40  # Of less than this, a model makes a longer summary by inventing.


def _seed_text(state: State) -> str:
    root = state.outline.root
    return state.settings.premise.strip() or (
        "" if state.follows_text(root) else root.summary.strip()
    )


def needs_seeding(state: State) -> bool:
    reading, text = state.readings.get(ROOT), _seed_text(state)
    return bool(text) and not (reading and reading.digest == digest(text))


def seed_cast(run: Run) -> Work:
    """Enter the names in the premise, or in the introduction of a book that has none."""
    yield Progress("Finding the cast")
    text = _seed_text(run.book.state)
    prompts = run.prompts()
    for passage in passages.cut(text, passages.size_for(prompts.window)):
        words = text[passage.start : passage.end]
        reader = Reader(run, prompts, prompts.passage(words), words, Census.of([text]))
        sightings = reader.sightings(thorough=True)
        with run.book.change("Find the cast", run.maker) as change:
            enrol(change, sightings, reader.census)
    with run.book.change("Find the cast", run.maker) as change:
        change.put(Reading(id=ROOT, digest=digest(text)))


def needs_reading(state: State, scene: Node, summaries: bool) -> bool:
    reading = state.readings.get(scene.id)
    lacking = summaries and reading and not all(passage.summary for passage in reading.passages)
    return state.is_unread(scene) or (bool(lacking) and state.is_written(scene))


def read_scene(run: Run, scene: Node, summaries: bool = False) -> Work:
    """Read each passage that is new since the last time. Progress is in words of the scene."""
    state = run.book.state
    text, prompts = state.text(scene.id), run.prompts(state)
    reading = state.readings.get(scene.id)
    known = reading.passages if reading else ()
    label, words_done = f"Reading “{state.outline.label(scene)}”", 0
    yield Progress(label)
    wanted = passages.cut(text, passages.size_for(prompts.window), run.encoder, known)
    census = Census.of(_texts(run, state))
    done = {passage.digest for passage in known if passage.summary or not summaries}
    for index, passage in enumerate(wanted):
        words = text[passage.start : passage.end]
        if passage.digest not in done:
            context = prompts.passage(words)
            if len(wanted) == 1 and scene.draft == digest(text) and not (summaries or run.lora):
                # The model has just written this, so the engine has it already.
                written = prompts.written(prompts.scene(scene), scene, text)
                if prompts.tokens(written) + _QUESTION_TOKENS <= prompts.window:
                    context = written
            done.add(passage.digest)
            others = [p for p in wanted if p.digest in done and p is not passage]
            reader = Reader(run, prompts, context, words, census)
            ahead = [
                Request(
                    prompts.passage(text[p.start : p.end]).messages, 0, background=run.background
                )
                for p in wanted[index + 1 : index + 2]
                if p.digest not in done
            ]
            wanted[index] = _read_passage(reader, passage, scene, others, summaries, ahead)
        words_done += count_words(words)
        yield Progress(label, words_done, state.words(scene), "words")
    run.recall.index(text)
    with run.book.change("Take notes", run.maker) as change:
        facts = change.before.facts_in(scene.id)
        now = change.before.text(scene.id)
        lapsed = [fact for fact in facts if fact.passage and fact.quote not in now]
        # One that a node relied on stays on file, to say why that node is marked.
        relied_on = (
            {key for node in change.before.outline for key in node.sources} if lapsed else ()
        )
        change.remove(*(fact for fact in lapsed if f"fact:{fact.id}" not in relied_on))
        change.put(Reading(id=scene.id, digest=digest(text), passages=tuple(wanted)))


def _texts(run: Run, state: State) -> Iterator[str]:
    for scene in state.outline.scenes:
        run.heed_stop()  # The first census of a long book takes seconds.
        yield state.text(scene.id)


def _read_passage(
    reader: Reader,
    passage: Passage,
    scene: Node,
    others: list[Passage],
    summarise: bool,
    ahead: list[Request],
) -> Passage:
    """`ahead` reads the next passage, while the replies about this one are written."""
    run = reader.run
    sightings = reader.sightings()
    with run.book.change("Take notes", run.maker) as change:
        enrol(change, sightings, reader.census)
    state = run.book.state
    subjects, requests = reader.fact_requests(state, scene)
    long = count_words(reader.text) > _OWN_SUMMARY_WORDS
    if summarise and long:
        requests.append(summary_request(run, reader.prompts, reader.text))
    replies = run.ask([*requests, *ahead])[: len(requests)]
    if summarise:
        summary = summary_in(replies.pop() if long else "", reader.text)
        passage = passage.model_copy(update={"summary": summary})
    findings = [
        found
        for entity, reply in zip(subjects, replies, strict=True)
        if (found := reader.finding(state.cast, entity, reply))
    ]
    with run.book.change("Take notes", run.maker) as change:
        file_findings(change, scene.id, passage.digest, findings)
        change.put(Reading(id=scene.id, digest="", passages=(*others, passage)))
    return passage
