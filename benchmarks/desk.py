"""How quickly the page answers in Chromium, with a long book open and the model writing."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from benchmarks.chromium import launch_options
from benchmarks.commands import gguf_of, home_with, studio
from ex3_models.words import sentences
from ex3_studio.book import editing
from ex3_studio.book.book import Book
from ex3_studio.book.records import Entity, Fact
from ex3_studio.extract.arrival import Arrival
from ex3_studio.extract.proper_names import Census

ENTITIES, FACTS_PER_SCENE, SAMPLES = 500, 12, 60
SEARCHES = ("the", "Natasha", "said nothing", "horse", "zzz", "e", "Moscow", "in the morning")

# Each runs in the page, and gives the milliseconds up to the frame that shows the result.
_PAINTED = """
const painted = async (ready) => {
  while (!ready()) await new Promise((go) => setTimeout(go, 1));
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
};
const start = performance.now();
"""
_CLICK = f"""async (row) => {{ {_PAINTED}
  const before = document.querySelector("main.page").dataset.node;
  row.click();
  await painted(() => document.querySelector("main.page").dataset.node !== before);
  return performance.now() - start;
}}"""
_SEARCH = f"""async (input, words) => {{ {_PAINTED}
  const status = () => document.querySelector("dialog [role=status]").textContent;
  const before = status();
  input.value = words;
  input.dispatchEvent(new Event("input"));
  await painted(() => status() !== before);
  return performance.now() - start;
}}"""
_SAVES = """() => performance.getEntriesByType("resource")
  .filter((entry) => entry.name.endsWith("/save")).map((entry) => entry.duration)"""


def give_a_cast(book: Book) -> None:
    """As large as Extract would take hours to give it."""
    state = book.state
    census = Census.of(state.text(scene.id) for scene in state.outline.scenes)
    with book.change("Cast") as change:
        for name, _ in census.names.most_common(ENTITIES):
            change.put(Entity(id=change.new_id(Entity), name=name, kind="character"))
    with book.change("Facts") as change:
        for scene in state.outline.scenes:
            lines = sentences(state.text(scene.id))
            named = [(e, line) for line in lines for e in book.state.cast.named_in(line)[:1]]
            for entity, line in named[:FACTS_PER_SCENE]:
                key = change.new_id(Fact)
                change.put(
                    Fact(id=key, entity=entity.id, text=line[:90], scene=scene.id, quote=line)
                )


def prepare(manuscript: Path, path: Path) -> str:
    """Import it. Gives the id of a new last scene, long enough to keep the model writing."""
    Arrival.of(manuscript).create(path)
    with Book.open(path) as book:
        give_a_cast(book)
        scene_id = editing.add(book, editing.add(book, "book", "chapter"), "scene")
        editing.set_options(book, scene_id, {"words": 20_000})
        return scene_id


def report(name: str, milliseconds: list[float]) -> None:
    slow = (
        quantiles(milliseconds, n=20, method="inclusive")[-1]
        if milliseconds[1:]
        else milliseconds[0]
    )
    print(f"| {name} | {len(milliseconds)} | {median(milliseconds):.0f} | {slow:.0f} |", flush=True)


def opening(page: Page, book: str, node: str) -> float:
    page.goto("about:blank")
    start = time.perf_counter()
    page.goto(f"/desk?book={book}#{node}", wait_until="commit")
    page.get_by_role("textbox", name="Text", exact=True).wait_for()
    return (time.perf_counter() - start) * 1000


def measure(page: Page, last_scene: str, copies: list[str]) -> None:
    opening(page, "Book", last_scene)
    page.get_by_role("button", name="Write this scene").click()
    page.get_by_role("textbox", name="Being written").wait_for(timeout=300_000)
    report("a closed book opens", [opening(page, copy, last_scene) for copy in copies])
    opening(page, "Book", last_scene)

    chance, clicks = random.Random(1), []
    for _ in range(SAMPLES):
        for kind in ("part", "chapter"):
            folded = page.locator(f".branch.{kind}[aria-expanded=false] .twist")
            if count := folded.count():
                folded.nth(chance.randrange(count)).click()
        scenes = page.locator(".branch.scene.is-written[aria-selected=false]")
        row = scenes.nth(chance.randrange(scenes.count()))
        row.hover()
        page.wait_for_timeout(150)  # A mouse is over a row before its button is down and up.
        clicks.append(row.evaluate(_CLICK))
        page.wait_for_timeout(300)
    report("a click shows its scene", clicks)

    page.evaluate(
        "performance.clearResourceTimings(), performance.setResourceTimingBufferSize(9999)"
    )
    page.get_by_role("textbox", name="Text", exact=True).click()
    while len(page.evaluate(_SAVES)) < SAMPLES:
        page.keyboard.type("and so on ", delay=60)
    report("a save is acknowledged", page.evaluate(_SAVES))

    page.keyboard.press("Control+f")
    box = page.get_by_role("textbox", name="Find", exact=True)
    report("a search shows its hits", [box.evaluate(_SEARCH, words) for words in SEARCHES * 5])
    if not page.locator(".job").get_by_text("Writing").count():
        sys.exit("The model stopped writing before the end, so these figures do not count.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscript", type=Path)
    parser.add_argument("--model", default="smollm2-1.7b")
    options = parser.parse_args()
    gguf = Path(gguf_of(options.model))
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        home, copies = home_with(gguf, Path(scratch)), [f"Copy{number}" for number in range(5)]
        last_scene = prepare(options.manuscript, home / "books" / "Book")
        for copy in copies:
            shutil.copytree(home / "books" / "Book", home / "books" / copy)
        browser = playwright.chromium.launch(**launch_options())
        print("| what | samples | median, ms | 95th percentile, ms |\n|---|---|---|---|")
        with studio(home) as (address, _):
            page = browser.new_page(base_url=address, viewport={"width": 1440, "height": 900})
            measure(page, last_scene, copies)


if __name__ == "__main__":
    main()
