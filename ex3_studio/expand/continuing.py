"""Plans the chapters still to come in a book that is partly written."""

from statistics import median_low

from ex3_models.errors import UserError
from ex3_studio.book.records import MAX_CHAPTERS
from ex3_studio.expand.planning import plan_more
from ex3_studio.expand.shape import MIN_SCENE_WORDS, Slot
from ex3_studio.extract.outlining import extract
from ex3_studio.run import Run, Work

CHAPTERS_TO_COME = 3
_CHAPTERS_READ_FIRST = 3


def continue_book(run: Run, count: int | None, direction: str = "") -> Work:
    """They follow the last chapter, are as long as the others, and the last ends the story."""
    state = run.book.state
    chapters = state.outline.chapters
    written = [chapter for chapter in chapters if state.words(chapter)]
    if not written:
        raise UserError("Nothing is written yet to continue from; plan the book instead.")
    planned = (state.outline.root.chapters or 0) - len(chapters)
    count = count or (planned if planned > 0 else CHAPTERS_TO_COME)
    if not 0 < count <= MAX_CHAPTERS:
        raise UserError(f"Ask for between 1 and {MAX_CHAPTERS:,} more chapters.")
    # The whole of a long book takes hours to read. Where it stands can be had in minutes.
    yield from extract(run, written[-_CHAPTERS_READ_FIRST:])
    words = max(median_low(map(state.words, written)), MIN_SCENE_WORDS)
    parent = run.book.state.outline[chapters[-1].parent or ""]
    yield from plan_more(run, parent, [Slot("chapter", words)] * count, direction)
