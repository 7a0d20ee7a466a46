"""The one prompt builder: the book as it stands, turned into messages that fit the window.

A conversation only ever grows at its end, with the most stable part first, so that the engine
reads each token once.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile

from ex3_models.engine import Engine, Message
from ex3_models.words import count_words
from ex3_studio.book.records import ROOT, Entity, Fact, Kind, Node, Sources, digest
from ex3_studio.book.state import State
from ex3_studio.expand.shape import target_words
from ex3_studio.plot.bearing import bearing_on
from ex3_studio.prompts import beats, memory
from ex3_studio.prompts.recall import Recall
from ex3_studio.prompts.sample import style_sample
from ex3_studio.prompts.templates import phrase, render

_TURN_TOKENS = 8  # What a chat template puts round a message.
_TOKENS_PER_WORD = 1.5
_SIBLINGS_SHOWN = 8
_RECALLED = 2
_ASKED = 1.4  # Times a beat's length: it is then cut off before it can sum itself up.
# Shares of the window.
_LEAST_ROOM = 0.2
_STORY, _FACTS, _LAST_PROSE, _SIBLINGS, _RECALL = 0.12, 0.08, 0.06, 0.3, 0.08


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    opening: str = ""
    sources: Sources = field(default_factory=dict)
    beats: tuple[str, ...] = ()
    """Of a scene that is asked for a beat at a time. The prompt asks for the first."""

    def answered(self, reply: str) -> Prompt:
        said = Message("assistant", self.opening + reply)
        return Prompt((*self.messages, said), "", self.sources)

    def asking(self, question: str, opening: str = "") -> Prompt:
        return Prompt((*self.messages, Message("user", question)), opening, self.sources)


@dataclass(frozen=True)
class Plan:
    """The children that a node is to have."""

    parent: Node
    kind: Kind
    count: int
    ends_story: bool
    direction: str = ""
    """Where the author says that the story is going."""
    afresh: bool = False
    """As if nothing under the parent were written yet."""
    withheld: str = ""
    """The end of the parent's summary, which only the last child is told."""


