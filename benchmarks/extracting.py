"""`ex3 extract` beside the paper's pipeline, on the first chapters of a manuscript."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.commands import TABLE_HEAD, gguf_of, row_beside_paper, seconds_for_ex3
from ex3_studio.book.book import Book
from ex3_studio.extract.arrival import Arrival


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscript", type=Path)
    parser.add_argument("--chapters", default="1-3")
    parser.add_argument("--model", default="smollm2-1.7b")
    parser.add_argument("--keep", type=Path, help="a folder to leave the book in")
    options = parser.parse_args()
    gguf = gguf_of(options.model)
    with tempfile.TemporaryDirectory() as scratch:
        path = (options.keep or Path(scratch)) / options.manuscript.stem
        Arrival.of(options.manuscript).create(path)
        seconds = seconds_for_ex3("extract", path, "--model", gguf, "--chapters", options.chapters)
        state = Book.read(path)
        chapters = state.outline.chapters_numbered(options.chapters)
        files = [Path(scratch, f"{chapter.id}.txt") for chapter in chapters]
        for chapter, file in zip(chapters, files, strict=True):
            scenes = (state.text(scene.id) for scene in state.outline.children(chapter))
            file.write_text("\n\n".join(scenes), encoding="utf-8")
        words = sum(map(state.words, chapters))
        print(TABLE_HEAD)
        print(row_beside_paper(options.manuscript.name, words, seconds, gguf, "extract", *files))


if __name__ == "__main__":
    main()
