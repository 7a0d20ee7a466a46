"""Ex3's grouping by similarity (3.1): within a window of lengths, cut at the weakest link."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from ex3_models.small.encoder import Encoder
from ex3_models.words import count_words
from ex3_studio.text import likeness


def links(texts: Sequence[str], encoder: Encoder | None) -> list[float]:
    """How alike each text is to the next. With no encoder at hand, by the words they share."""
    if not encoder:
        return [likeness(one, other) for one, other in pairwise(texts)]
    vectors = encoder.encode(texts)
    return [float(one @ other) for one, other in pairwise(vectors)]


def groups(texts: Sequence[str], most: int, encoder: Encoder | None) -> list[range]:
    """Runs of texts, each of at most `most` words unless it is a single text.

    The paper's window starts at two ninths of its greatest length. Ours starts at a half: each
    group costs a round of replies, and those take longer than reading does.
    """
    before = [0, *accumulate(map(count_words, texts))]
    found, start = [], 0
    while before[-1] - before[start] > most and start < len(texts) - 1:
        fitting = [start + 1]
        while before[fitting[-1] + 1] - before[start] <= most:
            fitting.append(fitting[-1] + 1)
        window = [
            end
            for end in fitting
            if before[end] - before[start] >= most / 2 and before[-1] - before[end] >= most / 4
        ] or fitting[-1:]
        strengths = links(texts[window[0] - 1 : window[-1] + 1], encoder) if window[1:] else [0.0]
        end = window[strengths.index(min(strengths))]
        found.append(range(start, end))
        start = end
    return [*found, range(start, len(texts))] if texts else []
