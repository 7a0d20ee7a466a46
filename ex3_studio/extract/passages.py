"""Cuts a scene into passages that are short enough to read at one go."""

import re
from collections.abc import Sequence

from ex3_models.words import count_words, sentences
from ex3_studio.book.records import Passage, digest

MAX_WORDS = 900


def size_for(window: int) -> int:
    """The most words in a passage. A Chinese character can take three tokens."""
    return min(MAX_WORDS, max(window - 300, 150) // 3)


def _spans(text: str, most: int) -> list[tuple[int, int]]:
    """Where the paragraphs are. One that is too long for a passage counts by its sentences."""
    spans = []
    for line in re.finditer(r"\S(?:.*\S)?", text):
        if count_words(line[0]) <= most:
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


def cut(text: str, most: int, known: Sequence[Passage] = ()) -> list[Passage]:
    """Passages that cover the text. Those of `known` that are still there word for word stay."""
    passages: list[Passage] = []
    loose: list[tuple[int, int]] = []
    covered = 0
    for start, end in _spans(text, most):
        if start < covered:
            continue
        for old in known:
            moved = _passage(text, start, start + old.end - old.start)
            if moved.digest == old.digest and not text[moved.end : moved.end + 1].strip():
                passages += [
                    *_group(text, loose, most),
                    moved.model_copy(update={"summary": old.summary}),
                ]
                loose, covered = [], moved.end
                break
        else:
            loose.append((start, end))
    return passages + _group(text, loose, most)


def _group(text: str, spans: list[tuple[int, int]], most: int) -> list[Passage]:
    passages = []
    first, words = 0, 0
    for index, (start, end) in enumerate(spans):
        words += count_words(text[start:end])
        following = spans[index + 1 : index + 2]
        if not following or words + count_words(text[slice(*following[0])]) > most:
            passages.append(_passage(text, spans[first][0], end))
            first, words = index + 1, 0
    return passages
