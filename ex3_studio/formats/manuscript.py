"""A book as it goes out: headings and prose in reading order, and nothing of the workshop."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ex3_studio.book.marks import place_of
from ex3_studio.book.records import ROOT, Kind, Language, Node, Remark
from ex3_studio.book.state import State
from ex3_studio.formats.labels import is_contents, is_named_chapter, label_of
from ex3_studio.formats.prose import Paragraph, Span, paragraphs
from ex3_studio.prompts.templates import phrase

_TITLE_PAGE = re.compile(r"(\W|by|著|(about|约) ?[\d,]+ ?(words|字))*+", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class Section:
    kind: Kind
    depth: int
    """1 for a child of the book."""
    heading: str
    flow: list[Paragraph | None]
    """None is a break between scenes."""
    node: str = ROOT
    leaves: Sequence[tuple[str, str]] = ()
    """The id and the text of each scene that is in the flow."""


@dataclass(frozen=True)
class Note:
    node: str
    place: tuple[int, int] | None
    remarks: Sequence[Remark]


@dataclass(frozen=True)
class Manuscript:
    title: str
    author: str
    genre: str
    language: Language
    words: int
    sections: list[Section]
    notes: Sequence[Note] = ()
    stamp: str = ""
    """Says which version of the book this is, for when a copy comes back."""

    @property
    def byline(self) -> str:
        return phrase(self.language, "byline", self.author) if self.author else ""

    @property
    def length(self) -> str:
        """Rounded, as a title page has it."""
        rounded = round(self.words, -3 if self.words >= 20_000 else -2) or self.words
        return phrase(self.language, "length", f"{rounded:,}")


def _line(text: str) -> str:
    return " ".join(_NOT_IN_XML.sub(" ", text).split())


def _section(state: State, node: Node, heading: str) -> Section:
    outline = state.outline
    held = outline.children(node) if node.kind == "chapter" else [node]
    texts = ((leaf.id, _NOT_IN_XML.sub(" ", state.text(leaf.id))) for leaf in held if not leaf.cut)
    leaves = [(leaf, text) for leaf, text in texts if text.strip()]
    flow = [paragraph for _, text in leaves for paragraph in (None, *paragraphs(text))][1:]
    return Section(node.kind, len(outline.path(node)) - 1, heading, flow, node.id, leaves)


def open_comments(state: State) -> list[Note]:
    def signed(remark: Remark) -> Remark:
        by, text = _line(remark.by or state.settings.author) or "Author", remark.text
        return remark.model_copy(update={"by": by, "text": _NOT_IN_XML.sub(" ", text)})

    return [
        Note(thread.node, place_of(state, thread), list(map(signed, thread.remarks)))
        for thread in state.threads.values()
        if not thread.resolved
    ]


def _bound(state: State, title: str, words: int, sections: list[Section]) -> Manuscript:
    settings = state.settings
    author, genre = _line(settings.author), _line(settings.genre)
    return Manuscript(_line(title) or "Untitled", author, genre, settings.language, words, sections)


def headings(state: State) -> dict[str, str]:
    """Parts and chapters get a number, unless they came with their heading or are a prologue."""
    counts = {"part": 0, "chapter": 0}
    found = {}
    for node in state.outline:
        found[node.id] = title = _line(node.title)
        short_story = not title and state.outline.chapters == [node]
        if node.kind in counts and not (short_story or is_named_chapter(title)):
            counts[node.kind] += 1
            label = label_of(title)
            if not title or (node.numbered and not (label and label.is_known)):
                number = counts[node.kind]
                found[node.id] = phrase(
                    state.settings.language, "heading", node.kind, number, title
                )
    return found


def _is_made_anew(state: State, matter: Node) -> bool:
    """An imported contents list, or a title page with no more on it than an export's own."""
    rest = state.text(matter.id)
    for said in filter(None, (state.outline.root.title, state.settings.author)):
        rest = rest.replace(said, " ")
    return is_contents(matter.title) or bool(_TITLE_PAGE.fullmatch(rest))


def manuscript(state: State, chapters: Sequence[Node] | None = None) -> Manuscript:
    """The whole book with its matter, or some chapters with the headings of their parts."""
    outline, titles = state.outline, headings(state)
    chosen = {step.id for chapter in chapters or () for step in outline.path(chapter)}
    sections = []
    for node in outline:
        if node.kind in ("book", "scene") or node.cut or (chapters and node.id not in chosen):
            continue
        if node.kind != "matter" or not _is_made_anew(state, node):
            sections.append(_section(state, node, titles[node.id]))
    words = sum(map(state.words, chapters or [outline.root]))
    return _bound(state, outline.root.title, words, sections)


def story_bible(state: State) -> Manuscript:
    """The outline and the entity database, to be read."""
    outline, titles = state.outline, headings(state)

    def word(name: str) -> str:
        return phrase(state.settings.language, "bible", name)

    def entry(lead: str, text: str) -> list[Paragraph | None]:
        return [[Span(f"{_line(lead)} ", bold=True), Span(_line(text))]] if text.strip() else []

    def prose(text: str) -> list[Paragraph | None]:
        return [[Span(_line(line))] for line in text.splitlines() if line.strip()]

    story = prose(state.settings.premise) + prose(outline.root.summary)
    for node in outline:
        if node.kind in ("part", "chapter"):
            story += [[Span(titles[node.id], bold=True)], *prose(node.summary)]
        elif node.kind == "scene" and node.summary != outline.parent(node).summary:
            story += entry(f"{outline.numbers[node.id]}. {node.title}", node.summary)
    sections = [Section("matter", 1, word("outline"), story)]
    for kind in ("character", "place", "group", "thing"):
        flow: list[Paragraph | None] = []
        for entity in (entity for entity in state.cast.entities if entity.kind == kind):
            flow += [[Span(_line(" / ".join(entity.names)), bold=True)], *prose(entity.notes)]
            for fact in state.history_of(entity):
                where = _line(outline.label(outline[fact.scene]))
                flow.append([Span(f"{_line(fact.text)} "), Span(f"({where})", italic=True)])
        sections += [Section("matter", 1, word(kind), flow)] if flow else []
    title = f"{outline.label(outline.root)}: {word('title')}"
    return _bound(state, title, state.words(outline.root), sections)
