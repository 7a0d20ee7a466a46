"""An editor's copy of the Word export, read back as suggestions and comments.

The copy is compared with the book as it was exported. What differs is then carried forward over
whatever the author has written since.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ex3_models.errors import UserError
from ex3_studio.book.anchors import anchor_at
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.history import state_at
from ex3_studio.book.journal import Maker
from ex3_studio.book.marks import carried
from ex3_studio.book.records import (
    MAX_REMARK_CHARACTERS,
    ROOT,
    TEXTS,
    Amendment,
    Node,
    Remark,
    Sketch,
    Thread,
    digest,
)
from ex3_studio.book.state import State
from ex3_studio.formats.flat import Styled, flatten
from ex3_studio.formats.galley import Galley, Segment
from ex3_studio.formats.manuscript import manuscript
from ex3_studio.formats.marked_copy import Comment, MarkedCopy, read_copy
from ex3_studio.review.amendments import MAX_WAITING
from ex3_studio.review.collating import Collation, Difference

_LEAST_IN_COMMON = 0.3
_UNNAMED = "The editor"


@dataclass
class Markup:
    """What the editor did, by the book as it was exported."""

    galley: Galley
    base: State
    amendments: list[Amendment] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)

    def change(self, difference: Difference) -> None:
        start, end, new, by = self._settled(difference)
        touched = self.galley.segments_at(start, end)
        for segment in touched:
            a, b = segment.within(start, end)
            # New words go to the first scene that they touch, and the rest only lose theirs.
            home = next((each for each in touched if each.role == "prose"), touched[0])
            put = new if segment is home else Styled()
            if segment.role == "prose":
                self._prose(segment, a, b, put, by)
            elif a < b or put.text.strip():
                self._label(segment, a, b, put.text, by)

    def _settled(self, difference: Difference) -> Difference:
        """A paragraph that is added beside a heading or a break belongs to the scene there."""
        start, end, new, by = difference
        if start == end and (own := self.galley.segments_at(start, end)[0]).role != "prose":
            before, after = (self.galley.segments_at(at, at)[0] for at in (start - 1, start + 1))
            if start == own.start and new.text.endswith("\n") and before.role == "prose":
                return Difference(before.end, before.end, new[-1:] + new[:-1], by)
            if start == own.end and new.text.startswith("\n") and after.role == "prose":
                return Difference(after.start, after.start, new[1:] + new[:1], by)
        return difference

    def _amend(self, node: str, by: str, **fields: object) -> None:
        made = {"id": f"a{digest(node, repr(fields))}", "node": node, "by": by, "time": time.time()}
        self.amendments.append(Amendment.model_validate(made | fields))

    def _prose(self, segment: Segment, start: int, end: int, new: Styled, by: str) -> None:
        if edit := segment.flat.edit(start, end, new):
            anchor = anchor_at(self.base.text(segment.node), edit.start, edit.end)
            self._amend(segment.node, by, does="prose", anchor=anchor, text=edit.text)

    def _label(self, segment: Segment, start: int, end: int, new: str, by: str) -> None:
        """A heading's change rewords a title. What has no place in the book becomes a comment."""
        old, node = segment.flat.text, self.base.nodes[segment.node]
        now = " ".join((old[:start] + new + old[end:]).split())
        number = old.removesuffix(" ".join(node.title.split()))
        if now == " ".join(old.split()):
            return
        one_line = 0 < len(now) <= MAX_REMARK_CHARACTERS and "\n" not in new.strip()
        if segment.role == "title" and one_line and now.startswith(number):
            sketches = [Sketch(title=t) for t in (node.title, now[len(number) :].lstrip(":： "))]
            self._amend(node.id, by, does="reword", sketches=sketches)
        else:
            said = f"Changed “{old}” to “{now}”." if now else f"Took out “{old}”."
            self.comment(segment.start, segment.start, [Comment(0, 0, by, said, time.time())])

    def comment(self, start: int, end: int, comments: Sequence[Comment]) -> None:
        touched = self.galley.segments_at(start, end)
        segment = next((each for each in touched if each.role == "prose"), touched[0])
        anchor = None
        if segment.role == "prose":
            place = segment.flat.in_source(*segment.within(start, end))
            anchor = anchor_at(self.base.text(segment.node), *place)
        remarks = [
            Remark(by=each.by, time=each.time, text=each.text[at : at + MAX_REMARK_CHARACTERS])
            for each in sorted(comments, key=lambda comment: comment.time)
            for at in range(0, len(each.text), MAX_REMARK_CHARACTERS)
        ]
        key = f"t{digest(segment.node, repr(anchor), remarks[0].text)}"
        self.threads.append(
            Thread(id=key, node=segment.node, anchor=anchor, remarks=tuple(remarks))
        )


