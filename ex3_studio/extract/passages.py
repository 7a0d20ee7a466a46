"""Cuts a scene into passages that are short enough to read at one go."""

import re
from collections.abc import Sequence

from ex3_models.small.encoder import Encoder
from ex3_models.words import count_words, sentences
from ex3_studio.book.records import Passage, digest
from ex3_studio.extract.grouping import groups

MAX_WORDS = 900


def size_for(window: int) -> int:
    """The most words in a passage. A Chinese character can take three tokens."""
    return min(MAX_WORDS, max(window - 300, 150) // 3)


def _spans(text: str, most: int) -> list[tuple[int, int]]:
    """Where the paragraphs are. One that is too long for a passage counts by its sentences."""
    spans = []
    for line in re.finditer(r"\S(?:.*\S)?", text):
        if count_words(line[0]) <= most and len(line[0]) <= most * 10:
            spans.append(line.span())
            continue
        end = line.start()
        for sentence in sentences(line[0]):
            start = text.index(sentence, end)
            end = start + len(sentence)
            spans += [(at, min(at + most, end)) for at in range(start, end, most)]
    return spans


def _passage(text: str, start: int, end: int) -> Passage:
    return Passage(start=start, end=end, digest=digest(text[start:end]))


def cut(
    text: str, most: int, encoder: Encoder | None = None, known: Sequence[Passage] = ()
) -> list[Passage]:
    """Passages that cover the text. Those of `known` that are still there word for word stay."""

    def grouped(spans: list[tuple[int, int]]) -> list[Passage]:
        runs = groups([text[start:end] for start, end in spans], most, encoder)
        return [_passage(text, spans[run[0]][0], spans[run[-1]][1]) for run in runs]

    spans = _spans(text, most)
    ends = {end for _, end in spans}
    passages: list[Passage] = []
    loose: list[tuple[int, int]] = []
    covered = 0
    for start, end in spans:
        if start < covered:
            continue
        for old in known:
            moved = start + old.end - old.start
            if moved in ends and digest(text[start:moved]) == old.digest:
                passages += [*grouped(loose), old.model_copy(update={"start": start, "end": moved})]
                loose, covered = [], moved
                break
        else:
            loose.append((start, end))
    return passages + grouped(loose)
