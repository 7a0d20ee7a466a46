"""What an author waits for in Chromium: the studio's start, and the model's first word."""

import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.chromium import launch_options
from benchmarks.commands import home_with, output_of, studio
from benchmarks.desk import opening
from benchmarks.speed import Row
from benchmarks.speed.scale import book_of, passages_of

_DWELL_SECONDS, _SCENE_WORDS = 30, 1_000
_FIRST_WORD = """async (button, shown) => {
  const start = performance.now();
  button.click();
  const text = () => document.querySelector(shown)?.textContent.trim();
  while (!text()) {
    if (performance.now() - start > 60000) throw new Error("No word came in a minute.");
    await new Promise((go) => setTimeout(go, 5));
  }
  return (performance.now() - start) / 1000;
}"""


def _first_word(page: Page, button: str, shown: str) -> float:
    page.wait_for_timeout(_DWELL_SECONDS * 1_000)
    found = page.get_by_role("button", name=button, exact=True).first
    return float(found.evaluate(_FIRST_WORD, shown))


def rows(gguf: Path, manuscript: Path, home: Path) -> Iterator[Row]:
    book = home_with(gguf, home) / "books" / "Book"
    written, empty = book_of(passages_of(manuscript, _SCENE_WORDS)[:1], book)
    output_of("-m", "ex3_ui", "extract", book, "--model", gguf)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(**launch_options())
        start = time.perf_counter()
        with studio(home) as (address, _):
            page = browser.new_page(base_url=address, viewport={"width": 1440, "height": 900})
            page.goto("/")
            page.get_by_role("button", name="Start the book").wait_for()
            yield Row("seconds from the start to a usable page", time.perf_counter() - start)
            opening(page, "Book", written)
            page.get_by_role("textbox", name="Text", exact=True).press("Control+End")
            waited = _first_word(page, "Continue", ".take.live .story")
            yield Row("seconds to the first word after Continue", waited)
            page.locator(".take.live").wait_for(state="detached")
            opening(page, "Book", empty)
            for button in ("Write this scene", "Write another take"):
                page.get_by_role("button", name=button, exact=True).first.wait_for(timeout=300_000)
                waited = _first_word(page, button, "[aria-label='Being written']")
                yield Row(f"seconds to the first word after {button}", waited)
