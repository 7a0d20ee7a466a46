"""Finds a manuscript's parts, chapters and matter. Every block ends up under exactly one mark."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ex3_studio.book.records import Kind
from ex3_studio.extract import labels
from ex3_studio.extract.chapters import chapter_headings, look_of, peers
from ex3_studio.extract.labels import PART_WORDS, is_matter_heading, is_named_chapter, is_title
from ex3_studio.extract.numbering import Heading, Survey, series_in
from ex3_studio.formats.document import INNERMOST, Block, Document, Mark

_STARTS = re.compile(
    r"\W*START OF TH(E|IS) PROJECT GUTENBERG|\W*END\W*THE SMALL PRINT", re.IGNORECASE
)
_ENDS = re.compile(r"\W*END OF (TH(E|IS) )?PROJECT GUTENBERG", re.IGNORECASE)
_CLOSING = re.compile(
    r"\W*((the )?end|finis|全[书書文][完终終])\W*$|\W*transcriber['’]?s['’]? notes?\b",
    re.IGNORECASE,
)
_OPENING_WORDS = 300  # Prose ahead of the first heading is story from this length.
_EPIGRAPH_WORDS = 150


def find_marks(document: Document) -> list[Mark]:
    """May add a heading to the document's blocks, for a file that has only its name."""
    marks = _Finder(document.blocks).marks()
    headed = {m.at for m in marks if m.heading} | {
        m.at + m.heading for m in marks if m.kind == "chapter"
    }
    files = [at for at, block in enumerate(document.blocks) if block.opens is not None]
    found_none = not any(mark.heading for mark in marks if mark.kind == "chapter")
    if len(files) < 2 or not (document.files_are_chapters or found_none):
        return marks
    starts = {mark.at: mark for mark in marks}
    for at in files:
        block = document.blocks[at]
        named = block.level or (labels.label_of(block.text) and is_title(block.text, loosely=True))
        in_chapter = (
            at - 1 in starts and starts[at - 1].kind == "chapter" and starts[at - 1].heading
        )
        if (at not in headed and not in_chapter) or (at not in starts and named):
            kind: Kind = (
                "matter" if block.matter or is_matter_heading(block.opens or "") else "chapter"
            )
            starts[at] = Mark(at, kind, 1 if named else 0, INNERMOST)
    return sorted(starts.values(), key=lambda mark: mark.at)


