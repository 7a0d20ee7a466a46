"""Whose name is this? The vertex contraction of the character-networks paper (3.2).

The paper goes by the names alone, which is enough for a short story. A novel has families, so
the way in which the text uses a name counts too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ex3_studio.book.names import Gender, Name, conflict, forms_of, parse, refers_to

_PRONOUNS_THAT_TELL, _PRONOUN_MAJORITY = 4, 0.8
_MEETINGS_THAT_TELL = 2
_HABIT = 25
_SELDOM_BARE = 0.05
_OWN_ENTRY = 5  # Mentions of a bare title, such as "the Queen".


@dataclass
class Usage:
    """What a text shows of its names."""

    names: Counter[str] = field(default_factory=Counter)
    narrated: Counter[str] = field(default_factory=Counter)
    """Outside speech."""
    pronouns: Counter[tuple[str, Gender]] = field(default_factory=Counter)
    """In the rest of a sentence that has no other name."""
    meetings: Counter[frozenset[str]] = field(default_factory=Counter)
    """Sentences in which the narrator uses both of two names."""
    styles: dict[str, str] = field(default_factory=dict)
    """A second name that the text says a person has: 刘备, styled 玄德."""

    def gender(self, names: Iterable[str]) -> Gender | None:
        names = list(names)
        if said := next(filter(None, (parse(name).gender for name in names)), None):
            return said
        male, female = (sum(self.pronouns[name, g] for name in names) for g in ("male", "female"))
        if max(male, female) < max(_PRONOUNS_THAT_TELL, _PRONOUN_MAJORITY * (male + female)):
            return None
        return "male" if male > female else "female"

    def are_two(self, name: str, others: Sequence[str]) -> bool:
        """A narrator seldom gives one person two names in a sentence, unless they share a word."""
        parts = set(parse(name).parts)
        unlike = [other for other in others if not parts & set(parse(other).parts)]
        met = sum(self.meetings[frozenset((name, other))] for other in unlike)
        rarer = min(self.names[name], sum(self.names[other] for other in unlike))
        # Nor does he keep calling one man both Tom and Mr. Gradgrind.
        habit = self.narrated[name] >= _HABIT and any(
            self.narrated[other] >= _HABIT and {parse(name).title, parse(other).title} == {"", "mr"}
            for other in unlike
        )
        return habit or met >= max(_MEETINGS_THAT_TELL, rarer / 100)


class People:
    """Each person is a list of names."""

    def __init__(self, people: Iterable[Sequence[str]] = ()) -> None:
        self.names: list[list[str]] = []
        self._by_form: dict[str, set[int]] = defaultdict(set)
        for names in people:
            self.add(names)

    def add(self, names: Sequence[str], to: int | None = None) -> None:
        if to is None:
            to = len(self.names)
            self.names.append([])
        self.names[to] += names
        for name in map(parse, names):
            for form in (*map(str.lower, name.parts), name.title):
                self._by_form[form].add(to)

    def take_in(self, names: Iterable[str], usage: Usage) -> None:
        """Full names first, since they say what the short ones can stand for."""

        def turn(name: str) -> tuple[int, int, int, str]:
            # Which sister is Miss Bennet can be told only when all their other names are known.
            parsed = parse(name)
            family = surnames[parsed.parts] if parsed.gender == "female" else 0
            return -len(parsed.parts), family, -usage.names[name], name

        names = set(names)
        surnames = Counter(parse(name).parts[-1:] for name in names if parse(name).parts[1:])
        for pair in usage.styles.items():
            if new := [name for name in pair if name in names]:
                owners = (self.bearer(name, usage) for name in pair if name not in names)
                self.add(new, next(owners, None))
                names -= set(new)
        for name in sorted(names, key=turn):
            if _is_a_familys(name, usage):
                continue
            if parse(name).parts:
                self.add([name], self.bearer(name, usage))
            elif len(bearers := self.bearers(name, usage)) == 1:
                self.add([name], bearers[0])
            elif not bearers and usage.names[name] >= _OWN_ENTRY:
                self.add([name])

    def bearer(self, name: str, usage: Usage) -> int | None:
        return next(iter(self.bearers(name, usage)), None)

    def bearers(self, name: str, usage: Usage) -> list[int]:
        """Those whose name it could be, the likeliest first."""
        new, gender = parse(name), usage.gender([name])
        near = sorted({at for form in forms_of(new) for at in self._by_form.get(form, ())})
        family = [at for at in near if new.parts and self._is_of(at, new.parts[-1])]
        ranks = {}
        for at in near:
            known, theirs = self.names[at], usage.gender(self.names[at])
            fits = [old for old in known if _fits(new, parse(old))]
            if not fits or (gender and theirs and gender != theirs):
                continue
            if _clashes(new, known, fits) or self._is_a_relative(new, at, fits, family, usage):
                continue
            if usage.are_two(name, known):
                if new.title == "miss":  # She may be this one all the same, so she is no other.
                    return []
                continue
            direct = any(set(new.parts) & set(parse(old).parts) for old in fits)
            # A nickname of a nickname is no name of hers: Louisa is Eliza, but not Elizabeth.
            if not direct and new.parts and _usual_given_name(known, usage) not in forms_of(new):
                continue
            # A surname by itself is a man's, if there is one.
            hers = not new.title and at in family and theirs == "female"
            same = any(parse(old).parts == new.parts for old in fits)
            ranks[at] = not direct, hers, not same, -sum(usage.names[old] for old in known)
        return sorted(ranks, key=ranks.__getitem__)

    def _is_of(self, person: int, surname: str) -> bool:
        names = map(parse, self.names[person])
        return any(
            name.parts[-1:] == (surname,) and (name.title or name.parts[1:]) for name in names
        )

    def _is_a_relative(
        self, new: Name, person: int, fits: list[str], family: list[int], usage: Usage
    ) -> bool:
        """Whether a name that fits by its surname is more likely to be another's of the family."""
        if person not in family or not (new.title or new.parts[1:]):
            return False
        if new.parts[1:]:
            return len(family) > 1 and all(parse(old).parts == new.parts[-1:] for old in fits)
        known = list(map(parse, self.names[person]))
        if any(old.title == new.title and old.parts == new.parts for old in known):
            return False
        women = sum(usage.gender(self.names[at]) == "female" for at in family)
        if new.title == "miss":  # Miss Bennet is the eldest. A younger sister is Miss Eliza.
            younger = (old for old in known if old.title == "miss" and old.parts != new.parts)
            return women > 1 and any(len(old.parts) == 1 for old in younger)
        daughter = women > 1 or usage.names[f"Miss {new.parts[0]}"] > 0
        married = new.title in ("mrs", "lady")
        return married and daughter and all(old.title != new.title for old in known)


