"""Marks where a manuscript's nodes start. Every block ends up under exactly one mark."""

from collections.abc import Iterator

from ex3_studio.book.records import Kind
from ex3_studio.extract import bounds
from ex3_studio.extract.chapters import chapter_headings, look_of, peers
from ex3_studio.extract.divisions import EPIGRAPH_WORDS, part_headings
from ex3_studio.extract.numbering import Survey, series_in
from ex3_studio.formats.document import INNERMOST, Block, Document, Mark
from ex3_studio.formats.labels import is_matter_heading, is_named_chapter, is_title, label_of


def find_marks(document: Document) -> list[Mark]:
    marks = _Finder(document.blocks).marks()
    files = [at for at, block in enumerate(document.blocks) if block.opens is not None]
    has_headings = any(mark.heading for mark in marks if mark.kind == "chapter")
    if len(files) < 2 or (has_headings and not document.files_are_chapters):
        return marks
    headed = {mark.at for mark in marks if mark.heading}
    headed |= {mark.at + mark.heading for mark in marks if mark.heading and mark.kind == "chapter"}
    starts = {mark.at: mark for mark in marks}
    starts |= {at: _file_mark(at, document.blocks[at]) for at in files if at not in headed}
    return sorted(starts.values(), key=lambda mark: mark.at)


def _file_mark(at: int, first: Block) -> Mark:
    titled = first.level or (label_of(first.text) and is_title(first.text, loosely=True))
    kind: Kind = "matter" if first.matter or is_matter_heading(first.opens or "") else "chapter"
    return Mark(at, kind, 1 if titled else 0, INNERMOST)


class _Finder:
    def __init__(self, blocks: list[Block]) -> None:
        self.blocks, self.survey = blocks, Survey(blocks)
        self.start, self.end = bounds.inside_licence(blocks)
        self.series = series_in(self.survey, self.start, self.end)

    def marks(self) -> list[Mark]:
        survey, blocks, edges = self.survey, self.blocks, (self.start, self.end)
        if self.start >= self.end:
            return bounds.matter_marks(blocks, range(len(blocks)), edges)
        if main := chapter_headings(survey, self.series, *edges):
            story = self._story(main)
            last = max(
                m.at for m in story if m.at <= main[-1] or is_named_chapter(blocks[m.at].text)
            )
            if (opening := bounds.unheaded_opening(survey, self.start, story[0].at)) is not None:
                story.insert(0, Mark(opening, "chapter"))
        else:
            last = bounds.first_prose(survey, *edges)
            story = [Mark(last, "chapter")]
        finish = bounds.story_end(survey, last + bool(main), self.end)
        return [
            *bounds.matter_marks(blocks, range(min(story[0].at, finish)), edges),
            *(mark for mark in story if mark.at < finish),
            *bounds.matter_marks(blocks, range(finish, len(blocks)), edges),
        ]

    def _story(self, main: list[int]) -> list[Mark]:
        parts = part_headings(self.survey, self.series, main, self.start, self.end)
        others = {*peers(self.survey, main, self.start, self.end), *self._letters(main[0])}
        taken = {*main, *parts}
        all_titled = sum(self._has_title_line(at, taken) for at in main) > len(main) / 2
        marks: dict[int, Mark] = {}
        for at in sorted(taken | others):
            if at - 1 in marks and marks[at - 1].heading == 2:
                continue
            expected = at in parts or (all_titled and at in taken)
            length = 1 + self._takes_title_line(at, taken, expected, all_titled)
            closes = at > main[-1] and is_named_chapter(self.blocks[at].text)
            depth = parts.get(at, 0 if closes else INNERMOST)
            marks[at] = Mark(at, "part" if at in parts else "chapter", length, depth)
        marks |= {at: Mark(at, "scene", 1) for at in self._scene_headings(main, marks)}
        return sorted([*marks.values(), *self._inner_matter(marks)], key=lambda mark: mark.at)

    def _letters(self, first: int) -> Iterator[int]:
        """A row of another name ahead of the chapters, such as "Letter 1" to "Letter 4"."""
        for row in self.series.values():
            label = row[0].label
            ahead = len(row) > 1 and row[-1].at < first and not (label.is_bare or label.is_known)
            if ahead and self.survey.words(row[0].at, row[1].at) > EPIGRAPH_WORDS:
                yield from (heading.at for heading in row)

    def _has_title_line(self, at: int, taken: set[int], loosely: bool = False) -> bool:
        """Whether the line after a heading could be its title."""
        if at + 1 >= self.end or at + 1 in taken:
            return False
        text, label = self.blocks[at + 1].text, self.survey.labels[at + 1]
        numbers_a_section = label and label.is_bare and not label.title
        return not numbers_a_section and len(text) < 150 and is_title(text, loosely)

    def _takes_title_line(self, at: int, taken: set[int], expected: bool, loosely: bool) -> bool:
        """It does if it has no title yet, and one is expected or the line is set apart."""
        text, label = self.blocks[at].text, self.survey.labels[at]
        untitled = not label.title if label else is_named_chapter(text) and " " not in text
        fits = untitled and self._has_title_line(at, taken, loosely)
        return fits and (expected or bool(look_of(self.blocks[at + 1])))

    def _scene_headings(self, main: list[int], marks: dict[int, Mark]) -> set[int]:
        """Smaller headings inside chapters, and bare numbers that count afresh in each."""
        inside = enumerate(self.blocks[min(marks) : self.end], min(marks))
        found = {at for at, block in inside if block.level and not block.matter}
        for row in self.series.values():
            if len(row) > 1 and row[0].label.is_bare:
                found |= {h.at for h in row if h.at > main[0] and not h.label.title}
        return found - {at + line for at, mark in marks.items() for line in range(mark.heading)}

    def _inner_matter(self, marks: dict[int, Mark]) -> Iterator[Mark]:
        """A file that its format calls matter, where it stands between chapters."""
        for at in range(min(marks) + 1, max(marks)):
            before, block = self.blocks[at - 1], self.blocks[at]
            if block.matter and not before.matter and block.opens is not None and at not in marks:
                yield Mark(at, "matter", 1 if block.level else 0, INNERMOST)
