"""Compares each claim with the few that last stood on the same matter, so the cost is linear."""

import re
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path

from ex3_models.progress import Progress
from ex3_models.small.entailment import Judge
from ex3_models.words import sentences
from ex3_studio.book.records import Slip
from ex3_studio.book.state import State
from ex3_studio.insight.continuity import lexicon
from ex3_studio.insight.continuity.claims import LACKS, Claim
from ex3_studio.insight.continuity.judging import Pair, verdicts
from ex3_studio.insight.continuity.lines import Company, Line, Story
from ex3_studio.insight.continuity.lives import abilities, deaths, kinship
from ex3_studio.insight.continuity.looks import looks
from ex3_studio.insight.continuity.places import places, ruins
from ex3_studio.insight.continuity.slips import slip
from ex3_studio.text import terms

_FINDERS = (looks, kinship, abilities, deaths, places, ruins)
_CLAUSE = re.compile(r"[;:—]|--|, (?:and|but) ")
_STANDING = 3
"""Claims that are remembered on one matter."""
_ENTAILED, _CONTRADICTED, _AGAINST_A_NOTE = 0.5, 0.25, 0.95
_FINAL = ("dead", "destroyed")
_USES_JUDGED = 12
"""Of the sentences that go against one claim. A thing that is used more often than this after
its ruin is some other thing with the same word for it."""
_CHANGING = {"age", "hair", "beard", "chin", "height", "build", "home"}
"""What a memory does not settle for the present."""
_LOSABLE = {"mother", "father", "wife", "husband", "chin", *lexicon.SKILLS} - lexicon.LASTING
"""What one can have and then lack."""


@dataclass(frozen=True)
class Said:
    claim: Claim
    line: Line
    scene: str | None
    """None for the author's notes."""
    quote: str

    @property
    def words(self) -> str:
        return self.line.resolved(self.claim.at)

    @property
    def pair(self) -> Pair:
        return self.words, self.claim.statement


@lru_cache(maxsize=200_000)
def claims_in(line: Line) -> tuple[Claim, ...]:
    """Not those of a question, nor those after a word of doubt in their own clause."""
    finders = () if re.search(r"\?\W*$", line.text) else _FINDERS
    found = dict.fromkeys(claim for find in finders for claim in find(line))
    return tuple(
        c for c in found if not lexicon.UNREAL.search(_CLAUSE.split(line.text[: c.at])[-1])
    )


@lru_cache(maxsize=2)
def _is_bygone(text: str) -> bool:
    return bool(lexicon.BYGONE.search(text))


def _notes(state: State, company: Company) -> Iterator[tuple[str, Line, str]]:
    """Each sentence of the notes, with its entity's name before it."""
    for entity in state.cast.entities:
        for note in sentences(entity.notes):
            for line in company.lines(f"{entity.name}: {note}", entity)[-1:]:
                yield entity.name, line, note


def _clashes(earlier: Claim, later: Claim) -> bool:
    if earlier.values & later.values:
        return False
    if later.values == LACKS:  # Something can be lost; only a skill or a sibling was never had.
        return later.kind not in _FINAL and later.about not in _LOSABLE
    return True


def _candidates(notes: Sequence[Said], story: Story) -> Iterator[tuple[Said, Said]]:
    noted: dict[tuple[str, str, str], list[Said]] = defaultdict(list)
    for said in notes:
        noted[said.claim.kind, said.claim.subject, said.claim.about].append(said)
    standing: dict[tuple[str, str], dict[str, list[Said]]] = defaultdict(lambda: defaultdict(list))
    for scene, lines in story.items():
        for line in lines:
            claims = claims_in(line)
            subjects = {r.person.key for r in line.references} | {c.subject for c in claims}
            changes = [
                (kind, some) for kind, some, cue in lexicon.EXPLAINS if cue.search(line.text)
            ]
            for (kind, some), subject in product(changes, subjects):
                matters = standing[kind, subject]
                for about in matters.keys() & (some or matters.keys()):
                    del matters[about]
            for claim in claims:
                said = Said(claim, line, scene, line.text)
                known = standing[claim.kind, claim.subject][claim.about]
                always = noted.get((claim.kind, claim.subject, claim.about), [])
                changed = any(
                    k == claim.kind and claim.about in (some or [claim.about])
                    for k, some in changes
                )
                bygone = _is_bygone(line.paragraph if claim.kind in _FINAL else line.text)
                for earlier in () if changed or bygone else (*always, *known):
                    if earlier.line is not line and _clashes(earlier.claim, claim):
                        yield earlier, said
                if bygone and claim.about in _CHANGING:
                    continue
                if claim.statement or claim.kind not in _FINAL:
                    alike = [old for old in known if old.claim.values == claim.values]
                    if len(alike) >= _STANDING:  # The first stays: it is usually the fullest.
                        known.remove(alike[1])
                    known.append(said)
                    del known[: -4 * _STANDING]


