"""Premise to book: `ex3 write` beside the paper's pipeline, on the same GGUF in the same run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.commands import HERE, TABLE_HEAD, gguf_of, row_beside_paper, seconds_for_ex3
from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook


def main() -> None:
    premises = (HERE / "premises.txt").read_text(encoding="utf-8").splitlines()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--premises", type=int, nargs="+", default=range(1, len(premises) + 1))
    parser.add_argument("--keep", type=Path, help="a folder to leave the books in")
    options = parser.parse_args()
    gguf = gguf_of(options.model)
    print(TABLE_HEAD)
    for number in options.premises:
        with tempfile.TemporaryDirectory() as scratch:
            path = (options.keep or Path(scratch)) / f"premise-{number}"
            NewBook(premises[number - 1], words=2400, chapters=2, scenes=3).create(path)
            seconds = seconds_for_ex3("write", path, "--model", gguf, "--seed", 1)
            state = Book.read(path)
        words = state.words(state.outline.root)
        print(
            row_beside_paper(number, words, seconds, gguf, "write", premises[number - 1]),
            flush=True,
        )


if __name__ == "__main__":
    main()
