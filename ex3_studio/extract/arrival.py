"""A manuscript that has been read and split, and is not a book until the author accepts it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

from ex3_models.errors import UserError
from ex3_models.words import count_words
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.entities import adopt
from ex3_studio.book.outline import MAX_DEPTH
from ex3_studio.book.records import FORMAT, ROOT, Kind, Node, Settings
from ex3_studio.extract.divisions import EPIGRAPH_WORDS
from ex3_studio.extract.structure import find_marks
from ex3_studio.extract.voice import language_of, voice_of
from ex3_studio.formats import bring
from ex3_studio.formats.document import INNERMOST, Block, Document, Mark
from ex3_studio.formats.labels import is_credit, is_title
from ex3_studio.formats.prose import Paragraph, Span, stored
from ex3_studio.formats.source import too_large

MAX_NODES = 30_000
_BYLINE = re.compile(r"(?:by |author: ?|作者[:：]\s*)(.+)|(.{2,12}?)\s*著", re.IGNORECASE)


@dataclass(frozen=True)
class Section:
    mark: Mark
    title: str
    body: Sequence[Block]


class Arrival:
    def __init__(self, document: Document, name: str) -> None:
        self.document = document
        document.mark_blank_breaks()
        self.marks = document.marks or (find_marks(document) if document.blocks else [])
        if len(self.marks) + sum(block.is_break for block in document.blocks) > MAX_NODES:
            raise too_large(name, f"{MAX_NODES:,} chapters and scenes")
        story = next((mark.at for mark in self.marks if mark.kind != "matter"), 0)
        front = [block.text for block in document.blocks[: min(story, 60)]]
        stated = [found[1] for line in front if (found := re.fullmatch(r"Title: ?(.+)", line))]
        printed = [
            line.strip("《》")
            for line in front
            if is_title(line[:1].upper() + line[1:]) and not is_credit(line)
        ]
        self.title = document.title or [*stated, *printed[:1], name][0]
        bylines = (_BYLINE.fullmatch(line.split("\t")[0]) for line in front if len(line) < 60)
        self.author = document.author or next((f[1] or f[2] for f in bylines if f), "")

    @classmethod
    def of(cls, path: Path) -> Arrival:
        return cls(bring.read(path), path.resolve().stem)

    def sections(self) -> Iterator[Section]:
        blocks = self.document.blocks
        ends = [mark.at for mark in self.marks[1:]] + [len(blocks)]
        for mark, end in zip(self.marks, ends, strict=False):
            lines = [block.text for block in blocks[mark.at : mark.at + mark.heading]]
            title = " ".join(" ".join(lines).split()) if lines else blocks[mark.at].opens or ""
            yield Section(mark, title, blocks[mark.at + mark.heading : end])

    def merge(self, at: int) -> None:
        """Join a section to the one before it. Its heading becomes a line of the text."""
        if at == 0:
            raise UserError("The first section has nothing before it to join.")
        self.marks = [mark for mark in self.marks if mark.at != at]

    def split(self, at: int) -> None:
        """Start a chapter at a paragraph, which is its title if it reads like one."""
        within = any(mark.at <= at < mark.at + max(mark.heading, 1) for mark in self.marks)
        if within or not 0 <= at < len(self.document.blocks):
            raise UserError("A section already starts there.")
        mark = Mark(at, "chapter", int(is_title(self.document.blocks[at].text)), INNERMOST)
        self.marks = sorted([*self.marks, mark], key=lambda mark: mark.at)

    def rename_kind(self, at: int, kind: Literal["part", "chapter", "scene", "matter"]) -> None:
        depth = 0 if kind == "part" else INNERMOST
        self.marks = [replace(m, kind=kind, depth=depth) if m.at == at else m for m in self.marks]

    def create(self, path: Path, title: str = "") -> None:
        Book.create(path, lambda change: self._fill(change, title.strip() or self.title))

    def join(self, book: Book) -> int:
        """Add a lorebook's entries to a book that exists, and say how many there were."""
        if self.document.blocks:
            raise UserError("That is a manuscript, not a lorebook; import it as a book of its own.")
        with book.change("Import a lorebook") as change:
            adopt(change, self.document.entities)
        return len(self.document.entities)

    def _fill(self, change: Change, title: str) -> None:
        tree = _Tree(change, Node(id=ROOT, kind="book", title=title, ending=True))
        for section in self.sections():
            tree.add(section)
        prose = "\n".join(tree.prose)
        point_of_view, tense = voice_of(prose)
        language = language_of(prose or self.title)
        settings = Settings(format=FORMAT, language=language, author=self.author)
        change.put(settings.but(point_of_view=point_of_view, tense=tense))
        adopt(change, self.document.entities)


class _Tree:
    """Turns sections, in order, into nodes."""

    def __init__(self, change: Change, root: Node) -> None:
        self.prose: list[str] = []
        self._change = change
        self._parts = [root]
        self._chapter: Node | None = None
        self._made = 0
        change.put(root)

    def add(self, section: Section) -> None:
        mark, body = section.mark, section.body
        fields = {"title": section.title, "summary": mark.summary, "notes": mark.notes}
        if mark.kind == "scene":
            self._chapter = self._chapter or self._node("chapter", self._parts[-1])
            self._scenes(self._chapter, body, fields)
            return
        del self._parts[
            min(mark.depth, MAX_DEPTH - 4) + 1 if mark.depth < INNERMOST else INNERMOST :
        ]
        node = self._node(mark.kind, self._parts[-1], numbered=not mark.heading, **fields)
        self._chapter = node if mark.kind == "chapter" else None
        if mark.kind == "part":
            self._parts.append(node)
            if words := sum(count_words(block.text) for block in body):
                kind: Kind = "chapter" if words > EPIGRAPH_WORDS else "matter"
                self.add(Section(Mark(mark.at, kind, depth=INNERMOST), "", body))
        elif mark.kind == "chapter":
            self._scenes(node, body, {})
        else:
            self._change.write(node, _text(body))

    def _scenes(self, chapter: Node, body: Sequence[Block], first: dict[str, str]) -> None:
        runs = (list(run) for parted, run in groupby(body, lambda b: b.is_break) if not parted)
        texts = [text for text in map(_text, runs) if text]
        for number, text in enumerate(texts or ([""] if first else [])):
            self._change.write(self._node("scene", chapter, **({} if number else first)), text)
            self.prose.append(text)

    def _node(self, kind: Kind, parent: Node, **fields: Any) -> Node:
        self._made += 1
        node = Node(
            id=self._change.new_id(Node), kind=kind, parent=parent.id, position=self._made, **fields
        )
        self._change.put(node)
        return node


def _text(blocks: Sequence[Block]) -> str:
    paragraphs: list[Paragraph] = []
    for block in blocks:
        if block.tight and paragraphs:
            paragraphs[-1] += [Span("\n"), *block.spans]
        elif block.text:
            paragraphs.append(list(block.spans))
    return "\n\n".join(map(stored, paragraphs))