def _fits(new: Name, old: Name) -> bool:
    return bool(old.parts or not new.parts) and refers_to(new, old)


def _usual_given_name(names: Sequence[str], usage: Usage) -> str:
    counts = Counter[str]()
    for name in names:
        counts[(parse(name).parts or ("",))[0].lower()] += usage.names[name]
    surnames = {parts[-1].lower() for name in names if (parts := parse(name).parts)[1:]}
    return max(counts, key=lambda part: (part not in surnames, counts[part]))


def _clashes(new: Name, known: Sequence[str], fits: Sequence[str]) -> bool:
    """Names that the author has joined need not be alike, so only the related ones are asked."""
    within = any(set(new.parts) <= set(parse(old).parts) for old in fits)  # Long John Silver.
    kin = (parse(old) for old in known if old in fits or set(parse(old).parts) & set(new.parts))
    titled = (old for old in map(parse, known) if old.title)
    return any(conflict(new, replace(old, parts=()) if within else old) for old in (*kin, *titled))


def _is_a_familys(name: str, usage: Usage) -> bool:
    """Where nearly every Bennet is Mr., Mrs. or Miss, the bare name is nobody's own."""
    titled = [usage.names[f"{title} {name}"] for title in ("Mr.", "Mrs.", "Miss")]
    return titled.count(0) < 2 and usage.names[name] < _SELDOM_BARE * sum(titled)
