"""Writes a book from each premise in several ways, and grades them beside human chapters.

Books that are already in the folder are kept, so a run can be resumed, or only graded.
"""

import argparse
import json
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import partial, reduce
from itertools import groupby
from operator import add
from pathlib import Path
from statistics import fmean, quantiles
from threading import Event
from typing import cast
from unittest.mock import patch

from benchmarks.commands import HERE, gguf_of, output_of
from benchmarks.grading import Tally, grade
from benchmarks.human import works
from benchmarks.steps import TimedEngine
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.records import FORMAT, ROOT, Node, Settings
from ex3_studio.expand.start import NewBook
from ex3_studio.studio.tasks import Task, perform
from ex3_ui.cli.bars import follow

PREMISES = (HERE / "premises.txt").read_text().splitlines()
SCENE_WORDS, SEED = 400, 1
_ENTITY_STEPS = (
    "ex3_studio.studio.tasks.needs_seeding",
    "ex3_studio.expand.pacing.needs_seeding",
    "ex3_studio.book.state.State.is_unread",
)
WAYS = "default", "careful", "yardstick", "no entities", "360M", "360M, adapter"
STEPS = "prose", "bans", "beats", "context", "plans", "entities"
Seconds = dict[str, float]
"""By step, and "all"."""


def by_the_yardstick(path: Path, premise: str) -> Seconds:
    report = json.loads(
        output_of(HERE / "paper_pipeline.py", gguf_of("smollm2-1.7b"), "write", premise)
    )

    def fill(change: Change) -> None:
        change.put(Settings(format=FORMAT, premise=premise), Node(id=ROOT, kind="book"))
        rows = enumerate(zip(report["outline"], report["output"], strict=True))
        for number, (plan, run) in enumerate(groupby(rows, lambda row: row[1][0][0])):
            chapter = Node(
                id=f"c{number}", kind="chapter", parent=ROOT, position=number, summary=plan
            )
            change.put(chapter)
            for at, ((_, summary), text) in run:
                scene = Node(
                    id=f"s{at}", kind="scene", parent=chapter.id, position=at, words=SCENE_WORDS
                )
                change.put(scene.but(summary=summary))
                change.write(scene, text)

    Book.create(path, fill)
    return {"all": report["seconds"]}


def by_the_studio(path: Path, premise: str, way: str, adapter: str) -> Seconds:
    start, model = time.perf_counter(), "smollm2-360m" if "360M" in way else "smollm2-1.7b"
    NewBook(premise, words=6 * SCENE_WORDS, chapters=2, scenes=3).create(path)
    task = Task(
        "advance", seed=SEED, careful=way == "careful", adapter=adapter * ("adapter" in way)
    )
    for step in _ENTITY_STEPS if way == "no entities" else ():
        patch(step, return_value=False).start()
    with Book.open(path) as book, closing(Host(Home.find(), TimedEngine)) as host:
        follow(perform(task, book, host, Event(), model))
        seconds = cast(TimedEngine, host.engine(model)).seconds
    patch.stopall()
    return {**seconds, "all": time.perf_counter() - start}


def written(folder: Path, way: str, number: int, adapter: str) -> tuple[Path, Seconds]:
    path, premise = folder / f"{way} {number}", PREMISES[number - 1]
    if not (timing := path / "seconds.json").exists():
        shutil.rmtree(path, ignore_errors=True)
        ours = way != "yardstick"
        spent = (
            by_the_studio(path, premise, way, adapter) if ours else by_the_yardstick(path, premise)
        )
        timing.write_text(json.dumps(spent))
    return path, json.loads(timing.read_text())


def _rate(top: str, bottom: str, scale: int, form: str) -> Callable[[Tally], str]:
    def said(tally: Tally) -> str:
        counts = tally.counts
        return form.format(scale * counts[top] / counts[bottom]) if top in counts else "–"

    return said


def _of(top: str, bottom: str) -> Callable[[Tally], str]:
    return lambda t: f"{t.counts[top]} of {t.counts[bottom]}" if top in t.counts else "–"


