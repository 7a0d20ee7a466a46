"""What the model may not write. It backs up over any of it, and goes another way."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import islice

from ex3_studio.book.names import parse
from ex3_studio.book.records import Language, Node, Tense
from ex3_studio.book.state import State
from ex3_studio.insight import human
from ex3_studio.insight.phrases import overused
from ex3_studio.insight.style import grams
from ex3_studio.insight.vocabulary import words_of
from ex3_studio.text import FUNCTION_WORDS, terms

_POSSESSIVES = "his", "her", "their", "my", "your"
_PUTTING_OFF = "must", "will", "has to", "have to", "needs to", "need to", "tries", "try", "faces"
_IDLE = "does not", "doesn't", "is unable", "is hesitant", "hesitates", "about to"
_BALKING = "refuses", "insists", "declines", "is adamant"
_TRYING = "tries", "try", "must"
_ENDINGS = "", "e", "s", "es", "ed", "ing", "ly"
_HABITS, _SCENES_BACK = 40, 12
# "Ann's eyes…", "Ann's voice…": once begun, a small model starts every paragraph so.
_PARTS = "eyes", "gaze", "face", "voice", "expression", "heart", "mind", "thoughts", "words"
# "…, her eyes wide, as if…": the model then ends the sentence instead.
_TRAILING = ", his", ", her", ", their", ", its", ", my", ", as if", ", a", ", an", ", like"
_ENTRANCES = """strides steps enters bursts rushes runs races hurries storms moves makes turns looks
    gazes stares watches waits kneels crouches creeps slips climbs pushes opens holds grips grasps
    clutches paces wanders arrives approaches leads follows lies wakes""".split()  # noqa: SIM905
_ASIDES = "in this scene", "this scene"
_FIRST_PERSON = "I", "my", "me", "myself"
_VERBS: dict[Tense, str] = {
    "past": "was,were,said,asked,looked,walked,took,felt,knew,went,came,stood,saw,nodded",
    "present": "is,are,has,says,asks,replies,knows,feels,thinks,sees,takes,goes,comes,stands,"
    "sits,walks,nods,finds,hears,wants,begins,tries,pulls,leans,doesn't,isn't",
}


def with_each_possessive(phrases: Iterable[str]) -> list[str]:
    return [
        " ".join(word if each == "their" else each for each in phrase.split())
        for phrase in phrases
        for word in (_POSSESSIVES if "their" in phrase.split() else ("",))
    ]


@cache
def _listed(language: Language, name: str) -> list[str]:
    """The lists are in English only."""
    if language != "en":
        return []
    file = files("ex3_studio.prompts") / language / f"{name}.txt"
    return with_each_possessive(file.read_text("utf-8").splitlines())


def stock_phrases(language: Language) -> list[str]:
    return _listed(language, "stock")


def _authors(state: State) -> list[str]:
    return with_each_possessive(filter(str.strip, re.split("[,，、\n]", state.settings.banned)))


def _unless_in(told: str, phrases: Iterable[str]) -> list[str]:
    """What the model is asked to write about cannot be banned."""
    return [phrase for phrase in phrases if phrase[0] == "," or phrase.lower() not in told.lower()]


def for_a_plan(state: State, note: str, before: str) -> tuple[str, ...]:
    """`before`: the plan so far. Once somebody wants something, something has to happen."""
    vague = [*_listed(state.settings.language, "vague"), *["wants"] * ("wants" in before)]
    return (*_unless_in(f"{state.settings.premise}\n{note}", vague), *_authors(state))


def for_a_beat(state: State, number: int, earlier: Sequence[str]) -> tuple[str, ...]:
    """Each beat of a scene's plan is a deed, and leaves the next one to the next sentence."""
    if state.settings.language != "en":
        return ()
    # After "Ann and Bob," come phrase upon phrase, and no verb.
    pairs = (
        f"and {state.cast.familiar(person)},"
        for person in state.cast.people_in(" ".join(earlier[-2:]))
    )
    balked = any(word in plan for plan in earlier[-2:] for word in _BALKING)
    aim, obstacle, upshot = ("but",), (", so", *_BALKING * balked), ("but", *_BALKING, *_TRYING)
    return (*_IDLE, *pairs, *(aim, obstacle, upshot)[number])


