"""PLOTTER's first step: both graphs, from a premise or from the outline that a book has."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from itertools import combinations, pairwise
from typing import get_args

import numpy as np

from ex3_models.errors import UserError
from ex3_models.progress import Progress
from ex3_studio.book.history import add_snapshot
from ex3_studio.book.plot_parts import (
    MAX_CHARACTERS,
    Bond,
    Event,
    Link,
    LinkKind,
    Profile,
    Stage,
    Trait,
)
from ex3_studio.book.records import ROOT, Entity, Node, Plot, digest
from ex3_studio.book.state import State
from ex3_studio.expand import shape
from ex3_studio.expand.steering import subjects_for
from ex3_studio.expand.summaries import ATTEMPTS, Subjects, Summariser
from ex3_studio.extract.outlining import extract
from ex3_studio.plot.asking import Adviser, advisers, names_for
from ex3_studio.plot.bearing import people_of
from ex3_studio.plot.drift import Gauge, premise_of
from ex3_studio.plot.faults import main_characters
from ex3_studio.plot.graph import MAX_EVENTS, require_sound
from ex3_studio.prompts.builder import Plan
from ex3_studio.run import Report, Run, Work

_NEW_EVENTS = (5, 24)
_SCENES_AS_EVENTS = 200  # Of a book with more, each chapter is an event.
_THREAD_MEMORY = 12  # Events back in which a cause is looked for.
_EVENTS_PER_ARC, _MOST_ARCS, _MOST_PAIRS = 4, 10, 6


def stage_at(place: int, count: int) -> Stage:
    """Freytag's five, by how far through the story an event is."""
    if place == count - 1:
        return "resolution"
    climax = min(round(count * 0.8), count - 2)
    if place == 0 or place < count * 0.15:
        return "exposition"
    return "rising action" if place < climax else "climax" if place == climax else "falling action"


def draw(run: Run) -> Work:
    state = run.book.state
    if state.words(state.outline.root):
        yield from extract(run)
        state = run.book.state
    gauge = Gauge(premise_of(state), run.encoder)
    told = [(node.summary[:MAX_CHARACTERS], node.id) for node in _told_by(state)]
    if not told and not any(node.kind == "chapter" for node in state.outline):
        told = [(text, "") for text in (yield from _invent(run, gauge))]
    if len(told) < 2:
        raise UserError("A plot needs at least two scenes with summaries; plan or write more.")
    events = tuple(
        Event(
            id=f"v{at + 1}",
            text=text,
            stage=stage_at(at, len(told)),
            time=at + 1,
            node=node,
            placed=digest(text) if node else "",
        )
        for at, (text, node) in enumerate(told)
    )
    yield Progress("Linking the events")
    plot = Plot(events=events, opening=events[0].id, ending=events[-1].id, made=len(events))
    # The people are best known from the stretch that shows most of the story's start.
    adviser = advisers(run, events)[0]
    arcs = adviser.links(list(_arcs(events, gauge)))
    plot = plot.but(links=(*_threads(state, events), *arcs), fidelity=gauge.fidelity(plot))
    people, profiles = main_characters(state, plot), []
    for done, person in enumerate(people):
        yield Progress("Getting to know the people", done, len(people))
        own = [event for event in events if person in people_of(state, event)]
        knowing = adviser if len(adviser.events) == len(events) else advisers(run, own or events)[0]
        profiles.append(Profile(entity=person.id, **knowing.traits(person, get_args(Trait))))
    yield Progress("Finding how they stand with each other")
    plot = plot.but(profiles=profiles, bonds=_bonds(state, events, people, adviser))
    require_sound(plot)
    with run.book.change("Draw the plot", run.maker) as change:
        if change.before.plot:
            add_snapshot(change, "Before the plot was drawn again")
        change.put(plot)
        change.remove(*change.before.suggestions.values())


def _told_by(state: State) -> list[Node]:
    """The finest nodes that have summaries, if there are not too many to take in."""
    outline = state.outline
    found: list[Node] = []
    for chapter in outline.chapters:
        scenes = [n for n in outline.children(chapter) if n.kind == "scene" and n.summary.strip()]
        whole = [chapter] if chapter.summary.strip() else []
        found += scenes if scenes and len(outline.scenes) <= _SCENES_AS_EVENTS else whole
    if len(found) > MAX_EVENTS:
        raise UserError(f"A plot holds {MAX_EVENTS:,} events at most, and this book has more.")
    return found


