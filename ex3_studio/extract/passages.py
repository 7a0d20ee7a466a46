"""Cuts a scene into passages that are short enough to read at one go."""

import re
from collections.abc import Sequence

from ex3_models.words import count_words, sentences
from ex3_studio.book.records import Passage, digest

MAX_WORDS = 900


def _spans(text: str) -> list[tuple[int, int]]:
    """Where the paragraphs are. One that is too long for a passage counts by its sentences."""
    spans = []
    for line in re.finditer(r"\S(?:.*\S)?", text):
        if count_words(line[0]) <= MAX_WORDS:
            spans.append(line.span())
            continue
        end = line.start()
        for sentence in sentences(line[0]):
            start = text.index(sentence, end)
            end = start + len(sentence)
            spans += [(at, min(at + MAX_WORDS, end)) for at in range(start, end, MAX_WORDS)]
    return spans


def _passage(text: str, start: int, end: int) -> Passage:
    return Passage(start=start, end=end, digest=digest(text[start:end]))


def cut(text: str, known: Sequence[Passage] = ()) -> list[Passage]:
    """Passages that cover the text. Those of `known` that are still there word for word stay."""
    passages: list[Passage] = []
    loose: list[tuple[int, int]] = []
    covered = 0
    for start, end in _spans(text):
        if start < covered:
            continue
        for old in known:
            moved = _passage(text, start, start + old.end - old.start)
            if moved.digest == old.digest and not text[moved.end : moved.end + 1].strip():
                passages += [*_group(text, loose), moved.model_copy(update={"summary": old.summary})]
                loose, covered = [], moved.end
                break
        else:
            loose.append((start, end))
    return passages + _group(text, loose)


def _group(text: str, spans: list[tuple[int, int]]) -> list[Passage]:
    passages = []
    first, words = 0, 0
    for index, (start, end) in enumerate(spans):
        words += count_words(text[start:end])
        following = spans[index + 1 : index + 2]
        if not following or words + count_words(text[slice(*following[0])]) > MAX_WORDS:
            passages.append(_passage(text, spans[first][0], end))
            first, words = index + 1, 0
    return passages