def _showing(one: Said, other: Said) -> Pair:
    """A sentence that states nothing itself is judged against the other's statement."""
    return one.pair if one.claim.statement else (one.words, other.claim.statement)


def contradictions(
    state: State, book: Path, company: Company, story: Story, judge: Judge
) -> Generator[Progress, None, list[Slip]]:
    notes = list(_notes(state, company))
    noted = [
        Said(claim, line, None, note)
        for _, line, note in notes
        for claim in claims_in(line)
        # "Killed in the last chapter" holds for no scene before it.
        if claim.statement and claim.kind not in _FINAL
    ]
    pairs = list(_candidates(noted, story))
    stated = [said.pair for pair in pairs for said in pair if said.claim.statement]
    found = yield from verdicts(book, judge, stated, "Checking what is claimed")
    pairs = [
        pair
        for pair in pairs
        if all(found[said.pair].entails >= _ENTAILED for said in pair if said.claim.statement)
    ]
    # A sentence that agrees with what stood first is not wrong for differing from a slip between.
    odd = {later for earlier, later in pairs if later.claim.statement and earlier.claim.statement}
    pairs = [pair for pair in pairs if pair[0] not in odd]
    uses: dict[Said, list[Said]] = defaultdict(list)
    for earlier, later in pairs:
        uses[earlier].append(later)
    pairs = [
        (earlier, later)
        for earlier, laters in uses.items()
        if earlier.claim.kind != "destroyed" or len(laters) <= _USES_JUDGED
        for later in laters[:_USES_JUDGED]
    ]
    shown = [_showing(*way) for p in pairs for way in (p, p[::-1]) if not way[0].claim.statement]
    found |= yield from verdicts(book, judge, shown, "Comparing")
    slips: dict[tuple[object, ...], Slip] = {}
    for earlier, later in pairs:
        ways = [way for way in ((earlier, later), (later, earlier)) if not way[0].claim.statement]
        if all(found[_showing(*way)].contradicts >= _CONTRADICTED for way in ways):
            # One finding for each matter in a scene: the author mends the rest along with it.
            claim = later.claim
            where = earlier.scene if claim.kind in _FINAL else later.scene
            key = claim.kind, claim.subject, claim.about, where
            slips.setdefault(key, _slip(earlier, later))
    against = yield from _against_notes(book, judge, notes, story)
    return list({each.quote: each for each in (*against, *reversed(slips.values()))}.values())


def _slip(earlier: Said, later: Said) -> Slip:
    was, now = (
        said.claim.statement[:1].upper() + said.claim.statement[1:] for said in (earlier, later)
    )
    source = "Earlier" if earlier.scene else "Your notes"
    message = " ".join(f"{lead}: {said}" for lead, said in ((source, was), ("Here", now)) if said)
    assert later.scene
    return slip(
        later.claim.kind, message, later.scene, later.quote, earlier.scene, earlier.quote
    ).but(holds=was)


def _against_notes(
    book: Path,
    judge: Judge,
    notes: Sequence[tuple[str, Line, str]],
    story: Story,
) -> Generator[Progress, None, list[Slip]]:
    """A note can say anything. It is compared with sentences that use its words of its owner."""
    about: dict[str, list[tuple[set[str], Line, str]]] = defaultdict(list)
    for name, line, note in notes:
        about[name].append((terms(note) - terms(name), line, note))
    asked = [
        (scene, line, noted, note)
        for scene, lines in story.items()
        for line in lines
        for name in {r.person.key for r in line.references} & about.keys()
        for own, noted, note in about[name]
        if len(own & terms(line.text)) >= max(len(own) / 3, 1)
        and not any(cue.search(line.text) for cue in (lexicon.UNREAL, lexicon.BYGONE))
    ]
    pairs = [(line.resolved(), noted.resolved()) for _, line, noted, _ in asked]
    found = yield from verdicts(book, judge, pairs, "Comparing with your notes")
    return [
        slip("notes", f"Your notes say otherwise. {noted.text}", scene, line.text, None, note)
        for (scene, line, noted, note), pair in zip(asked, pairs, strict=True)
        if found[pair].contradicts >= _AGAINST_A_NOTE
    ]
