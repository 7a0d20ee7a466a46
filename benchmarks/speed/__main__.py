"""Times the studio beside the paper's pipeline and bare llama.cpp, on one GGUF in one run."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.commands import gguf_of
from benchmarks.speed import Row, decoding, paper, scale, waiting

PREMISE = (
    "Night porter Edda Lindqvist finds that a guest at the Hotel Meridian has checked in every "
    "evening for a year and never checked out. The owner, Bruno Castell, means to sell on Friday, "
    "and the guest, Mr. Oyelaran, says that the hotel is already his."
)
PARTS = "decoding", "writing", "extracting", "waiting", "scale"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscript", type=Path, help="a novel, to extract and to write in")
    parser.add_argument("long", type=Path, help="one of 400,000 words, to cut into 1,000 scenes")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--premise", default=PREMISE)
    parser.add_argument("--chapters", default="1", help="those to extract")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder to leave the books in")
    options = parser.parse_args()
    gguf = Path(gguf_of(options.model))
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        parts: dict[str, Callable[[], Iterator[Row]]] = {
            "decoding": lambda: decoding.rows(gguf),
            "writing": lambda: paper.writing(gguf, options.premise, folder / "written"),
            "extracting": lambda: paper.extracting(
                gguf, options.manuscript, options.chapters, folder / "extracted"
            ),
            "waiting": lambda: waiting.rows(gguf, options.manuscript, folder / "home"),
            "scale": lambda: scale.rows(gguf, options.long, folder),
        }
        print("| what | figure | against | ratio |\n|---|---|---|---|")
        for name in options.only:
            for row in parts[name]():
                print(row, flush=True)


if __name__ == "__main__":
    main()
