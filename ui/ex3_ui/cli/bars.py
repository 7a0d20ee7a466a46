"""Shows a job's progress on standard error."""

from collections.abc import Generator
from contextlib import closing
from typing import cast

from rich import progress as bars
from rich.console import Console

from ex3_models.progress import Meter, Progress
from ex3_studio.run import Notice, Report


def follow[Result](work: Generator[Report, None, Result]) -> Result:
    """A bar in a terminal; elsewhere, a line for each step."""
    console, meter = Console(stderr=True, markup=False, highlight=False, emoji=False), Meter()
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[summary]}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not console.is_terminal,
    )
    with closing(work), display:
        bar = display.add_task("", total=None, summary="")
        while True:
            try:
                report = next(work)
            except StopIteration as end:
                return cast(Result, end.value)
            if isinstance(report, Notice):
                console.print(report.text, soft_wrap=True)
            elif isinstance(report, Progress):
                new_step = report.label != meter.progress.label
                meter.update(report)
                if new_step and not console.is_terminal:
                    console.print(f"{report.label}  {meter.summary}".strip(), soft_wrap=True)
                display.update(bar, description=report.label, summary=meter.summary)
                display.update(bar, completed=report.done, total=report.total or None)
