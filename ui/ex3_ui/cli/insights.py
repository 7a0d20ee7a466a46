"""`ex3 analyze` and `ex3 compare`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.book.book import Book
from ex3_studio.insight.arcs.spans import Method
from ex3_studio.insight.comparing import MEASURES, PAPER
from ex3_studio.insight.network import Unit
from ex3_studio.insight.survey import PARTS, Part, Survey
from ex3_studio.studio.surveyor import compare_books
from ex3_ui.cli.bars import follow
from ex3_ui.cli.books import AsJson, BookPath
from ex3_ui.views.insights import figures

_LISTED = 20


def analyze(
    book: BookPath,
    only: Annotated[Part | None, Option(help="One part, which is quicker.")] = None,
    unit: Annotated[Unit, Option(help="What two people must share to be linked.")] = "hundredth",
    method: Annotated[Method, Option(help="How the arcs are found.")] = "threads",
    as_json: AsJson = False,
) -> None:
    """Measure a book's cast, network, arcs and style. No language model is needed."""
    with Book(book.resolve(), writable=False) as opened:
        survey = Survey.of(opened)
    parts = [only] if only else PARTS
    follow(survey.take(Host(Home.find()), parts, method))
    found = {k: v for k, v in figures(survey, survey.story.state, unit).items() if k in parts}
    if as_json:
        print(json.dumps(found, ensure_ascii=False))
        return
    printers: dict[str, Callable[[Any], list[str]]]
    printers = {"cast": _cast, "network": _network, "arcs": _arcs, "style": _style}
    print("\n\n".join("\n".join(printers[part](each)) for part, each in found.items()))


def _number(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def _cast(cast: list[dict[str, Any]]) -> list[str]:
    lines = (f"{p['mentions']:7,}  {', '.join((p['name'], *p['aliases']))}" for p in cast[:_LISTED])
    return [f"Cast of {len(cast):,}, by mentions", *lines]


def _network(network: dict[str, Any]) -> list[str]:
    return [
        f"Network of {network['edges']:,} links (in brackets, human writers' short stories)",
        *(
            f"  {measure.replace('_', ' ')} {_number(network[measure])} ({mean} ± {deviation})"
            for measure, (mean, deviation) in zip(MEASURES, PAPER["Human writers"], strict=True)
        ),
    ]


def _arcs(arcs: list[dict[str, Any]]) -> list[str]:
    lines = (
        f"  {a['first']}-{a['last']}: {a.get('title') or ', '.join(a['keywords'])}" for a in arcs
    )
    return ["Arcs, by chapter", *lines]


def _style(style: dict[str, Any]) -> list[str]:
    return [
        "Style (in brackets, published fiction)",
        *(
            f"  {measure.replace('_', ' ')} {_number(style[measure])} ({low} to {high})"
            for measure, (low, high) in style["human"].items()
            if measure in style
        ),
        *(f"  “{each['phrase']}” {each['count']} times" for each in style["phrases"]),
    ]


def compare(
    books: Annotated[list[Path], Argument(metavar="BOOK...", help="One set.")],
    others: Annotated[list[Path], Option("--with", help="A book of the other set; repeat it.")],
    as_json: AsJson = False,
) -> None:
    """Compare the casts' networks of two sets of books."""
    found = follow(compare_books(Host(Home.find()), books, others))
    if as_json:
        print(json.dumps({"differences": list(map(asdict, found))}))
        return
    for each in found:
        print(
            f"{each.measure.replace('_', ' ')}: {each.one:.3f} against {each.other:.3f}; "
            f"Wasserstein distance {each.wasserstein:.3f}, Welch's p {_number(each.p)}"
        )