class Prompts:
    def __init__(self, state: State, engine: Engine, recall: Recall, styled: bool = False) -> None:
        """`styled`: by an adapter, so that no style need be asked for."""
        self._recall = recall
        self._state, self._outline = state, state.outline
        self._count, self.window = cache(engine.count), engine.window
        self.language = state.settings.language
        self._styled = styled or bool(state.settings.style.strip() or state.settings.sample.strip())

    def text(self, template: str, **values: object) -> str:
        return render(self.language, self._state.settings.templates, template, **values)

    def phrase(self, name: str, *values: object) -> str:
        return phrase(self.language, name, *values)

    def tokens(self, prompt: Prompt) -> int:
        texts = (*(message.text for message in prompt.messages), prompt.opening)
        return sum(self._count(text) + _TURN_TOKENS for text in texts)

    def brief(self, introduced: bool = True) -> Prompt:
        """What every request about the book starts with."""
        settings, root = self._state.settings, self._outline.root
        told = introduced and root.summary != settings.premise
        brief = self.text("brief", book=settings, introduction=root.summary if told else "")
        sources = {"premise": digest(settings.premise)}
        sources |= self._summary_source(root) if introduced else {}
        return Prompt((Message("system", brief),), "", sources)

    def introduction(self, note: str = "", titled: bool = True) -> Prompt:
        settings, title = self._state.settings, self._outline.root.title if titled else ""
        question = self.text("introduction", book=settings, title=title, note=note)
        return self.brief(introduced=False).asking(question)

    def title(self, answered: Prompt, kind: Kind) -> Prompt:
        """Asks for a title for what the model has just summarised."""
        return answered.asking(self.text("title", kind=kind), self.phrase("title_opening"))

    def child(
        self, plan: Plan, earlier: Sequence[str], note: str = "", following: str = ""
    ) -> Prompt:
        """Asks for the summary of the child after `earlier`, the summaries of those before it."""
        outline, parent = self._outline, plan.parent
        begun = bool(self._state.words(parent)) and not plan.afresh
        about = "\n".join((parent.summary or self._state.settings.premise, note, plan.direction))
        context, sources = self._context(parent, about, with_prose=False, through=begun)
        prompt = Prompt(self.brief().messages, "", self.brief().sources | sources)
        # In a long run of siblings the oldest drop out, several at a time to spare the cache.
        first = max(0, len(earlier) // _SIBLINGS_SHOWN - 1) * _SIBLINGS_SHOWN
        # So do any that are still unsummarised, or more than the window has room for.
        fitting = memory.last_that_fit(earlier[first:], self._share(_SIBLINGS), self._count)
        blanks = [index + 1 for index, text in enumerate(earlier) if not text.strip()]
        first = max(len(earlier) - fitting, *blanks[-1:], first)
        for index in range(first, len(earlier) + 1):
            last, asked = index == plan.count - 1, index == len(earlier)
            settles = last and plan.ends_story
            opens = index == 0 and outline.is_opening(parent)
            question = self.text(
                "outline",
                context=context if index == first else "",
                starts=index == first,
                parent=parent.but(summary=parent.summary.removesuffix(plan.withheld).strip()),
                premise=self._state.settings.premise if index == first or settles else "",
                kind=plan.kind,
                number=index + 1,
                count=plan.count,
                opening=opens,
                ending=settles,
                note=note if asked else "",
                direction=plan.direction if asked else "",
                following=following if asked else "",
            )
            prompt = prompt.asking(question, self.phrase("child_opening", plan.kind, index + 1))
            if not asked:
                prompt = prompt.answered(self.phrase("space") + earlier[index])
        return prompt

    def ideas(self, after: Node, note: str = "") -> Prompt:
        """Asks what could happen after a scene."""
        text = self._state.text(after.id)
        context, _ = self._context(after, f"{after.summary}\n{text}\n{note}", False, through=True)
        ending = memory.tail(text, self._share(_LAST_PROSE * 3), self._count)
        question = self.text("ideas", context=context, scene=after, ending=ending, note=note)
        return self.brief().asking(question, self.phrase("idea_opening"))

    def plot(self, events: Sequence[str]) -> Prompt:
        """The start of a request about a stretch of the plot."""
        return self.brief().asking(self.text("events", events=events))

    def room_for(self, scene: Node) -> int:
        """The tokens set aside for a scene's own prose."""
        words = target_words(self._state, scene)
        return min(round(words * _TOKENS_PER_WORD * 1.15) + 200, self.window // 2)

    def scene(self, scene: Node, note: str = "", afresh: bool = False) -> Prompt:
        """Asks for a scene's prose, after the author's own scenes that lead up to it."""
        earlier = self._outline.earlier_siblings(scene)
        own = takewhile(lambda s: self._state.is_written(s) and not s.draft, reversed(earlier))
        scenes = [*reversed(list(own)), scene]
        *_, prompt = self.scenes(scenes, note, drafted={scene.id} if afresh else ())
        return prompt

    def scenes(
        self, scenes: Sequence[Node], note: str = "", drafted: Collection[str] | None = None
    ) -> Iterator[Prompt]:
        """The prompt for each of a chapter's scenes, from its first. `note` is for the last.

        Beats are for what the model wrote or is to write, and for the `drafted`. With None for
        those, as in training, every scene is asked for whole.
        """
        prompt: Prompt | None = None
        listed: set[str] = set()
        for scene in scenes:
            direction, text = (
                note if scene is scenes[-1] else "",
                self._state.text(scene.id).strip(),
            )
            by_beats = drafted is not None and (
                scene.id in drafted or bool(scene.draft) or not text
            )
            if prompt:
                prompt = self._scene_turn(prompt, scene, listed, direction, by_beats)
            if not prompt or self.tokens(prompt) + self.room_for(scene) > self.window:
                listed = set()
                prompt = self._scene_turn(None, scene, listed, direction, by_beats)
            yield prompt
            # Only the author's prose is an example to follow. A small model that reads scenes of
            # its own takes up their tics, and by the third is writing nothing else.
            example = text and scene.summary.strip() and not by_beats
            prompt = prompt.answered(text) if example else None

    def onward(self, prompt: Prompt, scene: Node, text: str, note: str = "") -> tuple[Prompt, str]:
        """The prompt for the beat that a scene's text has come to, and that beat's text so far."""
        words, plan = target_words(self._state, scene), prompt.beats
        *done, begun = beats.stretches(text, words, len(plan))
        questions, before = [], 0
        for number, stretch in enumerate(done, 1):
            before, last = before + count_words(stretch), number == len(plan) - 1
            question = self.text(
                "beat",
                beat=plan[number],
                words=round(
                    max(words - before, 40) if last else int(words / len(plan) * _ASKED), -1
                ),
                last=last,
                plain=self._is_plain(scene),
                ending=self._outline.is_ending(scene),
                note=note,
            )
            questions.append(question)
        asked = prompt
        for stretch, question in zip(done, questions, strict=True):
            asked = asked.answered(stretch).asking(question)
        if done and self.tokens(asked) > self.window - self._share(_LEAST_ROOM):
            room = (
                self.window - self.tokens(prompt.asking(questions[-1])) - self._share(_LEAST_ROOM)
            )
            asked = prompt.answered(memory.tail(done[-1], room, self._count)).asking(questions[-1])
        return asked, begun

    def written(self, prompt: Prompt, scene: Node, text: str) -> Prompt:
        """The conversation in which a scene came to have its text."""
        asked, rest = self.onward(prompt, scene, text.strip())
        return asked.answered(rest)

    def reworking(self, scene: Node, tool: str, before: str, passage: str, note: str) -> Prompt:
        """Asks for a passage of a scene again, changed in some way."""
        settings = self._state.settings
        question = self.text(
            "rework",
            tool=tool,
            before=memory.tail(before.strip(), self._share(_LAST_PROSE / 2), self._count),
            passage=passage,
            words=count_words(passage),
            note=note,
            point_of_view=scene.point_of_view or settings.point_of_view,
            tense=scene.tense or settings.tense,
        )
        return self.brief(introduced=False).asking(question)

    def passage(self, text: str) -> Prompt:
        """The start of a request about a passage. The question goes on the same message."""
        return Prompt((Message("system", self.text("reader")), Message("user", text)))

    def about(self, passage: Prompt, question: str, opening: str = "") -> Prompt:
        """A question about a passage, or about prose that the model has just written."""
        *before, last = passage.messages
        if last.role == "assistant":
            return passage.asking(question, opening)
        return Prompt((*before, Message("user", f"{last.text}\n\n---\n{question}")), opening)

    def _scene_turn(
        self, before: Prompt | None, scene: Node, listed: set[str], note: str, by_beats: bool
    ) -> Prompt:
        state, outline = self._state, self._outline
        about = f"{scene.summary}\n{note}"
        if before:
            entities = [e for e in state.cast.named_in(about) if e.id not in listed]
            # What happened in this conversation is there to be read; only older facts are told.
            start = outline.parent(scene)
            context = self.text("cards", cards=self._cards(entities, start, asking=scene))
            sources = _card_sources(self._cards(state.cast.named_in(about), scene))
        else:
            entities = self._entities(scene, about, with_prose=True)
            context, sources = self._context(scene, about, with_prose=True)
        listed.update(entity.id for entity in entities)
        if bearing := bearing_on(state, scene):
            # A cause that has only just been told is not told again.
            told = (
                "\n".join((context, *(m.text for m in before.messages[-2:]))) if before else context
            )
            untold = replace(bearing, causes=[c for c in bearing.causes if c not in told])
            context = f"{context}\n\n{self.text('bearing', plot=untold)}"
            sources["plot"] = bearing.digest
        words, prose = target_words(state, scene), state.settings.form == "prose"
        plan = (
            beats.beats_of(scene.summary, words, self.phrase("space")) if by_beats and prose else ()
        )
        question = self.text(
            "scene" if prose else "screenplay",
            context=context,
            scene=scene.but(summary=plan[0]) if plan else scene,
            opening=outline.is_opening(scene),
            ending=outline.is_ending(scene) and not plan,
            words=words,
            plain=self._is_plain(scene),
            point_of_view=scene.point_of_view or state.settings.point_of_view,
            tense=scene.tense or state.settings.tense,
            note=note,
        )
        sources |= self._summary_source(scene) | self._summary_source(outline.parent(scene))
        start_from = before or self.brief()
        return Prompt(
            start_from.asking(question).messages, "", self.brief().sources | sources, plan
        )

    def _context(
        self, node: Node, about: str, with_prose: bool, through: bool = False
    ) -> tuple[str, Sources]:
        """The story before a node, the plans above it, and its cast."""
        state, outline = self._state, self._outline
        story = memory.story_before(state, node, self._share(_STORY), self._count)
        above = [step for step in outline.path(node)[:-1] if step.id != ROOT and step.summary]
        previous = outline.scenes_before(node)[-1:]
        cards = self._cards(self._entities(node, about, with_prose), node, through)
        carries_on = previous and with_prose and not self._is_a_cut(node)
        prose = state.text(previous[0].id).strip() if carries_on else ""
        drafted = any(scene.draft for scene in previous)
        context = self.text(
            "context",
            story=story,
            # A chapter's own summary hides where its last scene left off.
            latest=previous[0] if previous and previous[0] not in story and not prose else None,
            above=[] if drafted and with_prose else above[-2:],
            recalled=self._recalled(node) if with_prose else [],
            sample=style_sample(state, node, self._secrets(node)) if with_prose else "",
            cards=cards,
            prose=memory.tail(prose, self._share(_LAST_PROSE / (3 if drafted else 1)), self._count),
        )
        sources = _card_sources(cards)
        for relied_on in (*above[-2:], node):
            sources |= self._summary_source(relied_on)
        return context, sources

    def _cards(
        self,
        entities: Iterable[Entity],
        at: Node,
        through: bool = False,
        asking: Node | None = None,
    ) -> list[memory.Card]:
        histories = (
            (
                entity,
                [
                    f
                    for f in self._state.history_of(entity, at, through)
                    if not self._is_hidden(f, asking or at)
                ],
            )
            for entity in entities
        )
        return memory.cards(histories, self._share(_FACTS), self._count)

    def _summary_source(self, node: Node) -> Sources:
        """A summary that only follows the text says nothing of its own to rely on."""
        return (
            {}
            if self._state.follows_text(node) and not node.locked
            else {f"summary:{node.id}": digest(node.summary)}
        )

    def _recalled(self, scene: Node) -> list[str]:
        """The author's passages, from before the last scene, that bear on this one."""
        outline = self._outline
        earlier = [
            s
            for s in outline.scenes_before(scene)[:-1]
            if outline.moments[s.id] < outline.moments[scene.id] and not s.draft
        ]
        query = f"{scene.summary} {outline.parent(scene).summary}".strip()
        found = self._recall.nearest(self._state, earlier, query, _RECALLED) if query else []
        hidden = self._secrets(scene)
        texts = [text for _, text in found if not any(quote in text for quote in hidden)]
        return texts[len(texts) - memory.last_that_fit(texts, self._share(_RECALL), self._count) :]

    def _entities(self, node: Node, about: str, with_prose: bool) -> list[Entity]:
        if with_prose and self._is_a_cut(node):
            return self._state.cast.named_in(about)
        return memory.collect(self._state, node, about)

    def _is_a_cut(self, scene: Node) -> bool:
        """From the model's untouched prose to another place.

        Shown that prose, or who was in it, a small model carries on with the old scene.
        """
        starts = tuple(start.lstrip() for start in self.phrase("place_starts").split("|"))
        return scene.summary.lower().startswith(starts) and any(
            last.draft == digest(self._state.text(last.id))
            for last in self._outline.scenes_before(scene)[-1:]
        )

    def _is_plain(self, scene: Node) -> bool:
        """With no style of the author's to go by, a small model's own is purple."""
        written = (s for s in self._outline.scenes_before(scene) if self._state.is_written(s))
        own = self._state.is_written(scene) and not scene.draft
        return not (self._styled or own) and all(other.draft for other in written)

    def _secrets(self, scene: Node) -> list[str]:
        return [fact.quote for fact in self._state.facts.values() if self._is_hidden(fact, scene)]

    def _is_hidden(self, fact: Fact, at: Node) -> bool:
        until = self._outline.get(fact.hidden_until) if fact.hidden_until else None
        return until is not None and len(self._outline.scenes_before(at)) < len(
            self._outline.scenes_before(until)
        )

    def _share(self, share: float) -> int:
        return int(self.window * share)


def _card_sources(cards: Iterable[memory.Card]) -> Sources:
    sources: Sources = {}
    for card in cards:
        sources |= {f"fact:{fact.id}": digest(fact.text) for fact in card.facts}
        if card.entity.notes:
            sources[f"notes:{card.entity.id}"] = digest(card.entity.notes)
    return sources
