"""Time and peak memory of `ex3 import`, and of each export and its way back in. Linux only."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path


def measure(name: str, *arguments: object) -> None:
    command = [sys.executable, "-m", "ex3_ui", *map(str, arguments)]
    silenced = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    _, status, usage = os.wait4(
        os.posix_spawn(command[0], command, os.environ, file_actions=silenced), 0
    )
    if status:
        sys.exit(f"{name} failed.")
    print(f"| {name} | {time.perf_counter() - start:.1f} | {usage.ru_maxrss / 1024:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscript", type=Path)
    manuscript = parser.parse_args().manuscript
    print("| step | seconds | peak MB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        book = Path(scratch, "book")
        measure(f"import {manuscript.name}", "import", manuscript, book)
        for extension in (".docx", ".epub", ".md"):
            file = book.with_suffix(extension)
            measure(f"export {extension}", "export", book, file)
            measure(f"import that {extension}", "import", file, Path(scratch, extension[1:]))


if __name__ == "__main__":
    main()
