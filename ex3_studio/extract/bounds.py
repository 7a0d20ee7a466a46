"""Where a manuscript's story starts and stops, and the matter on either side of it."""

import re
from collections.abc import Sequence

from ex3_studio.extract.numbering import Survey
from ex3_studio.formats.document import Block, Mark
from ex3_studio.formats.labels import is_credit, is_matter_heading, is_title

_STARTS = re.compile(r"(?i)\W*START OF TH(E|IS) PROJECT GUTENBERG|\W*END\W*THE SMALL PRINT")
_ENDS = re.compile(r"(?i)\W*END OF (TH(E|IS) )?PROJECT GUTENBERG")
CLOSING = re.compile(
    r"(?i)\W*((the )?end|finis|全[书書文][完终終])\W*$|\W*transcriber['’]?s['’]? notes?\b"
)
_STORY_WORDS = 300  # Prose outside the headings is story from this length.
_BLURB_WORDS = 75


def inside_licence(blocks: Sequence[Block]) -> tuple[int, int]:
    places = range(len(blocks))
    start = next((at + 1 for at in places if _STARTS.match(blocks[at].text)), 0)
    return start, next((at for at in places[start:] if _ENDS.match(blocks[at].text)), len(blocks))


def first_prose(survey: Survey, start: int, end: int) -> int:
    """Where a text without headings begins: after its title and the credits."""
    at, title_passed = start, False
    for place, block in enumerate(survey.blocks[start:end], start):
        if survey.words(at, place) > _BLURB_WORDS or not survey.words(place + 1, end):
            break
        if block.matter or is_credit(block.text):
            at = place + 1
        elif not (title_passed or block.is_break):
            title_passed = True
            if len(block.text) < 90 and not survey.prose[place] and is_title(block.text, True):
                at = place + 1
    return at


def unheaded_opening(survey: Survey, start: int, first: int) -> int | None:
    """Where story starts that comes before the first heading, if some does."""
    if any(is_matter_heading(block.text) for block in survey.blocks[start:first]):
        return None
    at, label = first_prose(survey, start, len(survey.blocks)), survey.labels[first]
    enough = 1 if label and label.number == 2 else _STORY_WORDS
    return at if at < first and survey.words(at, first) >= enough else None


def story_end(survey: Survey, after: int, end: int) -> int:
    """`after`: where the text of the last chapter begins."""
    while end > after and survey.blocks[end - 1].matter:
        end -= 1
    for at, block in enumerate(survey.blocks[after:end], after):
        closes = CLOSING.match(block.text) and survey.words(at, end) < _STORY_WORDS
        heads_matter = is_matter_heading(block.text) and not block.tight
        if (closes or heads_matter) and survey.words(after, at):
            return at
    return end


def matter_marks(blocks: Sequence[Block], places: range, edges: Sequence[int]) -> list[Mark]:
    """A mark at the first of the places, at each heading, and at the licence's edges."""
    headed = {at for at in places if is_matter_heading(blocks[at].text)}
    starts = {at for at in (places.start, *edges) if at in places} | headed
    return [Mark(at, "matter", int(at in headed)) for at in sorted(starts)]
