"""The measures of docs/quality.md. None needs a judge."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path

from benchmarks.commands import HERE
from ex3_models.host import Host
from ex3_models.words import count_words, sentences, whole_sentences
from ex3_studio.book.records import Node
from ex3_studio.book.state import State
from ex3_studio.expand.bans import stock_phrases, with_each_possessive
from ex3_studio.extract.proper_names import Census
from ex3_studio.extract.voice import voice_of
from ex3_studio.insight.continuity.checking import slips_in
from ex3_studio.insight.phrases import pattern_of
from ex3_studio.insight.roster import kinds_by_tagger, roster
from ex3_studio.insight.style import grams, pace_of
from ex3_studio.insight.vocabulary import words_of
from ex3_ui.cli.bars import follow

NEAR_DUPLICATE = 0.9
_NOT_STORY = re.compile(
    r"^\W*(#|\*\*|(title|scene|chapter|note|word count)\b.{0,12}:|(scene|chapter) \w+\W*$"
    r"|the end\W*$"
    r"|(sure|certainly|here is|here's)\b.*\b(scene|story)\b)|\b(this|the) scene (ends|shows|sets)\b"
    r"|\bin this scene\b|[.!?] the end\.$",
    re.IGNORECASE | re.MULTILINE,
)
_JOIN_SENTENCES = 3


def length_score(asked: int, written: int) -> float:
    """LongBench-Write's."""
    miss = (written / asked - 1) / 3 if written > asked else (asked / max(written, 1) - 1) / 2
    return 100 * max(1 - miss, 0)


def is_malformed(text: str) -> bool:
    return bool(_NOT_STORY.search(text)) or whole_sentences(text.strip()) != text.strip()


def repeated_grams(earlier: Sequence[str], texts: Sequence[str]) -> tuple[int, int]:
    """Of the texts' runs of eight words: those that have come before, and all."""
    seen = {gram for text in earlier for gram in grams(words_of(text), 8)}
    own = [gram for text in texts for gram in grams(words_of(text), 8)]
    return len(own) - len(set(own) - seen), len(own)


def uses_of(phrases: Sequence[str], text: str) -> int:
    """Phrases that overlap count once."""
    spans = sorted(
        found.span() for phrase in phrases for found in pattern_of(phrase).finditer(text)
    )
    return sum(start >= end for (_, end), (start, _) in pairwise([(0, 0), *spans]))


@dataclass
class Tally:
    counts: Counter[str]
    joins: list[float]
    dialogue: list[float]

    def __add__(self, other: Tally) -> Tally:
        counts = self.counts.copy()
        counts.update(other.counts)
        return Tally(counts, self.joins + other.joins, self.dialogue + other.dialogue)


def grade(state: State, path: Path, host: Host, scenes: Sequence[Node] = ()) -> Tally:
    """Of some scenes, in the light of the whole book; by default, of all."""
    outline, encode = state.outline, host.encoders["en"].encode
    every = [scene for scene in outline.scenes if state.is_written(scene)]
    scenes = scenes or every
    texts, keys = [state.text(scene.id) for scene in scenes], {scene.id for scene in scenes}
    whole, premise = "\n\n".join(texts), state.settings.premise
    cliches = with_each_possessive((HERE / "cliches.txt").read_text().splitlines())
    slips = [s for s in follow(slips_in(state, path, host.entailment)) if s.scene in keys]
    voice = state.settings.point_of_view, state.settings.tense
    repeated, runs = repeated_grams(
        [state.text(s.id) for s in outline.scenes_before(scenes[0])], texts
    )
    counts = Counter(
        scenes=len(scenes),
        words=count_words(whole),
        malformed=sum(map(is_malformed, texts)),
        repeated=repeated,
        runs=runs,
        listed=uses_of(stock_phrases("en"), whole),
        cliches=uses_of(cliches, whole),
        voice=sum(s.kind in ("tense", "viewpoint") for s in slips),
        findings=len(slips),
    )
    counts["voice"] += sum(voice_of(text) != voice for text in texts)
    if premise:
        # The same for every writer: from the premise and the plans, not from its own notes.
        census = Census.of([premise, *(scene.summary for scene in every)])
        bare = state.with_values({("entities", key): None for key in state.entities})
        cast = roster(bare, census, follow(kinds_by_tagger(census, host.tagger, path)))
        named, present = cast.people_in(premise), cast.people_in(whole)
        counts.update(named=len(named), present=len({*named} & {*present}))
        counts["length"] = round(sum(length_score(s.words or 1, state.words(s)) for s in scenes))
    if premise and all(scene.summary for scene in every):
        for row, seen in (("own", str), ("own, nameless", cast.nameless)):
            plans = encode([seen(scene.summary) for scene in every])
            for scene, text in zip(scenes, texts, strict=True):
                meaning = encode(seen(text).split("\n\n")).mean(0)
                counts[row] += every[int((plans @ meaning).argmax())] == scene
        for scene, text in zip(scenes, texts, strict=True):
            counts["peopled"] += {*cast.people_in(scene.summary)} <= {*cast.people_in(text)}
        for parent in {outline.root.id, *(scene.parent or "" for scene in scenes)}:
            vectors = encode([child.summary for child in outline.children(outline[parent])])
            counts["twins"] += sum(
                bool(a @ b >= NEAR_DUPLICATE) for a, b in combinations(vectors, 2)
            )
    joins = []
    for before, after in pairwise(texts):
        sides = sentences(before)[-_JOIN_SENTENCES:], sentences(after)[:_JOIN_SENTENCES]
        one, other = encode([" ".join(side) for side in sides])
        joins.append(float(one @ other))
    return Tally(counts, joins, [pace_of(texts).dialogue_share])
