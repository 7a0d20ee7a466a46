"""Makes the figures in ex3_studio/insight/human from a folder of public-domain fiction."""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from statistics import quantiles

from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.book.book import Book
from ex3_studio.extract.arrival import Arrival
from ex3_studio.insight import human
from ex3_studio.insight.phrases import count_phrases
from ex3_studio.insight.story import Story, company_of
from ex3_studio.insight.style import pace_of, style_of
from ex3_ui.cli.bars import follow

_BY_LENGTH = ("distinct_ratio", "distinct_2", "words")  # These say more of length than of style.
_LEAST_WORDS = 500


def works(data: Path, scratch: Path) -> list[Story]:
    """One edition of each."""
    files = [*sorted((data / "novels").iterdir()), *sorted((data / "stories").iterdir())]
    found = []
    for name, file in {f.stem.removesuffix("_illustrated"): f for f in files[::-1]}.items():
        Arrival.of(file).create(scratch / name)
        found.append(Story(Book.read(scratch / name), scratch / name))
    return found


def phrase_table(stories: list[Story]) -> str:
    """A line for each rate. A phrase must be in two works, or it may be one author's habit."""
    counts, spread, total = Counter[str](), Counter[str](), 0
    for story in stories:
        own, words = count_phrases(text for texts in story.texts for text in texts)
        counts.update(own)
        spread.update(own.keys())
        total += words
    by_rate = defaultdict(list)
    for phrase, count in counts.items():
        if (rate := round(1e6 * count / total)) >= human.LEAST_RATE and spread[phrase] > 1:
            by_rate[rate].append(phrase)
    return "".join("\t".join((str(r), *sorted(by_rate[r]))) + "\n" for r in sorted(by_rate)[::-1])


def ranges(stories: list[Story], host: Host) -> dict[str, list[float]]:
    styles, paces = [], []
    for story in stories:
        model = host.masked[story.state.settings.language]
        for needed in (host.tagger, model):
            follow(needed.fetch())
        people = follow(company_of(story, host.tagger)).people
        styles.append(asdict(follow(style_of(story, people, model))))
        paces += [asdict(pace) for pace in map(pace_of, story.texts) if pace.words > _LEAST_WORDS]
    found = {key: [pick(s[key] for s in styles) for pick in (min, max)] for key in styles[0]}
    found |= {key: quantiles((p[key] for p in paces), n=20)[::18] for key in paces[0]}
    return {k: [round(end, 3) for end in ends] for k, ends in found.items() if k not in _BY_LENGTH}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that has stories/ and novels/")
    folder, host, figures = Path(human.__file__).parent, Host(Home.find()), {}
    with tempfile.TemporaryDirectory() as scratch:
        stories = works(parser.parse_args().data, Path(scratch))
        for language in ("en", "zh"):
            own = [story for story in stories if story.state.settings.language == language]
            (folder / f"phrases-{language}.txt").write_text(phrase_table(own), "utf-8")
            figures[language] = ranges(own, host)
    (folder / "ranges.json").write_text(json.dumps(figures, indent=1) + "\n")


if __name__ == "__main__":
    main()
