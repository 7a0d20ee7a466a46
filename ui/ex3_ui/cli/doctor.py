"""`ex3 doctor`."""

from contextlib import closing
from importlib.metadata import version
from importlib.resources import files
from itertools import chain

import typer

from ex3_models.checkup import Finding, findings
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.studio.library import Library


def _studio() -> Finding:
    bundled = files("ex3_ui").joinpath("static", "main.js").is_file()
    fix = "" if bundled else "the page's scripts are missing; install the studio again"
    return Finding("studio", version("ex3-studio"), fix, broken=not bundled)


def _books(home: Home) -> list[Finding]:
    spines = Library(home).spines()
    faulty = (Finding("book", spine.name, spine.problem) for spine in spines if spine.problem)
    return [Finding("books", f"{len(spines)} in {home.books}"), *faulty]


def doctor() -> None:
    """Report the hardware, the back end, the models and the books, and what to fix."""
    home, fixes, broken = Home.find(), 0, False
    with closing(Host(home)) as host:
        for finding in chain([_studio()], findings(home, host), _books(home)):
            print(f"{finding.about:<13}{finding.found}", flush=True)
            if finding.fix:
                print(f"{'  to fix:':<13}{finding.fix}")
            fixes, broken = fixes + bool(finding.fix), broken or finding.broken
    print(f"\n{fixes} to fix." if fixes else "\nNothing to fix.")
    raise typer.Exit(broken)
