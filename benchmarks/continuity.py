"""`ex3 check` on contradictions planted in real stories and chapters, and on the same untouched."""

import argparse
import json
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.commands import HERE
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_models.small.entailment import REPOSITORY, EntailmentModel, Judge
from ex3_studio.book.book import Book
from ex3_studio.book.records import TEXTS, Node, Slip
from ex3_studio.book.state import State
from ex3_studio.expand.start import NewBook
from ex3_studio.extract.arrival import Arrival
from ex3_studio.insight.continuity.checking import slips_in
from ex3_studio.insight.continuity.judging import WritersJudgement
from ex3_studio.run import Run
from ex3_ui.cli.bars import follow

CHAPTERS_OF_A_NOVEL = 6
PLANTS = HERE / "contradictions"
Plant = dict[str, Any]


def opening_of(file: Path, scratch: Path) -> State:
    Arrival.of(file).create(scratch / file.name)
    state = Book.read(scratch / file.name)
    later = state.outline.chapters[CHAPTERS_OF_A_NOVEL:] if file.parent.name == "novels" else []
    return state.with_values({(Node.table, c.id): c.but(deleted=True) for c in later})


def planted(state: State, plants: list[Plant]) -> State:
    for side in (plant[key] for plant in plants for key in ("earlier", "later")):
        if side and "insert" in side:
            (scene,) = (s.id for s in state.outline.scenes if side["after"] in state.text(s.id))
            text = state.text(scene).replace(side["after"], f"{side['after']} {side['insert']}")
            state = state.with_values({(TEXTS, scene): text})
    return state


def is_about(found: Slip, plant: Plant) -> bool:
    """The finding must quote the planted sentence, as the one that is wrong."""
    return found.quote in plant["later"]["insert"] or plant["later"]["insert"] in found.quote


def measure(half: str, data: Path, judge: Judge, scratch: Path, cache: Path, show: bool) -> None:
    plants = json.loads((PLANTS / f"{half}.json").read_bytes())["plants"]
    wanted, caught, counts, start = Counter[str](), Counter[str](), Counter[str](), time.monotonic()
    for file in dict.fromkeys(plant["file"] for plant in plants):
        own = [plant for plant in plants if plant["file"] == file]
        errors = [plant for plant in own if plant["kind"] != "decoy"]
        state = opening_of(data / file, scratch)
        untouched = follow(slips_in(state, cache, judge))
        found = follow(slips_in(planted(state, own), cache, judge))
        wrong = [each for each in found if not any(is_about(each, plant) for plant in errors)]
        missed = [plant for plant in errors if not any(is_about(each, plant) for each in found)]
        wanted.update(plant["kind"] for plant in errors)
        caught.update(plant["kind"] for plant in errors if plant not in missed)
        counts.update(found=len(found), wrong=len(wrong), untouched=len(untouched))
        counts.update(words=state.words(state.outline.root))
        for each in wrong if show else ():
            print(f"wrong: {each.message}\n  {each.earlier_quote}\n  {each.quote}")
        for plant in missed if show else ():
            print(f"missed: {plant['later']['insert']}")
    print(", ".join(f"{kind} {caught[kind]}/{wanted[kind]}" for kind in wanted))
    print(
        f"recall {caught.total() / wanted.total():.2f} ({caught.total()} of {wanted.total()}), "
        f"precision {1 - counts['wrong'] / max(counts['found'], 1):.2f} ({counts['wrong']} wrong); "
        f"{counts['untouched']} findings in {counts['words']:,} untouched words, "
        f"{1e4 * counts['untouched'] / counts['words']:.2f} in 10,000; "
        f"{time.monotonic() - start:.0f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that has stories/ and novels/")
    parser.add_argument(
        "--half", choices=[file.stem for file in PLANTS.iterdir()], default="held_out"
    )
    parser.add_argument("--entailment", default=REPOSITORY, help="another such model")
    parser.add_argument("--writer", help="judge by this model's yes and no instead")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep verdicts")
    parser.add_argument("--show", action="store_true", help="print the mistakes")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, closing(Host(Home.find())) as host:
        scratch = Path(folder)
        NewBook().create(scratch / "blank")
        with Book.open(scratch / "blank") as blank:
            judge: Judge
            if options.writer:
                judge = WritersJudgement(Run(blank, host.engine(options.writer), 0))
            else:
                judge = model = EntailmentModel(Home.find().models, options.entailment)
                follow(model.fetch())
            cache = options.cache or scratch
            measure(options.half, options.data, judge, scratch, cache, options.show)


if __name__ == "__main__":
    main()
