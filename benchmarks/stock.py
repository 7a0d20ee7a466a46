"""Makes the default ban list: the phrases that models use far more than human novelists do."""

import argparse
import json
import random
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path
from threading import Event

import regex

from benchmarks.human import works
from ex3_models.engine import Message, Request, Sampling
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.book.book import Book
from ex3_studio.insight.style import grams
from ex3_studio.run import replies
from ex3_studio.text import FUNCTION_WORDS

LIST = Path(__file__).parents[1] / "ex3_studio" / "prompts" / "en" / "stock.txt"
_PEOPLE = "a nurse,a thief,a farmer,a pilot,a widow,a judge,a monk,a soldier,a teacher,a singer"
_DEEDS = (
    "quarrels with a brother,finds a letter,is caught lying,begs for a loan,buries a friend,"
    "flees from a pursuer,confesses to a crime,meets an old love,wins at last,refuses an order"
)
_PLACES = "a train,a kitchen,a desert,a palace,a hospital,a mine,a space station,a market,a forest"
_CLAUSE = regex.compile(r"\p{L}+(?:[ ']\p{L}+)*")
_LEAST_SCENES, _LEAST_SUBJECTS, _LEAST_RATIO, _LONG_WORD = 4, 3, 25, 10
_TOGETHER, _TOKENS = 8, 400


def model_scenes(model: str, count: int) -> list[str]:
    """Each on a subject of its own, so that only habits recur."""
    chance, requests = random.Random(model), []
    for seed in range(count):
        who, does, where = (chance.choice(each.split(",")) for each in (_PEOPLE, _DEEDS, _PLACES))
        asked = (
            f"Write a scene of a novel, with dialogue, in the past tense: in {where}, {who} {does}."
        )
        requests.append(Request((Message("user", asked),), _TOKENS, "", Sampling(0.8, seed=seed)))
    with closing(Host(Home.find())) as host:
        batches = (requests[at : at + _TOGETHER] for at in range(0, count, _TOGETHER))
        return [text for batch in batches for text in replies(host.engine(model), batch, Event())]


def phrases_of(text: str) -> list[tuple[str, ...]]:
    """Of one to four words, with "their" for any possessive, and no capital but the first."""
    found: list[tuple[str, ...]] = []
    for clause in _CLAUSE.findall(text.replace("’", "'")):
        words = regex.sub(r"\b([Hh]is|[Hh]er|[Mm]y|[Yy]our)\b", "their", clause).split()
        words[0] = words[0].lower()
        found += (gram for size in range(1, 5) for gram in grams(words, size))
    return found


def stock_phrases(subjects_written: list[list[str]], human: list[str]) -> list[str]:
    """`subjects_written`: scenes, with those on one premise together."""
    scenes = [scene for together in subjects_written for scene in together]
    spread = Counter(
        p for together in subjects_written for p in set(phrases_of("\n".join(together)))
    )
    ours = Counter(phrase for scene in scenes for phrase in set(phrases_of(scene)))
    ours = Counter(
        {p: n for p, n in ours.items() if n >= _LEAST_SCENES and spread[p] >= _LEAST_SUBJECTS}
    )
    theirs = Counter(phrase for text in human for phrase in phrases_of(text) if phrase in ours)
    scale = sum(len(text.split()) for text in scenes) / sum(len(text.split()) for text in human)
    subjects = (
        set(regex.findall(r"\w+", f"{_PEOPLE} {_DEEDS} {_PLACES} scene novel tense"))
        - FUNCTION_WORDS
    )
    kept: list[str] = []
    for phrase in sorted(ours, key=lambda phrase: (len(phrase), phrase)):
        # A ban on a short word, or on "didn't", would be a ban on modern English.
        telling = [w for w in phrase if w not in FUNCTION_WORDS and "'" not in w]
        habit = ours[phrase] >= _LEAST_RATIO * scale * (theirs[phrase] + 1)
        text = " ".join(phrase)
        usable = telling and text.islower() and subjects.isdisjoint(regex.findall(r"\w+", text))
        # The novels are old, and their people do not say "I need to".
        usable = usable and not regex.search(r"\b(i|you|we|what|don't)\b", text)
        if (
            habit
            and usable
            and (telling[1:] or phrase[2:] or len(text) >= _LONG_WORD * len(phrase) ** 2)
        ):
            kept += [text] * all(f" {shorter} " not in f" {text} " for shorter in kept)
    return sorted(kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that has stories/ and novels/")
    parser.add_argument("samples", type=Path, help="a JSON file in which the scenes are kept")
    parser.add_argument("books", type=Path, nargs="*", help="more of a model's prose")
    options = parser.parse_args()
    if not options.samples.exists():
        scenes = [*model_scenes("smollm2-360m", 96), *model_scenes("smollm2-1.7b", 32)]
        options.samples.write_text(json.dumps(scenes))
    with tempfile.TemporaryDirectory() as scratch:
        stories = [
            s for s in works(options.data, Path(scratch)) if s.state.settings.language == "en"
        ]
    human = [text for story in stories for texts in story.texts for text in texts]
    by_premise: dict[str, list[str]] = defaultdict(list)
    for state in map(Book.read, options.books):
        by_premise[state.settings.premise] += [state.text(s.id) for s in state.outline.scenes]
    samples = [[scene] for scene in json.loads(options.samples.read_text())]
    found = stock_phrases([*samples, *by_premise.values()], human)
    LIST.write_text("".join(f"{phrase}\n" for phrase in found), "utf-8")


if __name__ == "__main__":
    main()
