"""Times each feature that needs no model, on a story, a novel, and a million words.

Commands are timed whole, and the page's requests at a running studio.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import httpx

from benchmarks.commands import seconds_and_peak, studio
from benchmarks.desk import give_a_cast
from benchmarks.speed.scale import book_of, passages_of
from ex3_studio.book.book import Book

_SCENE_WORDS = 210
SCENES = {"story": 24, "novel": 400, "ten novels": 4_000}
Timings = Iterator[tuple[str, str]]


def command(*arguments: object) -> str:
    seconds, peak = seconds_and_peak(*arguments)
    return f"{seconds:.1f} s, {peak / 1e6:.0f} MB"


def commands(book: Path, scratch: Path) -> Timings:
    yield "`show --json`", command("show", book, "--json")
    for extension in ("md", "docx", "epub"):
        yield f"`export` .{extension}", command("export", book, file := scratch / f"a.{extension}")
        yield f"`import` .{extension}", command("import", file, scratch / extension)
    yield "`import --review`", command("import", scratch / "a.docx", book, "--review")


def requests(address: str, book: Path) -> Timings:
    state = Book.read(book)
    first, *_, last = (scene.id for scene in state.outline.scenes if state.is_written(scene))
    person, text = state.cast.entities[0].id, state.text(last)
    with httpx.Client(base_url=f"{address}api/", timeout=600, trust_env=False) as client:
        answer: dict[str, Any] = {}

        def timed(path: str, **body: object) -> str:
            start, path = time.perf_counter(), f"books/{book.name}/{path}"
            response = client.post(path, json=body) if body else client.get(path)
            seconds = time.perf_counter() - start
            answer.update(response.raise_for_status().json() if body else {})
            return f"{1000 * seconds:,.0f} ms"

        yield "open the book", timed("outline")
        time.sleep(2)
        timed("change/take_snapshot", name="Before")  # Which waits for the first backup.
        yield "show a scene", timed(f"nodes/{last}")
        typed = {"node_id": last, "field": "text", "value": f"{text} And so on.", "bases": [text]}
        yield "save", timed("change/save", **typed)
        yield "the outline after it", timed("outline")
        yield "move a scene", timed("change/move", node_id=last, target_id=first, side="after")
        yield "the cast", timed("entities")
        yield "one person's history", timed(f"entities/{person}")
        yield "search", timed("search?find=the")
        yield "who wrote what", timed("authorship")
        query = {"find": "", "entity": person, "replacement": "Quillon"}
        yield "rename through the book", timed("change/replace", query=query)
        yield "undo that", timed("change/undo", changeset=answer["result"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscript", type=Path, help="its paragraphs fill the books, over again")
    passages, rows = passages_of(parser.parse_args().manuscript, _SCENE_WORDS), defaultdict(list)
    for scenes in SCENES.values():
        with tempfile.TemporaryDirectory() as scratch:
            book_of(list(islice(cycle(passages), scenes)), book := Path(scratch, "books", "Book"))
            with Book.open(book) as opened:
                give_a_cast(opened)
                state = opened.state
            sizes = state.words(state.outline.root), len(state.nodes), len(state.facts)
            rows["words; nodes; facts"].append("; ".join(f"{size:,}" for size in sizes))
            timings = list(commands(book, Path(scratch)))
            with studio(Path(scratch)) as (address, _):
                timings += requests(address, book)
        for what, figure in timings:
            rows[what].append(figure)
    print(f"| | {' | '.join(SCENES)} |\n|{'---|' * (len(SCENES) + 1)}")
    for what, figures in rows.items():
        print(f"| {what} | {' | '.join(figures)} |")


if __name__ == "__main__":
    main()
