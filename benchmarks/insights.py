"""Times `ex3 analyze` on a novel: its cast, all of it, and all of it after one scene is edited."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.commands import output_of, seconds_and_peak
from ex3_studio.book.book import Book

EDITED_SHARE = 5  # One paragraph in this many.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    file = parser.parse_args().file
    with tempfile.TemporaryDirectory() as scratch:
        one, other = Path(scratch, "one"), Path(scratch, "other")
        for book in (one, other):
            described = output_of("-m", "ex3_ui", "import", file, book).strip()
        print(described)
        print(f"the cast: {seconds_and_peak('analyze', one, '--only', 'cast', '--json')[0]:.1f} s")
        print(f"everything: {seconds_and_peak('analyze', other, '--json')[0]:.1f} s")
        with Book.open(other) as opened, opened.change("Type") as change:
            scenes = change.before.outline.scenes
            paragraphs = change.before.text((scene := scenes[len(scenes) // 2]).id).split("\n\n")
            for at in range(0, len(paragraphs), EDITED_SHARE):
                paragraphs[at] = f"Then, said Mr. Quillfeather {at}, {paragraphs[at]} It rained."
            change.write(scene, "\n\n".join(paragraphs))
        print(f"after an edit: {seconds_and_peak('analyze', other, '--json')[0]:.1f} s")


if __name__ == "__main__":
    main()
