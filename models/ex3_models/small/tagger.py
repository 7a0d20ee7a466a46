"""Named-entity recognition, for English: whether a name is a person's where it stands."""

from collections.abc import Sequence
from pathlib import Path

from ex3_models.small.fetched import Fetched

Use = tuple[str, int, int]
"""Some text, and the range of a name in it."""


class Tagger(Fetched):
    head = "token"

    def __init__(self, models: Path) -> None:
        super().__init__(models, "dslim/distilbert-NER", 260)

    def personhood(self, uses: Sequence[Use]) -> list[float]:
        """The chance of each, by the first token of its likeliest word."""
        import numpy as np

        tokens, chances = self._tokens([text for text, _, _ in uses]), []
        person = [self._labels["b-per"], self._labels["i-per"]]
        for (text, start, end), encoding, logits in zip(
            uses, tokens, self._outputs(tokens), strict=True
        ):
            odds = np.exp(logits - logits.max(1, keepdims=True))
            shares = odds[:, person].sum(1) / odds.sum(1)
            inside = (
                float(shares[at])
                for at, (first, last) in enumerate(encoding.offsets)
                if start <= first < last <= end and (first == start or text[first - 1] == " ")
            )
            chances.append(max(inside, default=0.0))
        return chances
