"""A book as it goes out: headings and prose in reading order, and nothing of the workshop."""

from dataclasses import dataclass

from ex3_studio.book.records import Kind, Language, Node
from ex3_studio.book.state import State
from ex3_studio.formats.prose import Paragraph, paragraphs
from ex3_studio.prompts.templates import phrase


@dataclass(frozen=True)
class Section:
    kind: Kind
    depth: int
    """1 for a child of the book."""
    heading: str
    scenes: list[list[Paragraph]]


@dataclass(frozen=True)
class Manuscript:
    title: str
    author: str
    language: Language
    words: int
    sections: list[Section]

    @classmethod
    def of(cls, state: State) -> "Manuscript":
        outline, settings = state.outline, state.settings
        sections = [
            Section(
                node.kind,
                len(outline.path(node)) - 1,
                _heading(state, node),
                [
                    list(paragraphs(state.text(leaf.id)))
                    for leaf in ([node] if node.is_leaf else outline.children(node))
                    if leaf.kind == ("matter" if node.is_leaf else "scene")
                    and state.is_written(leaf)
                ],
            )
            for node in outline
            if node.kind not in ("book", "scene")
        ]
        title = " ".join(outline.label(outline.root).split())
        return cls(title, settings.author, settings.language, state.words(outline.root), sections)


def _heading(state: State, node: Node) -> str:
    title = " ".join(node.title.split())
    if node.kind == "matter":
        return title
    number = state.outline.numbers[node.id]
    return phrase(state.settings.language, "heading", node.kind, number, title)
