"""What a masked language model says of sentences: how likely each is, and how alike two are."""

from collections.abc import Sequence
from pathlib import Path

from ex3_models.small.fetched import Fetched, batches

_MODELS = {
    "en": ("distilbert/distilbert-base-uncased", 270),
    "zh": ("google-bert/bert-base-chinese", 410),
}
_STRIDE = 7  # One token in seven is hidden at a time, as in BERT's training.


class MaskedModel(Fetched):
    head = "masked"
    most_tokens = 96

    def __init__(self, models: Path, language: str) -> None:
        super().__init__(models, *_MODELS[language])

    def perplexities(self, texts: Sequence[str]) -> list[float]:
        """Each token is predicted once, from the others that are not hidden with it."""
        import numpy as np

        hidden = self._start()[0].token_to_id("[MASK]")
        whole = [encoding.ids for encoding in self._tokens(texts)]
        passes = [
            (text, places)
            for text, ids in enumerate(whole)
            for first in range(1, _STRIDE + 1)
            if (places := range(first, len(ids) - 1, _STRIDE))
        ]
        rows = [
            [hidden if at in places else token for at, token in enumerate(whole[text])]
            for text, places in passes
        ]
        losses: list[list[float]] = [[] for _ in texts]
        for batch in batches(rows):
            width = max(len(rows[at]) for at in batch)
            asked = [
                (row * width + place, passes[at][0], place)
                for row, at in enumerate(batch)
                for place in passes[at][1]
            ]
            flat = np.array([place for place, _, _ in asked])
            scores = self._run([rows[at] for at in batch], places=flat)[1]
            for (_, text, place), row in zip(asked, scores, strict=True):
                losses[text].append(-float(row[whole[text][place]]))
        return [float(np.exp(np.mean(each))) if each else 1.0 for each in losses]

    def bert_scores(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """BERTScore's F1 (Zhang et al., 2020), without IDF weights or rescaling."""
        import numpy as np

        tokens = self._tokens([text for pair in pairs for text in pair])
        outputs = self._outputs(tokens, places=np.zeros(1, np.int64))
        states = [rows[: len(each.ids)] for rows, each in zip(outputs, tokens, strict=True)]
        units = [rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in states]
        scores = []
        for one, other in zip(units[::2], units[1::2], strict=True):
            if min(len(one), len(other)) < 3:  # Nothing between the two marks.
                scores.append(0.0)
                continue
            alike = one @ other.T
            precision, recall = alike.max(1)[1:-1].mean(), alike.max(0)[1:-1].mean()
            scores.append(float(2 * precision * recall / (precision + recall)))
        return scores
