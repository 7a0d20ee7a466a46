"""Decides which lines head the chapters: by numbers, by styles, or by a repeated shape."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median_low

from ex3_studio.extract.numbering import Heading, Survey
from ex3_studio.formats.document import Block
from ex3_studio.formats.labels import (
    CHAPTER,
    PART_WORDS,
    is_credit,
    is_matter_heading,
    is_named_chapter,
    is_title,
)

_CHAPTER_WORDS = 1000  # Under a smaller heading than a chapter's, less than this is a scene.
_SHAPED_WORDS = 100
_SHAPES = ("spaced", "bold", "capitals", "plain")  # From the best evidence to the worst.


def look_of(block: Block) -> str:
    return f"h{block.level}" if block.level else block.look


def chapter_headings(
    survey: Survey, series: dict[str, list[Heading]], start: int, end: int
) -> list[int]:
    """Where the main row of chapters is headed; nowhere, if the text has none."""
    numbered = [heading.at for heading in _numbered(survey, series, start, end)]
    styled = _styled(survey, start, end)
    if numbered and styled:
        level = median_low(survey.blocks[at].level for at in numbered)
        label = survey.labels[numbered[0]]
        assert label
        inside_parts = label.series in PART_WORDS and survey.blocks[styled[0]].level > level
        # Numbered sections inside titled chapters.
        sections = label.is_bare and level != survey.blocks[styled[0]].level and len(styled) > 2
        sections = sections and median_low(survey.sizes(numbered, end)) < _CHAPTER_WORDS
        return styled if inside_parts or sections else numbered
    label = survey.labels[numbered[0]] if numbered else None
    if label and label.series in PART_WORDS:
        return _shaped(survey, start, end, besides=set(numbered)) or numbered
    if label and (label.is_known or not label.title):
        return numbered
    # "One Night" and "Two Promises" may be two titles among many.
    return max(numbered, styled or _shaped(survey, start, end, besides=set()), key=len)


def _numbered(
    survey: Survey, series: dict[str, list[Heading]], start: int, end: int
) -> list[Heading]:
    total = survey.words(start, end)

    def is_convincing(headings: list[Heading]) -> bool:
        label, sizes = headings[0].label, survey.sizes([heading.at for heading in headings], end)
        if label.is_known:
            return not all(heading.label.doubtful for heading in headings[:2]) or len(headings) > 2
        # A story's first section often goes without its number.
        early = survey.words(start, headings[0].at) <= total * (0.6 if label.number == 2 else 0.34)
        spread = sum(size > total / len(sizes) / 20 for size in sizes) > len(sizes) / 2
        return len(headings) > (1 if label.is_bare else 2) and early and spread

    rows = {name: headings for name, headings in series.items() if is_convincing(headings)}
    others = [headings for name, headings in rows.items() if name != CHAPTER]
    worded = rows.get(CHAPTER, [])
    stray = len(worded) == 1 and survey.words(start, worded[0].at) > total / 3
    if worded and not (stray and others):
        return worded
    return max(
        others, key=lambda row: (len(row), row[0].label.series not in PART_WORDS), default=[]
    )


def _styled(survey: Survey, start: int, end: int) -> list[int]:
    by_level = defaultdict(list)
    for at in range(start, end):
        block = survey.blocks[at]
        if block.level and not block.matter and not is_matter_heading(block.text):
            by_level[block.level].append(at)
    levels = [places for _, places in sorted(by_level.items())]
    if len(levels) > 1 and len(levels[0]) == 1 and levels[0][0] < levels[1][0]:
        del levels[0]  # The book's title.
    elif len(levels) == 1 and len(levels[0]) == 1:
        return []
    for places, inner in zip(levels, [*levels[1:], []], strict=False):
        sizes = survey.sizes(places, end)
        ends = [*inner, end]
        bare = sum(not survey.words(at, ends[bisect(inner, at)]) for at in places)
        holds_chapters = len(inner) >= len(places) and bare > len(places) / 2
        long_inside = inner and median_low(survey.sizes(inner, end)) >= _CHAPTER_WORDS
        named = any((label := survey.labels[at]) and label.series in PART_WORDS for at in places)
        if any(sizes) and not (holds_chapters and (long_inside or named)):
            return places
    return []


def _shaped(survey: Survey, start: int, end: int, besides: set[int]) -> list[int]:
    """Titles alone, with no style: lines of one shape, the first of them ahead of the story."""
    shapes = defaultdict(list)
    possible = [at for at in _possible_titles(survey, start, end) if at not in besides]
    for at in possible:
        block = survey.blocks[at]
        shapes[block.look or ("capitals" if block.text.isupper() else "plain")].append(at)
    if possible[:1] == [0] and shapes.get("spaced", [0])[0]:  # A first line has no space above.
        shapes["spaced"].insert(0, 0)
    total = survey.words(start, end)
    for shape, places in sorted(shapes.items(), key=lambda item: _SHAPES.index(item[0])):
        set_apart = shape in ("spaced", "bold")
        usual = median_low(survey.sizes(places, end))
        sizeable = set_apart or usual >= min(_SHAPED_WORDS, total / len(places) / 2)
        ahead = survey.words(start, places[0]) <= min(total / 10, 400)
        if len(places) >= (2 if set_apart else 3) and sizeable and ahead:
            return places
    return []


def _possible_titles(survey: Survey, start: int, end: int) -> Iterator[int]:
    blocks = survey.blocks
    front = (at for at in range(start, end)[:40] if survey.words(start, at) < _SHAPED_WORDS)
    credited = max((at + 1 for at in front if is_credit(blocks[at].text)), default=start)
    for at in range(credited, end - 1):
        block = blocks[at]
        introduced = at > start and blocks[at - 1].text.endswith((":", ",", "：", "—"))
        heads_prose = survey.prose[at + 1] or (
            block.look and survey.words(at, at + 4) and not blocks[at + 1].look
        )
        alone = not (block.tight or block.matter or introduced)
        if (
            alone
            and heads_prose
            and is_title(block.text)
            and not is_credit(block.text)
            and not is_matter_heading(block.text)
        ):
            yield at


def peers(survey: Survey, chapters: list[int], start: int, end: int) -> set[int]:
    """Chapters outside the main row: prologues, and lines that look like the row's own."""
    blocks, first = survey.blocks, chapters[0]
    looks = Counter(look_of(blocks[at]) for at in chapters[1:] or chapters)
    look, alike = looks.most_common(1)[0]
    look = look if alike > looks.total() * 0.8 else ""
    label = survey.labels[first]
    prefix = label.prefix.strip() if label else ""
    found = set()
    for at in range(start, end):
        block = blocks[at]
        if block.matter or survey.prose[at]:
            continue
        may_be_story = first < at < chapters[-1] or not is_matter_heading(block.text)
        same_look = bool(look) and look_of(block) == look and may_be_story
        heads_prose = survey.words(at + 1, at + 4) > 0
        if at < first:
            if (is_named_chapter(block.text) and _leads_into_prose(survey, at, first)) or (
                same_look
                and at > start
                and survey.words(at, min(at + 3, first))
                and _stands_alone(survey, at, first)
            ):
                found.add(at)
        elif (
            (is_named_chapter(block.text) and heads_prose and not block.tight)
            or (same_look and (block.level or (heads_prose and is_title(block.text))))
            or (prefix and block.text.startswith(prefix))
        ):
            found.add(at)
    return found


def _leads_into_prose(survey: Survey, at: int, end: int) -> bool:
    """Unlike an entry in the contents, which leads to another entry or heading."""
    for after in range(at + 1, min(at + 5, end)):
        text = survey.blocks[after].text
        if survey.labels[after] or is_matter_heading(text) or is_named_chapter(text):
            return False
        if survey.prose[after]:
            return True
    return False


def _stands_alone(survey: Survey, at: int, first: int) -> bool:
    """Whether a heading before the first chapter has a chapter's worth of prose of its own."""
    look = look_of(survey.blocks[at])
    following = next((i for i in range(at + 1, first) if look_of(survey.blocks[i]) == look), first)
    own_title = any(is_credit(block.text) for block in survey.blocks[at : min(at + 3, following)])
    return not own_title and survey.words(at, following) >= 3 * _SHAPED_WORDS
