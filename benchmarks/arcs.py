"""Three ways of finding arcs: on the episodes of 西游记, and on books spliced from novels."""

import argparse
import json
import random
import tempfile
from collections.abc import Collection
from itertools import accumulate, product
from pathlib import Path

from benchmarks.human import works
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.insight.arcs import attention
from ex3_studio.insight.arcs.boundaries import below_the_mean, counts_of, where_threads_break
from ex3_studio.insight.arcs.spans import written_texts
from ex3_studio.insight.story import Story, company_of
from ex3_ui.cli.bars import follow

SPLICES, NOVELS_EACH = 8, 5


def f1(found: Collection[int], gold: Collection[int]) -> float:
    return 2 * len({*found} & {*gold}) / (len(found) + len(gold))


def episodes(data: Path, story: Story) -> list[int]:
    """The labels do not count the appendix that follows chapter 8."""
    ends = json.loads((data / "gold" / "episodes.json").read_bytes())["xiyouji_gbk.txt"]
    appendix = next(at for at, chapter in enumerate(story.chapters) if "附录" in chapter.title)
    return [end + (end > appendix) for end in ends[:-1]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that has gold/ and novels/")
    parser.add_argument("--seed", type=int, default=7, help="for the splices")
    options, host = parser.parse_args(), Host(Home.find())
    for model in (host.tagger, *host.encoders.values()):
        follow(model.fetch())
    with tempfile.TemporaryDirectory() as scratch:
        stories = {story.path.name: story for story in works(options.data, Path(scratch))}
        names = {k: follow(company_of(story, host.tagger)).names for k, story in stories.items()}

    def three_ways(chapters: list[list[str]], of: list[str], language: str) -> list[list[int]]:
        known = [name for key in of for name in names[key]]
        graphs = attention.chapter_graphs(chapters, known, host.encoders[language])
        steps, counts = attention.steps_between(graphs), counts_of(chapters)
        if language == "zh":
            grid = product((1, 2, 3, 5, 10), (0.6, 0.8, 1, 1.2, 1.5), (1, 2, 3))
            best = max((f1(attention.operator(steps, *each), gold), each) for each in grid)
            print(f"The paper's operator at its best: F1 {best[0]:.3f}, with {best[1]}")
        return [where_threads_break(counts), below_the_mean(counts), attention.operator(steps)]

    gold = episodes(options.data, journey := stories["xiyouji_gbk"])
    scores = [f1(cuts, gold) for cuts in three_ways(written_texts(journey), ["xiyouji_gbk"], "zh")]
    novels = [k for k, s in stories.items() if s.state.settings.language == "en" and s.texts[11:]]
    chance, seams, inner, hits, extras = random.Random(options.seed), 0, 0, [0] * 3, [0] * 3
    for _ in range(SPLICES):
        chosen, runs = chance.sample(novels, NOVELS_EACH), []
        for texts in (written_texts(stories[key]) for key in chosen):
            start = chance.randrange(len(texts) - (length := chance.randint(4, 12)) + 1)
            runs.append(texts[start : start + length])
        *joins, total = accumulate(map(len, runs))
        seams, inner = seams + len(joins), inner + total - 1 - len(joins)
        for at, cuts in enumerate(three_ways([c for run in runs for c in run], chosen, "en")):
            hits[at] += len({*cuts} & {*joins})
            extras[at] += len({*cuts} - {*joins})
    print(f"| method | F1 | of {seams} seams | other cuts, of {inner} |\n|---|---|---|---|")
    for row in zip(("threads", "tf-idf", "attention"), scores, hits, extras, strict=True):
        print("| {} | {:.3f} | {} | {} |".format(*row))


if __name__ == "__main__":
    main()