def for_an_outcome(state: State) -> tuple[str, ...]:
    """The words by which an ending is put off."""
    return _PUTTING_OFF if state.settings.language == "en" else ()


def worn(state: State, plans: Sequence[str], spared: str) -> tuple[str, ...]:
    """Every form of the words that two of the plans share, but for names and those of `spared`.

    Left with them, a small model plans the same scene over and over.
    """
    if state.settings.language != "en":
        return ()
    names = (name for entity in state.cast.characters for name in entity.names)
    free = terms(" ".join(("wants in the end", spared, *names)))
    uses = Counter(stem for plan in plans for stem in sorted(terms(plan) - free))
    return tuple(stem + end for stem, count in uses.items() if count > 1 for end in _ENDINGS)


def _given_names(state: State, scene: Node) -> list[str]:
    people = state.cast.people_in(f"{scene.summary} {state.settings.premise}")
    return [part for person in people for part in parse(person.name).short_forms]


def _echoes(texts: Iterable[str], names: Iterable[str]) -> list[str]:
    """Pairs of telling words that have come twice, such as "last whir"."""
    common = FUNCTION_WORDS.union(*map(words_of, names))
    pairs = (pair for text in texts for pair in grams(words_of(text), 2) if common.isdisjoint(pair))
    return [" ".join(pair) for pair, count in Counter(pairs).most_common(_HABITS) if count > 1]


def for_prose(state: State, scene: Node, told: str = "", begun: str = "") -> tuple[str, ...]:
    """Stock phrases, the model's habits in this book and what it has `begun`, and the author's."""
    settings, earlier = state.settings, state.outline.scenes_before(scene)[-_SCENES_BACK:]
    drafted = [*(state.text(other.id) for other in earlier if other.draft), begun]
    names = [name for entity in state.cast.entities for name in entity.names]
    habits = overused(drafted, human.rates(settings.language), names)
    tics = (f"{name}'s {part}" for name in _given_names(state, scene) for part in _PARTS)
    phrases = (
        *tics,
        *_echoes(drafted[-3:], names),
        *stock_phrases(settings.language),
        *(h.phrase for h in islice(habits, _HABITS)),
    )
    return (*_unless_in(f"{settings.premise}\n{scene.summary}\n{told}", phrases), *_authors(state))


def strangers(state: State, scene: Node, told: str) -> tuple[str, ...]:
    """The names of those whom a later scene's plan brings in, and nothing so far has."""
    cast, scenes = state.cast, state.outline.scenes
    at = len(state.outline.scenes_before(scene))
    awaited = cast.people_in(
        "\n".join(other.summary for other in scenes[at + 1 : at + 1 + _SCENES_BACK])
    )
    met = cast.people_in("\n".join((told, scene.summary)))
    unmet = [person for person in awaited if person not in met]
    for other in reversed(scenes[:at]):
        if not unmet:
            break
        present = cast.people_in(state.text(other.id))
        unmet = [person for person in unmet if person not in present]
    taken = {
        part
        for person in cast.characters
        if person not in unmet
        for part in parse(person.name).parts
    }
    return tuple(
        parse(p.name).parts[0] for p in unmet if not taken.issuperset(parse(p.name).parts[:1])
    )


def for_narration(state: State, scene: Node) -> tuple[str, ...]:
    """The words by which a narrator slips in person or tense, trails on, or leaves the story."""
    settings = state.settings
    if settings.language != "en":
        return ()
    past = (scene.tense or settings.tense) == "past"
    first = (scene.point_of_view or settings.point_of_view) == "first"
    verbs = _VERBS["present" if past else "past"].split(",")
    entrances = _entrances(state, scene) if past else ()
    return (*verbs, *_TRAILING, *_ASIDES, *(() if first else _FIRST_PERSON), *entrances)


def _entrances(state: State, scene: Node) -> tuple[str, ...]:
    """A plan is in the present tense, and a scene that starts "Ann strides" stays in it."""
    people = state.cast.people_in(scene.summary)
    names = dict.fromkeys(part for person in people for part in person.name.split())
    planned = re.findall(r"\b[A-Z]\w+ ([a-z]+[^\Wsau]s)\b", scene.summary)
    return tuple(f"{name} {verb}" for name in names for verb in (*_ENTRANCES, *planned))