class _Finder:
    def __init__(self, blocks: list[Block]) -> None:
        self.blocks, self.survey = blocks, Survey(blocks)
        places = range(len(blocks))
        self.start = next((at + 1 for at in places if _STARTS.match(blocks[at].text)), 0)
        self.end = next(
            (at for at in places[self.start :] if _ENDS.match(blocks[at].text)), len(blocks)
        )
        self.series = series_in(self.survey, self.start, self.end)

    def marks(self) -> list[Mark]:
        main = chapter_headings(self.survey, self.series, self.start, self.end)
        story = self._story(main) if main else [Mark(self._first_prose(), "chapter")]
        first = story[0]
        if main and (opening := self._unheaded_opening(first.at)) is not None:
            story.insert(0, Mark(opening, "chapter"))
        last = max(
            main[-1:] + [m.at for m in story if is_named_chapter(self._text(m.at))] + [first.at]
        )
        finish = self._finish(last + 1)
        story = [mark for mark in story if mark.at < finish]
        return [*self._matter(0, story[0].at), *story, *self._matter(finish, len(self.blocks))]

    def _text(self, at: int) -> str:
        return self.blocks[at].text if at < len(self.blocks) else ""

    def _story(self, main: list[int]) -> list[Mark]:
        parts = self._parts(main)
        letters = {  # A row of another name ahead of the chapters.
            heading.at
            for row in self.series.values()
            if len(row) > 1
            and row[-1].at < main[0]
            and not (row[0].label.is_bare or row[0].label.is_known)
            for heading in row
            if self.survey.words(row[0].at, row[1].at) > _EPIGRAPH_WORDS
        }
        chapters = sorted(
            {*main, *letters, *peers(self.survey, main, self.start, self.end)} - parts.keys()
        )
        taken = {*main, *parts}
        titled = sum(self._has_title_line(at, taken) for at in main) > len(main) / 2
        marks: dict[int, Mark] = {}
        for at in sorted([*chapters, *parts]):
            if at - 1 in marks and marks[at - 1].heading == 2:
                continue
            label = self.survey.labels[at]
            untitled = (label and not label.title) or (
                len(self._text(at).split()) == 1 and is_named_chapter(self._text(at))
            )
            sure = (
                (titled and at in taken) or at in parts or look_of(self.blocks[at + 1])
                if at + 1 < self.end
                else False
            )
            length = (
                2 if untitled and sure and self._has_title_line(at, taken, loosely=titled) else 1
            )
            closes = is_named_chapter(self._text(at)) and at > main[-1]
            depth = parts.get(at, 0 if closes else INNERMOST)
            marks[at] = Mark(at, "part" if at in parts else "chapter", length, depth)
        for at in self._scene_headings(main, marks):
            marks[at] = Mark(at, "scene", 1)
        return sorted([*marks.values(), *self._inner_matter(marks)], key=lambda mark: mark.at)

    def _has_title_line(self, at: int, taken: set[int], loosely: bool = False) -> bool:
        """Whether the line after a heading is its title."""
        if at + 1 >= self.end or at + 1 in taken or self.blocks[at + 1].is_break:
            return False
        text, label = self._text(at + 1), self.survey.labels[at + 1]
        section = label and label.is_bare and not label.title
        return not section and len(text) < 150 and is_title(text, loosely)

    def _parts(self, main: list[int]) -> dict[int, int]:
        """Where parts are headed, each with how many parts it may be inside."""
        survey, blocks, chapters = self.survey, self.blocks, set(main)
        ranks: dict[int, str] = {}
        own = label.series if (label := survey.labels[main[0]]) else ""
        restarts = [at for at in main if (label := survey.labels[at]) and label.number == 1]
        level = blocks[main[0]].level
        for before, at in pairwise([self.start - 1, *main]):
            seen: set[str] = set()
            for above in range(at - 1, max(before, at - 12), -1):
                label, block = survey.labels[above], blocks[above]
                if (
                    survey.words(above, at) > _EPIGRAPH_WORDS
                    or block.matter
                    or is_matter_heading(block.text)
                ):
                    break
                rank = ""
                if label and label.series == own:
                    break  # The end of a contents list.
                if (
                    label
                    and not label.doubtful
                    and self._counts_parts(label.series, above, chapters)
                ):
                    rank = label.series
                elif 0 < block.level < level and (at != main[0] or self._recurs(block.level, at)):
                    rank = f"h{block.level}"
                elif (
                    above == at - 1
                    and len(restarts) > 1
                    and at in restarts[1:]
                    and self._heads_a_restart(above)
                ):
                    rank = "part"
                if rank in seen:
                    break
                if rank:
                    seen.add(rank)
                    ranks[above] = rank
        for name in set(PART_WORDS) - {own}:  # Those with a long introduction of their own.
            if len(row := self.series.get(name, [])) > 1:
                ranks |= {h.at: name for h in row if h.at > main[0] and not h.label.doubtful}
        return _depths({at: rank for at, rank in ranks.items() if at not in chapters})

    def _counts_parts(self, series: str, at: int, chapters: set[int]) -> bool:
        if series in PART_WORDS:
            return True
        row: list[Heading] = self.series.get(series, [])
        return (
            len(row) > 1
            and any(h.at == at for h in row)
            and all(chapters & {h.at + 1, h.at + 2} for h in row)
        )

    def _recurs(self, level: int, after: int) -> bool:
        later = self.blocks[after : self.end]
        return any(
            b.level == level and not b.matter and not is_matter_heading(b.text) for b in later
        )

    def _heads_a_restart(self, at: int) -> bool:
        label = self.survey.labels[at - 1]
        title_of_a_part = label and label.series in PART_WORDS
        return (
            is_title(self._text(at)) and not title_of_a_part and not _CLOSING.match(self._text(at))
        )

    def _scene_headings(self, main: list[int], marks: dict[int, Mark]) -> set[int]:
        """Smaller headings inside chapters, and bare numbers that count afresh in each."""
        titles = {at + line for at, mark in marks.items() for line in range(mark.heading)}
        found = {
            at
            for at in range(min(marks), self.end)
            if self.blocks[at].level and not self.blocks[at].matter
        }
        for row in self.series.values():
            if len(row) > 1 and row[0].label.is_bare:
                found |= {h.at for h in row if h.at > main[0] and not h.label.title}
        return found - titles

    def _inner_matter(self, marks: dict[int, Mark]) -> Iterator[Mark]:
        """What the format itself calls matter, where it stands between chapters."""
        for at in range(min(marks) + 1, max(marks)):
            before, block = self.blocks[at - 1], self.blocks[at]
            if block.matter and not before.matter and block.opens is not None and at not in marks:
                yield Mark(at, "matter", 1 if block.level else 0, INNERMOST)

    def _first_prose(self) -> int:
        """Where a text without headings begins: after its title and the credits."""
        at, titled = self.start, False
        for place in range(self.start, self.end):
            block = self.blocks[place]
            if self.survey.words(at, place) > _EPIGRAPH_WORDS / 2:
                break
            short = len(block.text) < 90 and not self.survey.prose[place] and not block.is_break
            title = short and not titled and not labels.is_credit(block.text)
            titled = (
                titled or title or (self.survey.prose[place] and not labels.is_credit(block.text))
            )
            title = (
                title
                and is_title(block.text, loosely=True)
                and self.survey.words(place, self.end) > 0
            )
            if (
                title
                or block.matter
                or (labels.is_credit(block.text) and self.survey.words(place + 1, self.end))
            ):
                at = place + 1
        return at if at < self.end else self.start

    def _unheaded_opening(self, first: int) -> int | None:
        """Where story starts that comes before any heading, if some does."""
        if any(is_matter_heading(block.text) for block in self.blocks[self.start : first]):
            return None
        at, label = self._first_prose(), self.survey.labels[first]
        enough = 1 if label and label.number == 2 else _OPENING_WORDS
        return at if at < first and self.survey.words(at, first) >= enough else None

    def _finish(self, after: int) -> int:
        """Where the story stops."""
        stop = self.end
        while stop > after and self.blocks[stop - 1].matter:
            stop -= 1
        for at in range(after, stop):
            block = self.blocks[at]
            closing = _CLOSING.match(block.text) and self.survey.words(at, stop) < _OPENING_WORDS
            if self.survey.words(after, at) and (
                closing or (is_matter_heading(block.text) and not block.tight)
            ):
                return at
        return stop

    def _matter(self, start: int, end: int) -> list[Mark]:
        places = {at for at in (start, self.start, self.end) if start <= at < end}
        headed = {at for at in range(start, end) if is_matter_heading(self._text(at))}
        return [Mark(at, "matter", int(at in headed)) for at in sorted(places | headed)]


def _depths(ranks: dict[int, str]) -> dict[int, int]:
    """A kind of part that directly heads another kind holds it."""
    holds = {
        (ranks[a], ranks[b])
        for a, b in pairwise(sorted(ranks))
        if b - a <= 3 and ranks[a] != ranks[b]
    }
    outer = {inner: outside for outside, inner in holds}
    return {at: (rank in outer) + (outer.get(rank) in outer) for at, rank in ranks.items()}
