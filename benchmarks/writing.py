"""Premise to book: `ex3 write` beside the paper's pipeline, on the same GGUF in the same run."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook

HERE = Path(__file__).parent


def output_of(*command: object) -> str:
    arguments = [sys.executable, *map(str, command)]
    return subprocess.run(arguments, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def main() -> None:
    premises = (HERE / "premises.txt").read_text(encoding="utf-8").splitlines()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--premises", type=int, nargs="+", default=range(1, len(premises) + 1))
    parser.add_argument("--keep", type=Path, help="a folder to leave the books in")
    options = parser.parse_args()
    gguf = output_of("-m", "ex3_ui", "models", "get", options.model).splitlines()[-1]
    print("| premise | words | words a minute | the paper's | ratio |\n|---|---|---|---|---|")
    for number in options.premises:
        with tempfile.TemporaryDirectory() as scratch:
            path = (options.keep or Path(scratch)) / f"premise-{number}"
            NewBook(premises[number - 1], words=2400, chapters=2, scenes=3).create(path)
            start = time.perf_counter()
            output_of("-m", "ex3_ui", "write", path, "--model", gguf, "--seed", 1)
            minutes = (time.perf_counter() - start) / 60
            state = Book.read(path)
        words = state.words(state.outline.root)
        paper = output_of(HERE / "paper_pipeline.py", gguf, "write", premises[number - 1])
        ours, theirs = words / minutes, json.loads(paper)["words_per_minute"]
        row = f"| {number} | {words:,} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} |"
        print(row, flush=True)


if __name__ == "__main__":
    main()
