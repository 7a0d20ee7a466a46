"""The judge of pairs of sentences. Each verdict is kept, so no pair is judged twice."""

import struct
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ex3_models.engine import Request
from ex3_models.progress import Progress
from ex3_models.small.entailment import Judge, Verdict
from ex3_studio.book.cache import Cache
from ex3_studio.book.records import digest
from ex3_studio.run import Run

Pair = tuple[str, str]
_AT_ONCE = 16


@dataclass(frozen=True)
class WritersJudgement:
    """The writing model's odds of Yes against No. For a language that no entailment model has."""

    run: Run

    @property
    def name(self) -> str:
        return self.run.engine.name

    def judge(self, pairs: Sequence[Pair]) -> list[Verdict]:
        prompts = self.run.prompts()
        answers = tuple(prompts.phrase("answer", said) for said in (True, False))
        opening = prompts.phrase("answer_opening")
        asked = (
            prompts.about(prompts.passage(text), prompts.text("judging", claim=claim, holds=holds))
            for text, claim in pairs
            for holds in (True, False)
        )
        odds = self.run.weigh([Request(p.messages, 0, opening, choices=answers) for p in asked])
        return [Verdict(a[0], b[0]) for a, b in zip(odds[::2], odds[1::2], strict=True)]


def verdicts(
    book: Path, judge: Judge, pairs: Sequence[Pair], label: str
) -> Generator[Progress, None, dict[Pair, Verdict]]:
    cache = Cache(book, f"verdicts-{digest(judge.name)}")
    keys = {pair: digest(*pair) for pair in pairs}
    known = cache.known(list(keys.values()))
    # Pairs of one length go together, so that little of a batch is padding.
    new = sorted((pair for pair in keys if keys[pair] not in known), key=lambda p: len(p[0]))
    for at in range(0, len(new), _AT_ONCE):
        yield Progress(label, at, len(new))
        some = new[at : at + _AT_ONCE]
        packed = [struct.pack("<ff", *verdict) for verdict in judge.judge(some)]
        known |= cache.put({keys[pair]: each for pair, each in zip(some, packed, strict=True)})
    return {pair: Verdict(*struct.unpack("<ff", known[key])) for pair, key in keys.items()}