def _as_exported(book: Book, copy: MarkedCopy) -> tuple[State, list[Node] | None]:
    """By the export's stamp. Some programs drop that; each scene is then as it best fits."""
    if copy.version and copy.version <= book.version:
        base = state_at(book, copy.version)
        return base, base.outline.chapters_numbered(copy.chapters) if copy.chapters else None
    state, lines = book.state, set(copy.original.text.split("\n"))

    def fit(text: str) -> int:
        # A paragraph that is not found may only have been edited, so it counts for little.
        return sum(len(p) if p in lines else -1 for p in flatten(text).text.split("\n") if p)

    with book.lock:
        texts = {
            (TEXTS, node.id): max(
                (state.text(node.id), *book.journal.earlier_texts(node.id)), key=fit
            )
            for node in state.outline.scenes
        }
    base = state.with_values(texts)
    outline = base.outline
    sent = [
        c for c in outline.chapters if any(fit(base.text(s.id)) > 0 for s in outline.children(c))
    ]
    return base, sent if sent and len(sent) < len(outline.chapters) else None


def _editor(copy: MarkedCopy, state: State) -> str:
    """Who made the changes that were not tracked."""
    ours = {remark.text for thread in state.threads.values() for remark in thread.remarks}
    names = Counter(by for _, _, by in copy.tracked)
    names.update(comment.by for comment in copy.comments if comment.text not in ours)
    return next((name for name, _ in names.most_common() if name), copy.saved_by or _UNNAMED)


def _new_threads(state: State, threads: Sequence[Thread], seen: set[str]) -> Iterator[Thread]:
    """A comment that went out with the export comes back only with what was added to it."""
    by_opening: dict[tuple[str, ...], list[Thread]] = {}
    for known in state.threads.values():
        by_opening.setdefault(tuple(known.remarks[0].text.split()), []).append(known)
    for thread in threads:
        same = (
            known
            for remark in thread.remarks  # LibreOffice may put a reply first.
            for known in by_opening.get(tuple(remark.text.split()), ())
            if known.id == thread.id
            or not (known.anchor and thread.anchor and not known.adrift)
            or (known.node, known.anchor.words.strip("*_"))
            == (thread.node, thread.anchor.words.strip("*_"))
        )
        if not (found := next(same, None)):
            yield from [thread] * (thread.id not in seen)
            continue
        said = [remark.text.split() for remark in found.remarks]
        if more := tuple(remark for remark in thread.remarks if remark.text.split() not in said):
            yield found.but(remarks=found.remarks + more, resolved=False)


def read_review(book: Book, file: Path, by: str = "", sender: str = "") -> tuple[int, int]:
    """Gives how many suggestions and comments are new. `by`: the name for all of them."""
    copy = read_copy(file)
    base, chapters = _as_exported(book, copy)
    galley = Galley(manuscript(base, chapters))
    collation = Collation(galley.styled, copy)
    if collation.in_common < _LEAST_IN_COMMON:
        raise UserError(
            f"{file.name} is not a copy of this book; choose the one that was exported from it."
        )
    markup = Markup(galley, base)
    differences = collation.differences(_editor(copy, book.state))
    if len(differences) + len(copy.comments) + len(book.state.amendments) > MAX_WAITING:
        raise UserError(
            f"{file.name} would leave over {MAX_WAITING:,} suggestions; send less at once."
        )
    for difference in differences:
        markup.change(difference._replace(by=by or difference.by))
    by_range: dict[tuple[int, int], list[Comment]] = {}
    for each in (comment for comment in copy.comments if comment.text):
        signed = each._replace(by=by or each.by or _UNNAMED)
        by_range.setdefault(collation.in_base(each.start, each.end), []).append(signed)
    for place, comments in by_range.items():
        markup.comment(*place, comments)
    with book.change("Read an editor's copy", Maker("person", sender)) as change:
        seen = {key for kind in (Amendment, Thread) for key in book.journal.digests(kind.table)}
        return _file(change, markup, seen)


def _file(change: Change, markup: Markup, seen: set[str]) -> tuple[int, int]:
    """`seen`: the ids of all that there has been, so that a second reading adds nothing."""
    state, base = change.before, markup.base
    nodes = {*base.nodes, *state.nodes}
    texts = {node: state.text(node) for node in nodes if state.text(node) != base.text(node)}
    suggested = {each.id: each for each in markup.amendments if each.id not in seen}
    suggested |= {each.id: each for each in carried([*suggested.values()], base, texts)}
    threads = {each.id: each for each in (*markup.threads, *carried(markup.threads, base, texts))}
    commented = list(_new_threads(state, [*threads.values()], seen))
    for mark in (*suggested.values(), *commented):
        # What was said of a scene that has gone since is still to be seen.
        gone = mark.node not in state.outline and (mark.anchor or isinstance(mark, Thread))
        change.put(mark.but(node=ROOT, adrift=True) if gone else mark)
    return len(suggested), len(commented)
