"""Ex3's five kinds of example (3.2), from the prompt builder that writing uses."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ex3_models.engine import Engine
from ex3_models.errors import UserError
from ex3_models.lora.examples import Example, conversations
from ex3_models.words import sentences
from ex3_studio.book.records import ROOT, TEXTS, Node
from ex3_studio.book.state import State
from ex3_studio.excelsior.recasting import recast
from ex3_studio.prompts.builder import Plan, Prompt, Prompts
from ex3_studio.prompts.recall import Recall

KINDS = {
    "introduction": "Genre → title and introduction",
    "parts": "Introduction → parts",
    "children": "Summary → children",
    "scenes": "Chapter → scenes",
    "opening": "Scene → prose, the opening",
    "middle": "Scene → prose",
    "ending": "Scene → prose, the ending",
}
PROSE = ("opening", "middle", "ending")
_HELD_OUT_ONE_IN = 10
_INTRODUCTION_SENTENCES = 3


@dataclass(frozen=True)
class Corpus:
    examples: list[Example]
    tokens: int
    """In one pass over the training examples."""
    longest: int

    def counts(self) -> Iterator[tuple[str, int, int]]:
        """Each kind, with how many are for training and how many are held out."""
        found = Counter((example.kind, example.held_out) for example in self.examples)
        return ((kind, found[kind, False], found[kind, True]) for kind in KINDS)

    def require_enough(self) -> None:
        if len({e.held_out for e in self.examples if e.kind in PROSE}) < 2:
            raise UserError(
                "There is too little prose to learn from and to test on; choose books with at "
                "least two written scenes, or a couple of thousand words."
            )


def build(books: Sequence[State], engine: Engine) -> Corpus:
    states = [recast(book, engine.window) for book in books]
    examples = [
        example
        for state, held_out in zip(states, _held_out(states), strict=True)
        for example in _examples(state, held_out, engine)
    ]
    counter = _prompts(states[0], engine)
    lessons = conversations(example for example in examples if not example.held_out)
    sizes = [counter.tokens(Prompt(messages)) for messages in lessons]
    return Corpus(examples, sum(sizes), max(sizes, default=0))


def _held_out(states: Sequence[State]) -> list[set[str]]:
    """Every tenth chapter, from the middle of each ten. Of a lone chapter, its last scenes."""
    written = [[s for s in state.outline.scenes if state.is_written(s)] for state in states]
    chapters = [
        (number, chapter)
        for number, scenes in enumerate(written)
        for chapter in dict.fromkeys(scene.parent for scene in scenes)
    ]
    if len(chapters) < 2:
        return [
            {scene.id for scene in scenes[1:][-max(len(scenes) // _HELD_OUT_ONE_IN, 1) :]}
            for scenes in written
        ]
    held = set(chapters[min(len(chapters), _HELD_OUT_ONE_IN) // 2 :: _HELD_OUT_ONE_IN])
    return [
        {scene.id for scene in scenes if (number, scene.parent) in held}
        for number, scenes in enumerate(written)
    ]


def _prompts(state: State, engine: Engine) -> Prompts:
    # Passages are recalled by their words alone: embedding a shelf of novels would take minutes.
    return Prompts(state, engine, Recall(Path(), None), styled=True)


def _examples(state: State, held_out: Collection[str], engine: Engine) -> Iterator[Example]:
    # No word of a held-out scene is in a training example, even as what came before.
    lessons = state.with_values({(TEXTS, scene): None for scene in held_out})
    for seen, testing in ((lessons, False), (state, True)):
        teacher = _Teacher(seen, _prompts(seen, engine))
        if not testing:
            yield from teacher.introduction()
        for node in seen.outline:
            children = [c for c in seen.outline.children(node) if c.kind != "matter"]
            wanted = {c.id for c in children if (c.id in held_out) == testing}
            if wanted and node.approved:
                made = (*teacher.plans(node, children), *teacher.prose(children))
                yield from (replace(e, held_out=testing) for key, e in made if key in wanted)


@dataclass(frozen=True)
class _Teacher:
    state: State
    prompts: Prompts

    def _example(self, prompt: Prompt, reply: str, kind: str, node: Node) -> Example:
        outline = self.state.outline
        places = (outline.root, outline.parent(node) if node.is_leaf else node)
        source = ", ".join(dict.fromkeys(map(outline.label, places)))
        return Example(prompt.messages, prompt.opening, reply, kind, source)

    def introduction(self) -> Iterator[Example]:
        root, prompts = self.state.outline.root, self.prompts
        told = prompts.phrase("space").join(sentences(root.summary)[:_INTRODUCTION_SENTENCES])
        if told:
            prompt = prompts.introduction(titled=False)
            yield self._example(prompt, told, "introduction", root)
        if told and root.title:
            title = root.title + prompts.phrase("title_closing")
            asked = prompts.title(prompt.answered(told), "book")
            yield self._example(asked, title, "introduction", root)

    def plans(self, parent: Node, children: Sequence[Node]) -> Iterator[tuple[str, Example]]:
        outline, prompts = self.state.outline, self.prompts
        ends = outline.is_ending(children[-1])
        plan = Plan(parent, children[0].kind, len(children), ends, afresh=True)
        kind = (
            "scenes" if parent.kind == "chapter" else "parts" if parent.id == ROOT else "children"
        )
        summaries = [child.summary for child in children]
        for at, child in enumerate(children):
            # An only child that repeats its parent would teach the model to copy.
            if child.approved and child.summary.strip() not in ("", parent.summary.strip()):
                prompt = prompts.child(plan, summaries[:at])
                reply = prompts.phrase("space") + child.summary
                if self._fits(prompt, reply):
                    yield child.id, self._example(prompt, reply, kind, parent)

    def prose(self, children: Sequence[Node]) -> Iterator[tuple[str, Example]]:
        outline = self.state.outline
        scenes = [child for child in children if child.kind == "scene"]
        for scene, prompt in zip(scenes, self.prompts.scenes(scenes), strict=True):
            text = self.state.text(scene.id).strip()
            form = "opening" if outline.is_opening(scene) else "middle"
            if text and scene.summary.strip() and self._fits(prompt, text):
                kind = "ending" if outline.is_ending(scene) else form
                yield scene.id, self._example(prompt, text, kind, scene)

    def _fits(self, prompt: Prompt, reply: str) -> bool:
        return self.prompts.tokens(prompt.answered(reply)) <= self.prompts.window
