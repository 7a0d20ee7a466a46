"""`ex3 plan` and `ex3 check`."""

import json
from contextlib import closing
from dataclasses import replace
from typing import Annotated

from typer import Option

from ex3_models.home import Home
from ex3_models.host import Host
from ex3_studio.formats.report import plot_report
from ex3_studio.plot.critics import MAX_ROUNDS, ROUNDS
from ex3_studio.plot.edits import plot_of
from ex3_studio.plot.faults import faults
from ex3_studio.studio.tasks import Task
from ex3_ui.cli.books import AsJson, BookPath
from ex3_ui.cli.writing import Model, Seed, run_task
from ex3_ui.messages import counted
from ex3_ui.views.slips import slips_view


def plan(
    book: BookPath,
    model: Model = None,
    rounds: Annotated[int, Option(min=0, max=MAX_ROUNDS, help="Of the critics.")] = ROUNDS,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Draw the plot as a graph, let the critics mend it, and make the outline from it."""
    task = Task("plot", count=rounds)
    with closing(Host(Home.find())) as host:
        state = run_task(task if seed is None else replace(task, seed=seed), book, host, model)
    report, plot = plot_report(state), plot_of(state)
    if as_json:
        print(json.dumps(report, ensure_ascii=False))
        return
    numbers = {event["id"]: number for number, event in enumerate(report["events"], 1)}
    for event in report["events"]:
        print(f"{numbers[event['id']]}. ({event['stage']}) {event['text']}")
    for link in (link for link in plot.links if link.text):
        print(f"{link.kind} from {numbers[link.source]} to {numbers[link.target]}: {link.text}")
    for fault in faults(state, plot):
        print(f"Still open: {fault.message}")
    print(f"{plot.drift}.")


def check(
    book: BookPath,
    model: Annotated[str | None, Option(help="The judge of a book that is not in English.")] = None,
    as_json: AsJson = False,
) -> None:
    """Find where the text goes against itself, or against your notes."""
    with closing(Host(Home.find())) as host:
        found = slips_view(run_task(Task("check"), book, host, model))
    if as_json:
        print(json.dumps({"findings": found}, ensure_ascii=False))
        return
    for slip in found:
        print(f"{slip['kind']}: {slip['message']}")
        print(f"  {slip['earlier_label']}: {slip['earlier_quote']}")
        print(f"  {slip['label']}: {slip['quote']}\n")
    print(counted(len(found), "finding"))
