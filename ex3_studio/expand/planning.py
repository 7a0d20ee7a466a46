"""Ex3's expansion of outline nodes (3.3): the introduction, then each node into its children.

Children are asked for one at a time. The count is then exact, each gets the prompt for its place
in the story, and a weak one is tried again without the others.
"""

from collections.abc import Sequence
from dataclasses import replace

from ex3_models.errors import UserError
from ex3_models.progress import Progress
from ex3_models.words import count_words
from ex3_studio.book.editing import insert
from ex3_studio.book.records import ROOT, Node, Proposal
from ex3_studio.expand import shape
from ex3_studio.expand.steering import (
    PLANS_BACK,
    SENTENCES,
    outcome_of,
    people_of,
    premises_names,
    sentences_in,
    steer_for,
    subjects_for,
)
from ex3_studio.expand.summaries import (
    Steer,
    Summariser,
    Summary,
    finished,
    sentence_request,
    tidy,
)
from ex3_studio.prompts.builder import Plan, Prompt
from ex3_studio.run import Run, Work

_IDEAS = 3
_WHOLE_PREMISE_WORDS = 25


def _anyone(_number: int, _before: str) -> Sequence[str]:
    return ()


def propose_summary(run: Run, node: Node, note: str = "") -> Work:
    """Propose a title and summary for a node; for the book, its title and introduction."""
    state = run.book.state
    outline, prompts = state.outline, run.prompts(state)
    writer = Summariser(run, prompts, node.id, note=note)
    yield Progress(f"Rethinking “{outline.label(node)}”" if node.summary else "Finding the story")
    premise = state.settings.premise
    if (
        node.id == ROOT
        and count_words(premise) >= _WHOLE_PREMISE_WORDS
        and not (note or node.summary)
    ):
        # Told again by a small model, it loses a person or a stake, and the book follows that.
        prompt, summary = prompts.introduction(), Summary(premise)
    elif node.id == ROOT:
        prompt = prompts.introduction(note)
        # A world that it made up here would be in every later prompt, so it starts on the people.
        people = [] if note else people_of(state, premise)
        length = 2 if premise else 3
        summary = yield from writer.summary(
            prompt,
            "introduction",
            lambda number, _: people[1:] if number else people[:1],
            length=length,
        )
    else:
        siblings = outline.siblings(node)
        at = siblings.index(node)
        earlier = [other.summary or other.title for other in siblings[:at]]
        following = siblings[at + 1].summary if siblings[at + 1 :] else ""
        ends = outline.is_ending(siblings[-1])
        plan = Plan(outline.parent(node), node.kind, len(siblings), ends)
        prompt = prompts.child(plan, earlier, note, following)
        others = [other.summary for other in siblings if other.summary]
        subjects = _anyone if note else subjects_for(state, plan, earlier)
        steer = Steer(placed=node.kind == "scene" and not note)
        summary = yield from writer.summary(
            prompt, "again", subjects, others, sentences_in(plan), steer=steer
        )
    # A title that the author gave to the book, or to a node with no plan yet, is theirs.
    keep_title = node.title and (node.id == ROOT or not node.summary)
    title = "" if keep_title else writer.title(prompt, summary.text, node.kind)
    with run.book.change("Propose a summary", run.maker) as change:
        change.put(
            Proposal(
                id=change.new_id(Proposal),
                node=node.id,
                kind="summary",
                title=title,
                text=summary.text,
                model=run.engine.name,
                sources=prompt.sources,
            )
        )


def plan_children(run: Run, parent: Node) -> Work:
    """Expand a node that has no children. They arrive together, waiting for approval."""
    if parent.is_leaf:
        raise UserError(f"A {parent.kind} has nothing under it to plan.")
    yield from plan_more(run, parent, shape.slots(run.book.state, parent))


def plan_more(run: Run, parent: Node, slots: Sequence[shape.Slot], direction: str = "") -> Work:
    """Plan children after those that a node has. If it has some, the new ones end the story."""
    state = run.book.state
    outline, prompts = state.outline, run.prompts(state)
    there = [c.summary or c.title for c in outline.children(parent) if c.kind != "matter"]
    ends = bool(there) or outline.is_ending(parent)
    plan = Plan(parent, slots[0].kind, len(there) + len(slots), ends, direction)
    plan = replace(plan, withheld=outcome_of(state, plan))
    capitals = premises_names(state) if parent.id == ROOT and not there else None
    writer = Summariser(run, prompts, parent.id, capitals, f"{parent.summary}\n{direction}")
    before = [
        scene.summary for scene in outline.scenes_before(parent)[-2 * PLANS_BACK :] if scene.summary
    ]
    titles = [node.title for node in outline]
    children: list[Node] = []
    yield Progress(f"Planning “{outline.label(parent)}”")
    for index, slot in enumerate(slots):
        earlier = [*there, *(child.summary for child in children)]
        last = index == len(slots) - 1
        outcome = plan.withheld if last else ""
        prompt = prompts.child(plan, earlier, following=outcome)
        summary = yield from writer.summary(
            prompt,
            index,
            subjects_for(state, plan, earlier),
            unlike=[*before, *earlier],
            length=sentences_in(plan) - bool(outcome),
            shown="".join(f"{text}\n\n" for text in earlier[len(there) :]),
            steer=steer_for(state, plan, before, earlier),
        )
        if outcome:
            summary = replace(summary, text=summary.text + prompts.phrase("space") + outcome)
        titles.append(writer.title(prompt, summary.text, slot.kind, titles))
        children.append(
            Node(
                id="new",
                kind=slot.kind,
                title=titles[-1],
                summary=summary.text,
                warning=summary.warning,
                approved=False,
                ending=plan.ends_story and last,
                words=slot.words,
                chapters=slot.chapters,
                sources=prompt.sources,
            )
        )
    with run.book.change("Plan", run.maker) as change:
        now = change.before.outline
        after = now.last_of_story(now[parent.id])
        if there:
            change.put(
                *(step.but(ending=True) for step in now.path(now[parent.id]) if not step.locked)
            )
        insert(change, now[parent.id], [c.but(id=change.new_id(Node)) for c in children], after)


def propose_ideas(run: Run, near: Node, note: str = "") -> Work:
    """Propose a few scenes that could come after what is written up to the end of `near`."""
    state = run.book.state
    outline, prompts = state.outline, run.prompts(state)
    scenes = [*outline.scenes_before(near), *(n for n in outline.walk(near) if n.kind == "scene")]
    after = next((s for s in reversed(scenes) if state.is_written(s) or s.summary.strip()), None)
    if not after:
        raise UserError("There is nothing to go on yet; write a few lines of a scene first.")
    yield Progress("Thinking of what could happen next")
    prompt: Prompt = prompts.ideas(after, note)
    ideas = [""] * _IDEAS
    for number in range(SENTENCES):
        requests = [
            sentence_request(run, prompts, prompt, idea, (), run.seed_for(after.id, index, number))
            for index, idea in enumerate(ideas)
        ]
        ideas = [idea + finished(more) for idea, more in zip(ideas, run.ask(requests), strict=True)]
    if not any(ideas):
        raise UserError("The model had no usable idea; try again, or choose a stronger model.")
    with run.book.change("Propose next scenes", run.maker) as change:
        for idea in dict.fromkeys(filter(None, map(tidy, ideas))):
            proposal = Proposal(id=change.new_id(Proposal), node=near.id, kind="idea", text=idea)
            change.put(proposal.but(model=run.engine.name))
