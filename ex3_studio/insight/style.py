"""Measures of style: Ex3's four (4.2), PLOTTER's two, and a chapter's dialogue and sentences."""

from collections import Counter, defaultdict
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import exp, log
from statistics import fmean, pstdev

from ex3_models.progress import Progress
from ex3_models.small.masked import MaskedModel
from ex3_models.words import count_words
from ex3_studio.book.cache import Cache
from ex3_studio.extract.voice import narration_of
from ex3_studio.insight.story import Person, Story, sentences_of
from ex3_studio.insight.vocabulary import words_of

WINDOW = 1_000
"""Words. The longer a text, the fewer of its words are new, so texts are compared by windows."""
_PROTAGONIST = 10  # Mentions. Ex3 does not give its threshold.
_SAMPLE_LEAST, _SAMPLE_SHARE, _SAMPLE_WORDS = 6, 25, 4
_BLEU_SENTENCES = 100


@dataclass(frozen=True)
class Style:
    self_bertscore: float | None
    perplexity: float | None
    distinct_ratio: float
    protagonist_ratio: float
    distinct_2: float
    self_bleu: float
    distinct_ratio_by_window: float
    distinct_2_by_window: float


@dataclass(frozen=True)
class Pace:
    words: int
    dialogue_share: float
    sentence_length: float
    sentence_spread: float


def grams(words: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[at:] for at in range(size)), strict=False))


def distinct(words: Sequence[str], size: int) -> float:
    found = grams(words, size)
    return len(set(found)) / len(found) if found else 0.0


def by_window(words: Sequence[str], size: int) -> float:
    starts = range(0, max(len(words) - WINDOW, 0) + 1, WINDOW)
    return fmean(distinct(words[at : at + WINDOW], size) for at in starts)


def self_bleu(sentences: Sequence[Sequence[str]]) -> float:
    """The mean BLEU-4 of each sentence against all the others, smoothed as in Zhu et al. (2018)."""
    if len(sentences) < 2:
        return 0.0
    counts = [Counter(g for size in range(1, 5) for g in grams(s, size)) for s in sentences]
    users = defaultdict(list)
    for at, own in enumerate(counts):
        for gram, count in own.items():
            users[gram].append((count, at))
    scores = []
    for at, (words, own) in enumerate(zip(sentences, counts, strict=True)):
        matched = Counter[int]()
        for gram, count in own.items():
            matched[len(gram)] += min(
                count, max((n for n, by in users[gram] if by != at), default=0)
            )
        shares = ((matched[n] or 0.1) / max(len(words) - n + 1, 1) for n in range(1, 5))
        others = (len(other) for by, other in enumerate(sentences) if by != at)
        nearest = min(others, key=lambda length: (abs(length - len(words)), length))
        brevity = min(1 - nearest / len(words), 0)
        scores.append(exp(fmean(map(log, shares)) + brevity) if matched[1] else 0.0)
    return fmean(scores)


@lru_cache(maxsize=8192)
def _lengths(text: str) -> tuple[tuple[int, ...], int]:
    """Of each sentence, and of the narration."""
    return tuple(map(count_words, sentences_of(text))), count_words(narration_of(text))


def pace_of(texts: Sequence[str]) -> Pace:
    lengths = [length for text in texts for length in _lengths(text)[0]] or [0]
    words, narrated = sum(lengths), sum(_lengths(text)[1] for text in texts)
    spoken = max(1 - narrated / words, 0) if words else 0.0
    return Pace(words, spoken, fmean(lengths), pstdev(map(float, lengths)))


def _evenly(count: int, wanted: int) -> list[int]:
    return sorted({count * step // wanted for step in range(wanted)}) if count > 0 else []


def _sampled_pairs(text: str) -> list[tuple[str, str]]:
    """Neighbouring sentences. A scene's sample depends on that scene alone."""
    lines = sentences_of(text)
    starts = [at for at in range(len(lines) - 1) if count_words(lines[at]) >= _SAMPLE_WORDS]
    places = _evenly(len(starts), max(_SAMPLE_LEAST, len(lines) // _SAMPLE_SHARE))
    return [(lines[starts[at]], lines[starts[at] + 1]) for at in places]


def style_of(
    story: Story, people: Sequence[Person], model: MaskedModel
) -> Generator[Progress, None, Style]:
    texts = [text for chapter in story.texts for text in chapter]
    pairs = [pair for text in texts for pair in _sampled_pairs(text)]
    cache = Cache(story.path, model.name)
    scores = yield from cache.through("Comparing sentences", pairs, model.bert_scores)
    firsts = [first for first, _ in pairs]
    perplexities = yield from cache.through("Weighing sentences", firsts, model.perplexities)
    scores = [score for score in scores if score > 0.5]
    words = [word for text in texts for word in words_of(text)]
    lines = [story.sentences[at].text for at in _evenly(len(story.sentences), _BLEU_SENTENCES)]
    return Style(
        fmean(scores) if scores else None,
        # The geometric mean. One odd sentence, at thousands, would decide the paper's plain one.
        exp(fmean(map(log, perplexities))) if perplexities else None,
        distinct(words, 1),
        fmean([len(person.places) > _PROTAGONIST for person in people] or [0]),
        distinct(words, 2),
        self_bleu(list(filter(None, map(words_of, lines)))),
        by_window(words, 1),
        by_window(words, 2),
    )
