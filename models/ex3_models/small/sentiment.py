"""How positive a sentence is, as a logit: above 0 for positive, below it for negative."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ex3_models.small.encoder import SentenceEncoder
from ex3_models.small.fetched import Fetched

if TYPE_CHECKING:
    from ex3_models.small.encoder import Vectors

# Each pair differs in feeling and in little else.
_OPPOSITES = (
    ("She was delighted, and laughed.", "She was furious, and cursed."),
    ("They embraced like old friends.", "They fought like old enemies."),
    ("He thanked him warmly.", "He insulted him bitterly."),
    ("The people lived in peace and plenty.", "The people died of war and hunger."),
    ("It was a great victory.", "It was a terrible defeat."),
    ("I trust you, and I love you.", "I fear you, and I hate you."),
    ("The garden was bright and beautiful.", "The cellar was dark and foul."),
    ("At last the child was safe.", "In the end the child was killed."),
    ("众人大喜，设宴庆贺。", "众人大惊，痛哭不已。"),
    ("他笑着握住朋友的手。", "他怒骂着拔刀砍去。"),
    ("此人忠义仁厚，深得人心。", "此人奸诈残暴，人人痛恨。"),
    ("她心里又温暖又安宁。", "她心里又害怕又绝望。"),
)
_LOGIT_AT_THE_POLES = 4


class SentimentModel(Fetched):
    """For English."""

    head = "sequence"

    def __init__(self, models: Path) -> None:
        super().__init__(models, "distilbert/distilbert-base-uncased-finetuned-sst-2-english", 270)

    def logits(self, texts: Sequence[str]) -> list[float]:
        good, bad = self._labels["positive"], self._labels["negative"]
        return [float(row[good] - row[bad]) for row in self._outputs(self._tokens(texts))]


class SentimentAxis(SentenceEncoder):
    """For Chinese: where a text's embedding lies between those of opposite sentences."""

    beside_writer = False

    @cached_property
    def _poles(self) -> list[Vectors]:
        return [self.encode(side).mean(0) for side in zip(*_OPPOSITES, strict=True)]

    def logits(self, texts: Sequence[str]) -> list[float]:
        if not texts:
            return []
        good, bad = self._poles
        axis = 2 * _LOGIT_AT_THE_POLES * (good - bad) / ((good - bad) @ (good - bad))
        return list(map(float, (self.encode(texts) - (good + bad) / 2) @ axis))
