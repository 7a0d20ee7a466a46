"""The whole check of a book, and the rewrite that is proposed for a finding."""

from collections.abc import Generator
from pathlib import Path

from ex3_models.progress import Progress
from ex3_models.small.entailment import Judge
from ex3_studio.book.anchors import anchor_at
from ex3_studio.book.book import Book
from ex3_studio.book.journal import Maker
from ex3_studio.book.records import Proposal, Slip
from ex3_studio.book.state import State
from ex3_studio.expand.cowriting import Selection, co_write
from ex3_studio.extract.proper_names import Census
from ex3_studio.insight.continuity import wording
from ex3_studio.insight.continuity.contradictions import claims_in, contradictions
from ex3_studio.insight.continuity.lines import Company
from ex3_studio.insight.continuity.slips import file_slips, find_slip
from ex3_studio.insight.roster import kinds_by_grammar, roster
from ex3_studio.run import Run, Work


def slips_in(state: State, book: Path, judge: Judge) -> Generator[Progress, None, list[Slip]]:
    yield Progress("Finding the people")
    outline = state.outline
    scenes = sorted(outline.scenes, key=lambda scene: outline.moments[scene.id])
    texts = [state.text(scene.id) for scene in scenes]
    census = Census.of(texts)
    company, story = (
        Company(roster(state, census, kinds_by_grammar(census)), texts, set(census.speakers)),
        {},
    )
    for done, (scene, text) in enumerate(zip(scenes, texts, strict=True)):
        yield Progress("Reading for claims", done, len(scenes))
        story[scene.id] = company.lines(text)
        for line in story[scene.id]:
            claims_in(line)  # Kept for later. Here it can be followed, and stopped.
    found = yield from contradictions(state, book, company, story, judge)
    if state.settings.form == "prose":
        found += [each for scene in story for each in wording.of_voice(scene, story[scene])]
        found += wording.of_the_narrator(story)
    return [*found, *wording.of_spelling(state, census, story)]


def check(book: Book, judge: Judge) -> Work:
    found = yield from slips_in(book.state, book.path, judge)
    file_slips(book, found, Maker("model", judge.name))


def propose_spelling(book: Book, slip_id: str) -> None:
    with book.change("Propose a passage") as change:
        found = find_slip(change.before, slip_id)
        text = change.before.text(found.scene)
        anchor = anchor_at(text, start := text.index(found.quote), start + len(found.quote))
        offer = Proposal(id=change.new_id(Proposal), node=found.scene, kind="passage", text="")
        change.put(offer.but(text=found.fix or found.quote, anchor=anchor))


def propose_fix(run: Run, slip_id: str) -> Work:
    state = run.book.state
    found = find_slip(state, slip_id)
    text = state.text(found.scene)
    start = text.index(found.quote)
    note = run.prompts().text("fixing", slip=found)
    selection = Selection("instruct", start, start + len(found.quote), takes=2)
    yield from co_write(run, state.outline[found.scene], text, selection, note)
