"""Finds names in text that has capitals, by where the capitals fall and what stands before them."""

import calendar
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations

import regex

from ex3_models.small.tagger import Use
from ex3_models.words import sentences
from ex3_studio.book.aliases import Usage
from ex3_studio.book.names import TITLES, given_names
from ex3_studio.book.records import EntityKind
from ex3_studio.extract.voice import narration_of
from ex3_studio.text import FUNCTION_WORDS

_SHORT = r"(?:Mr|Mrs|Ms|Dr|St|Lt|Sgt|Capt|Col|Prof|Rev|[A-HJ-Z])\."
_WORD = rf"(?:{_SHORT}|(?:\p{{Lu}}['’])?\p{{Lu}}\p{{Ll}}[\p{{L}}\p{{M}}]*+(?:-\p{{Lu}}\p{{L}}+)*)"
_PARTICLE = r"(?:van|von|de|der|del|du|la|le|di|bin|al)"
_RUN = regex.compile(
    rf"(?<![\p{{L}}-]){_WORD}(?:[ \xa0](?:{_PARTICLE} ){{0,2}}{_WORD}){{0,4}}(?!\p{{L}}|['’][tn]\b)"
)
# A capital after any of these is explained by the punctuation.
_FRESH_START = regex.compile(r"(?:^|[\"“‘(:—]|--|(?:^|\s)')[\s_*\"“‘'(.…]*$")
_DETERMINER = regex.compile(r"\b(the|an?|your|his|her|my|in|on) $", regex.IGNORECASE)
_SAME_AS = {"an": "a", "his": "your", "her": "your", "my": "your", "on": "in"}
_SAYS = """(?:said|says|ask(?:ed|s)|repl(?:ied|ies)|cried|answer(?:ed|s)|shouted|whispered|muttered
    |exclaimed|added|continued|returned|remarked|murmured|snapped|demanded|thought|nodded)"""
_SPOKE = regex.compile(rf"\b{_SAYS}\ (?:the\ )?$", regex.VERBOSE)
_SPEAKS = regex.compile(rf"\ {_SAYS}\b", regex.VERBOSE)
_PRONOUN = regex.compile(r"\b(?:(he|his|himself)|she|her|herself)\b")
_USES, _AROUND = 4, 60
_NEVER_NAMES = frozenset(
    (*calendar.day_name, *calendar.month_name, "God", "Heaven", "Heavens", "Christmas", "Chapter")
)
_NEVER_FIRST = (FUNCTION_WORDS | {name.lower() for name in calendar.month_name}) - {
    "will", "march", "april", "may", "june", "august",
}  # fmt: skip
MANY_MENTIONS = 150  # About 3,000 words of a novel.
_OPENERS = "A An The He She It They I His Her Their After As At In On When While Then Later But"