def _invent(run: Run, gauge: Gauge) -> Generator[Report, None, list[str]]:
    state, prompts = run.book.state, run.prompts()
    if not premise_of(state):
        raise UserError("A plot grows from a premise; give the book one, or accept its story.")
    root = state.outline.root
    scenes = round(shape.target_words(state, root) / shape.SCENE_WORDS)
    if root.chapters and state.settings.scenes_per_chapter:
        scenes = root.chapters * state.settings.scenes_per_chapter
    count = min(max(scenes, _NEW_EVENTS[0]), _NEW_EVENTS[1])
    # Asked for as chapters, each is a turn of the story and not a step within one.
    plan = Plan(root, "chapter", count, True)
    # Once it has two people, the story is about the cast's own: no name can be made up.
    people = [person.name for person in state.cast.people_in(premise_of(state))]
    people = people if len(people) > 1 else []
    writer = Summariser(run, prompts, ROOT, names_for(state, "") if people else None)
    texts: list[str] = []
    for at in range(count):
        yield Progress("Thinking of the events", at, count)
        subjects = _or_else(subjects_for(state, plan, texts), people)
        prompt, tries = prompts.child(plan, texts), []
        for attempt in range(ATTEMPTS):
            found = yield from writer.summary(prompt, f"event {at} {attempt}", subjects, texts)
            tries.append(found.text)
            # One stray event, and all that follow it are about that.
            if not (texts and gauge.strays(found.text, texts)):
                break
        texts.append(tries[int(gauge.nearness(tries).argmax())])
    return texts


def _or_else(subjects: Subjects, people: Sequence[str]) -> Subjects:
    return lambda number, before: subjects(number, before) or people


def _threads(state: State, events: Sequence[Event]) -> Iterator[Link]:
    """An event follows from the last that had any of its people. A cut to others is suspense."""
    casts = {event.id: set(people_of(state, event)) for event in events}
    for at, (last, event) in enumerate(pairwise(events), 1):
        recent = reversed(events[max(at - _THREAD_MEMORY, 0) : at])
        shared = (other for other in recent if casts[other.id] & casts[event.id])
        # The model wrote each of its own events to follow from the last.
        follows = not (event.node and casts[event.id] and casts[last.id])
        cause = last if follows else next(shared, None)
        if cause:
            yield Link(source=cause.id, target=event.id)
        if cause is not last:
            yield Link(source=last.id, target=event.id, kind="suspense")


def _arcs(events: Sequence[Event], gauge: Gauge) -> Iterator[tuple[Event, Event, LinkKind]]:
    """The events that are most alike across a distance: the first sets the second up."""
    texts = [event.text for event in events]
    alike = np.triu(gauge.alike(texts, texts) + 1, max(len(events) // 4, 2))
    for number in range(min(max(len(events) // _EVENTS_PER_ARC, 2), _MOST_ARCS)):
        early, late = divmod(int(alike.argmax()), len(events))
        if alike[early, late]:
            yield events[early], events[late], "suspense" if number % 2 else "foreshadowing"
            alike[early, :] = alike[:, late] = 0


def _bonds(
    state: State, events: Sequence[Event], people: Sequence[Entity], adviser: Adviser
) -> list[Bond]:
    """How the pairs that meet most stand when they first meet, midway, and when they last do."""
    meetings = [
        (pair, event)
        for event in events
        for present in [people_of(state, event)]
        for pair in combinations([person for person in people if person in present], 2)
    ]
    asked = []
    for pair, _ in Counter(pair for pair, _ in meetings).most_common(_MOST_PAIRS):
        met = [event for other, event in meetings if other == pair]
        asked += [(*pair, event) for event in dict.fromkeys((met[0], met[len(met) // 2], met[-1]))]
    found = adviser.bonds(asked)
    changes = (b for a, b in pairwise(found) if (a.pair, a.kind) != (b.pair, b.kind))
    return [*found[:1], *changes]