def _spread(values: list[float]) -> str:
    ends = quantiles(values, n=20, method="inclusive")[::18] if values[1:] else values * 2
    return f"{fmean(values):.2f} ({ends[0]:.2f}–{ends[1]:.2f})"


def _speed(tally: Tally) -> str:
    counts = tally.counts
    return f"{60_000 * counts['words'] / counts['all ms']:.0f}" if counts["all ms"] else "–"


def _cost(step: str, tally: Tally) -> str:
    """How much faster the book would have come if the step took no time, and its share."""
    words, whole, own = (tally.counts[key] for key in ("words", "all ms", f"{step} ms"))
    lost = own and 60_000 * words * (1 / (whole - own) - 1 / whole)
    return f"{lost:.0f} ({own / whole:.0%})" if own else "–"


ROWS: dict[str, Callable[[Tally], str]] = {
    "length score": _rate("length", "scenes", 1, "{:.1f}"),
    "malformed scenes": _of("malformed", "scenes"),
    "repeated 8-grams": _rate("repeated", "runs", 100, "{:.2f}%"),
    "premise's people who appear": _of("present", "named"),
    "scenes with their planned people": _of("peopled", "scenes"),
    "scenes nearest their own summary": _of("own", "scenes"),
    "the same, with names left out": _of("own, nameless", "scenes"),
    "near-duplicate siblings": lambda tally: str(tally.counts.get("twins", "–")),
    "slips of person or tense": lambda tally: str(tally.counts["voice"]),
    "clichés in 1,000 words": _rate("cliches", "words", 1_000, "{:.1f}"),
    "ban list's phrases in 1,000 words": _rate("listed", "words", 1_000, "{:.1f}"),
    "continuity findings in 10,000 words": _rate("findings", "words", 10_000, "{:.1f}"),
    "dialogue share": lambda tally: _spread(tally.dialogue),
    "similarity across joins": lambda tally: _spread(tally.joins),
    "words a minute": _speed,
    **{f"words a minute lost to {step}": partial(_cost, step) for step in STEPS},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the books are kept")
    parser.add_argument("--ways", nargs="*", choices=WAYS, default=["default", "yardstick"])
    parser.add_argument("--premises", nargs="+", type=int, default=[1, 2, 3, 4])
    parser.add_argument("--adapter", default="", help="a style of the 360M's")
    parser.add_argument("--human", type=Path, help="the folder that has stories/ and novels/")
    parser.add_argument("--quarters", type=Path, help="a long book, to grade at both its ends")
    options, host = parser.parse_args(), Host(Home.find())
    columns: dict[str, Tally] = {}
    for model in (host.encoders["en"], host.entailment, host.tagger):
        follow(model.fetch())
    # Premise by premise, so that a machine whose speed drifts is fair to every way.
    books = [
        (way, *written(options.folder, way, number, options.adapter))
        for number in options.premises
        for way in options.ways
    ]
    for way, path, seconds in books:
        spent = Counter({f"{step} ms": round(1_000 * each) for step, each in seconds.items()})
        tally = grade(Book.read(path), path, host) + Tally(spent, [], [])
        columns[way] = columns[way] + tally if way in columns else tally
    if options.quarters:
        scenes = (state := Book.read(options.quarters)).outline.scenes
        size = -(-len(scenes) // 4)
        for name, part in (
            ("whole", scenes),
            ("first quarter", scenes[:size]),
            ("last quarter", scenes[-size:]),
        ):
            columns[name] = grade(state, options.quarters, host, part)
    if options.human:
        with tempfile.TemporaryDirectory() as scratch:
            novels = (
                s
                for s in works(options.human, Path(scratch))
                if s.texts[11:] and s.state.settings.language == "en"
            )
            cut = (
                (s, {("nodes", c.id): c.but(deleted=True) for c in s.chapters[3:]}) for s in novels
            )
            columns["human"] = reduce(
                add, (grade(s.state.with_values(v), s.path, host) for s, v in cut)
            )
    print(f"| measure | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for name, said in ROWS.items():
        print(f"| {name} | {' | '.join(map(said, columns.values()))} |")


if __name__ == "__main__":
    main()
