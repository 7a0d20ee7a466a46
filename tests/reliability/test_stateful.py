"""Random work on a book, against a model of it that is two dictionaries."""

import copy
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from ex3_studio.book import arranging, editing, history, proposals
from ex3_studio.book.book import Book
from ex3_studio.expand.drafting import write_scene
from ex3_studio.expand.start import NewBook
from ex3_studio.run import Run
from tests.scripted import Scripted
from tests.support import PREMISE, THOROUGH, finish, type_in

WORDS = st.lists(st.sampled_from(["tide", "潮", "Zoë", "*salt*", "😀", "<b>", "\n\n"]), max_size=6)
TEXTS = WORDS.map(" ".join)
PICKS = st.integers(0, 99)


def picked(items, pick):
    return list(items)[pick % len(items)]


class Work(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        NewBook(PREMISE).create(Path(self.scratch.name, "book"))
        self.book = Book.open(Path(self.scratch.name, "book"))
        self.chapters = {editing.add(self.book, "book", "chapter"): [] for _ in range(2)}
        self.texts, self.bin, self.past, self.snapshot = {}, {}, [], None

    def teardown(self):
        self.book.close()
        self.scratch.cleanup()

    @property
    def scenes(self):
        return [scene for scenes in self.chapters.values() for scene in scenes]

    def row_of(self, scene):
        return next(scenes for scenes in self.chapters.values() if scene in scenes)

    def now(self):
        return copy.deepcopy((self.chapters, self.texts, self.bin))

    def do(self, operation, *arguments):
        """So that it can be undone."""
        before, version = self.now(), self.book.version
        result = operation(self.book, *arguments)
        if self.book.version != version:
            self.past.append((self.book.version, before))
        return result

    @rule(pick=PICKS)
    def add(self, pick):
        chapter = picked(self.chapters, pick)
        scene = self.do(editing.add, chapter, "scene")
        self.chapters[chapter].append(scene)
        self.texts[scene] = ""

    @precondition(lambda self: self.scenes)
    @rule(pick=PICKS, text=TEXTS)
    def type(self, pick, text):
        self.do(type_in, scene := picked(self.scenes, pick), text)
        self.texts[scene] = text

    @precondition(lambda self: self.scenes[1:])
    @rule(pick=PICKS, other=PICKS, side=st.sampled_from(["before", "after"]))
    def move(self, pick, other, side):
        scene = picked(self.scenes, pick)
        target = picked([each for each in self.scenes if each != scene], other)
        self.do(arranging.move, scene, target, side)
        self.row_of(scene).remove(scene)
        row = self.row_of(target)
        row.insert(row.index(target) + (side == "after"), scene)

    @precondition(lambda self: self.scenes)
    @rule(pick=PICKS)
    def delete(self, pick):
        self.do(editing.delete, scene := picked(self.scenes, pick))
        self.bin[scene] = self.book.state.nodes[scene].parent
        self.row_of(scene).remove(scene)

    @precondition(lambda self: self.bin)
    @rule(pick=PICKS)
    def restore(self, pick):
        self.do(editing.restore, scene := picked(self.bin, pick))
        chapter, outline = self.bin.pop(scene), self.book.state.outline
        # Where among its siblings is the book's to say.
        self.chapters[chapter].insert(outline.siblings(outline[scene]).index(outline[scene]), scene)

    @precondition(lambda self: self.scenes)
    @rule(pick=PICKS, accepted=st.booleans())
    def generate(self, pick, accepted):
        scene = picked(self.scenes, pick)
        editing.set_options(self.book, scene, {"words": 30})
        finish(write_scene(Run(self.book, Scripted(), pick), self.book.state.outline[scene]))
        (draft,) = self.book.state.proposals.values()
        assert self.book.state.text(scene) == self.texts[scene]
        (proposals.accept if accepted else proposals.reject)(self.book, draft.id)
        if accepted:
            self.texts[scene] = "\n\n".join(filter(None, (self.texts[scene].rstrip(), draft.text)))
        self.past = []

    @precondition(lambda self: self.past)
    @rule()
    def undo(self):
        changeset, (self.chapters, self.texts, self.bin) = self.past.pop()
        history.undo(self.book, changeset)

    @rule()
    def take_a_snapshot(self):
        history.take_snapshot(self.book, "Now")
        self.snapshot = list(self.book.state.snapshots)[-1], self.now()

    @precondition(lambda self: self.snapshot)
    @rule()
    def go_back(self):
        self.do(history.restore_snapshot, self.snapshot[0])
        self.chapters, self.texts, self.bin = copy.deepcopy(self.snapshot[1])
        self.past = []

    @rule(spoilt=st.sampled_from(["", "book.json", "entities.json", "scenes/n3.md"]))
    def reopen(self, spoilt):
        self.book.close()
        if spoilt:
            (self.book.path / spoilt).write_bytes(b"")
        self.book = Book.open(self.book.path)

    @invariant()
    def the_book_is_the_model(self):
        state = self.book.state
        outline = state.outline
        assert {
            c.id: [s.id for s in outline.children(c)] for c in outline.chapters
        } == self.chapters
        assert {scene: state.text(scene) for scene in self.texts} == self.texts


TestWork = Work.TestCase
TestWork.settings = settings(max_examples=400 if THOROUGH else 20, stateful_step_count=40)