@dataclass
class Census(Usage):
    """How some text uses its capitalised words."""

    after: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often a name follows "the", "a", "your", "in", or "anything" in its sentence."""
    speakers: Counter[str] = field(default_factory=Counter)
    """How often a name stands next to a verb such as "said"."""
    uses: dict[str, list[Use]] = field(default_factory=dict)
    """The first few of each name, with the words round it."""
    lower_case: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, texts: Iterable[str]) -> Census:
        whole = cls()
        for part in map(_census, texts):
            whole.names.update(part.names)
            whole.after.update(part.after)
            whole.speakers.update(part.speakers)
            whole.narrated.update(part.narrated)
            whole.pronouns.update(part.pronouns)
            whole.meetings.update(part.meetings)
            for name, uses in part.uses.items():
                whole.uses[name] = (whole.uses.get(name, []) + uses)[:_USES]
            whole.lower_case |= part.lower_case
        return whole

    def is_ordinary(self, word: str) -> bool:
        plain = word.lower().rstrip(".")
        return plain in TITLES or set(plain.split("-")) <= self.lower_case

    def is_plural(self, name: str) -> bool:
        return name.endswith("s") and name[:-1] in self.names

    def bare(self, name: str) -> str:
        """Without a description in front: "Vice-Consul Retief", if "Retief" also goes alone."""
        words = name.split()
        titles = [at for at, word in enumerate(words[:-1]) if word.lower().rstrip(".") in TITLES]
        if titles and words[0].lower().rstrip(".") not in TITLES:
            return " ".join(words[titles[0] :])
        rest = " ".join(words[1:])
        described = self.is_ordinary(words[0]) or self._share(name, "the") > 0.5
        described = described and not titles and words[0] not in given_names()
        alone = self.names[rest] > self._count(rest, "the") and not self.is_ordinary(words[-1])
        return rest if described and alone and self.names[rest] > self.names[name] / 4 else name

    def is_no_thing(self, name: str) -> bool:
        """A thing with a name of several words is "the" something. "Ilse Crane" is not."""
        determined = any(self._count(name, word) for word in ("the", "a", "your", "in"))
        return " " in name and not determined and not self.is_ordinary(name.split()[0])

    def settled_kind(self, name: str, said: EntityKind | None) -> EntityKind | None:
        """A small model calls nearly everything a person. Grammar knows better."""
        words = name.split()
        ordinary, long = name.lower() in self.lower_case, self.names.total() >= MANY_MENTIONS
        if ordinary and said != "character":
            return None
        if (ordinary or long) and len(words) == 1 and not self._count(name, "anything"):
            return None  # "Patience!"
        if said != "character":
            return said
        if self._share(name, "your") > 0.5:
            return None  # Your Excellency.
        articles = self._share(name, "the") + self._share(name, "a")
        plural = self.is_plural(name)
        many = self.names[f"{name}s"] > self.names[name] / 10
        if (plural or many or self._share(name, "a") > 0.2) and articles > 0.4:
            return None if plural else "group"
        if name not in self.speakers and self.names[name] > 2:
            if self._share(name, "in") > 0.3:
                return "place"
            if self._share(name, "the") > 0.6 and not any(map(self.is_ordinary, words)):
                return "thing"  # The Pequod.
        # "The Hatter" is somebody if he keeps turning up. "The Minister" once or twice is a post.
        post = any(map(self.is_ordinary, words)) and articles > 0.4
        post = post or (all(map(self.is_ordinary, words)) and words[-1] not in given_names())
        return None if post and self.names[name] < 5 else said

    def _count(self, name: str, determiner: str) -> int:
        return self.after[determiner, name]

    def _share(self, name: str, determiner: str) -> float:
        return self._count(name, determiner) / (self.names[name] or 1)


def proper_names(text: str) -> Counter[str]:
    """Each name as it is written, with the number of times."""
    return _census(text).names.copy()


@lru_cache(maxsize=8192)
def _census(text: str) -> Census:
    plain = narration_of(text)
    runs, end = [], 0
    for line in sentences(text):
        start = text.index(line, end)
        end = start + len(line)
        runs += [(found[0].split(), line, start, found.start()) for found in _RUN.finditer(line)]
    fresh = [bool(_FRESH_START.search(line, max(0, at - 8), at)) for _, line, _, at in runs]
    # A word that has its capital in the middle of a sentence has it for its own sake.
    vouched = {word for run, first in zip(runs, fresh, strict=True) for word in run[0][first:]}
    census = Census(lower_case=set(regex.findall(r"\b\p{Ll}+\b", text)))
    narrated: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for (words, line, start, at), first in zip(runs, fresh, strict=True):
        if first and words[0] not in vouched and not _opens_a_name(words, census.lower_case):
            at, words = at + len(words[0]) + 1, words[1:]
        while words and (words[0].lower() in _NEVER_FIRST or words[0].islower()):
            at, words = at + len(words[0]) + 1, words[1:]
        if words and is_plausible(name := " ".join(words)):
            _note(census, name, line, at, first)
            if plain[start + at] != " ":
                census.narrated[name] += 1
                narrated[start, start + len(line)][name] = start + at
    for (_, end), places in narrated.items():
        census.meetings.update(map(frozenset, combinations(places, 2)) if len(places) < 9 else ())
        (name, place), *others = places.items()
        if not others and (pronoun := _PRONOUN.search(plain, place, end)):
            census.pronouns[name, "male" if pronoun[1] else "female"] += 1
    return census


def _note(census: Census, name: str, line: str, at: int, first: bool) -> None:
    end = at + len(name)
    census.names[name] += 1
    census.after["anything", name] += not first
    if _SPOKE.search(line, max(0, at - 16), at) or _SPEAKS.match(line, end):
        census.speakers[name] += 1
    if before := _DETERMINER.search(line, max(0, at - 6), at):
        word = before[1].lower()
        census.after[_SAME_AS.get(word, word), name] += 1
    if len(uses := census.uses.setdefault(name, [])) < _USES:
        start = line.rfind(" ", 0, max(at - _AROUND, 0)) + 1
        start = max(start, at - 2 * _AROUND)
        uses.append((line[start : end + _AROUND], at - start, end - start))


def capitals_for(text: str) -> list[str]:
    """The capitalised words that a true account of `text` may use."""
    names = _census(text).names
    parts = {part for name in names for part in name.split() if not part.endswith(".")}
    # A name that only ever starts a sentence is not in the census.
    starters = set(regex.findall(r"\b\p{Lu}\p{Ll}{2,}", text)) - {"Mrs"}
    unknown = {word for word in starters if word.lower() not in FUNCTION_WORDS}
    # With its space, or "A" would let a model go on to "Arin".
    return sorted({*names, *parts, *unknown, *(f"{word} " for word in _OPENERS.split())})


def is_plausible(name: str) -> bool:
    bare_title = name.endswith(".") or name.lower() in ("sir", "madam", "miss", "lord", "mister")
    return len(name) > 1 and not bare_title and name not in _NEVER_NAMES


def _opens_a_name(words: list[str], lower_case: set[str]) -> bool:
    """Whether the first word of a sentence, a capital either way, is part of a name."""
    word = words[0].lower().rstrip(".")
    if word in TITLES:
        return len(words) > 1
    if word in lower_case or word in FUNCTION_WORDS:
        return False
    return words[0] in given_names() or (len(words) == 2 and not word.endswith(("ly", "ing", "ed")))
