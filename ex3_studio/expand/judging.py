"""Checks on what the model offers, made before the author sees it."""

from collections.abc import Sequence

from ex3_models.words import count_words, sentences, whole_sentences
from ex3_studio.insight.style import distinct
from ex3_studio.insight.vocabulary import words_of
from ex3_studio.run import Run
from ex3_studio.text import likeness, terms

TOO_ALIKE = 1.0
_ALIKE_BY_WORDS, _ALIKE_BY_MEANING = 0.55, 0.8
_LEAST_NEW_TERMS, _PLANS_BACK = 4, 12


def nearness(run: Run, texts: Sequence[str], others: Sequence[str]) -> list[list[float]]:
    """Of each text to each other, where `TOO_ALIKE` is the same thing said twice."""
    found = [[likeness(text, other) / _ALIKE_BY_WORDS for other in others] for text in texts]
    if run.encoder and others:
        vectors = run.encoder.encode(
            [run.book.state.cast.nameless(text) for text in (*texts, *others)]
        )
        meanings = vectors[: len(texts)] @ vectors[len(texts) :].T / _ALIKE_BY_MEANING
        found = [
            list(map(max, row, meant.tolist(), strict=True))
            for row, meant in zip(found, meanings, strict=True)
        ]
    return found


def fault_of_a_plan(run: Run, text: str, unlike: Sequence[str]) -> tuple[float, str]:
    """How bad it is, and what to tell the author if no attempt is better."""
    alike = max(nearness(run, [text], unlike)[0], default=0.0)
    if alike >= TOO_ALIKE:
        return alike, "This is much like an earlier one."
    known = terms(" ".join(("someone", run.book.state.settings.premise, *unlike)))
    if len(terms(run.book.state.cast.nameless(text)) - known) < _LEAST_NEW_TERMS:
        return TOO_ALIKE, "This is vague: little in it is new."
    return alike, ""


def best_sentence(run: Run, takes: Sequence[str], aim: str, unlike: Sequence[str]) -> str:
    """Of a plan: the one that keeps nearest its aim, and furthest from the plans before."""
    if len(takes := list(filter(None, takes))) < 2:
        return "".join(takes)
    said = [line for plan in unlike[-_PLANS_BACK:] for line in sentences(plan)]
    scored = zip(nearness(run, takes, [aim, *said]), takes, strict=True)
    return max(scored, key=lambda each: each[0][0] - max(each[0][1:], default=0.0))[1]


def best_take(run: Run, takes: Sequence[str], beat: str, earlier: Sequence[str]) -> str:
    """The one that is nearest its beat, says least of what was said, and has the beat's people."""
    cast = run.book.state.cast
    wanted = set(cast.people_in(beat))

    def merit(take: str, near: list[float]) -> float:
        present = len(wanted.intersection(cast.people_in(take))) / (len(wanted) or 1)
        whole = count_words(whole_sentences(take)) / (count_words(take) or 1)
        repeats = max(near[1:], default=0.0)
        return near[0] - repeats / 2 + (present + whole) / 4 + distinct(words_of(take), 2)

    scored = zip(takes, nearness(run, takes, [beat, *earlier]), strict=True)
    return max(scored, key=lambda each: merit(*each))[0]
