"""The `ex3` command. Each command imports what it alone needs, so that all start quickly."""

import io
import sys

import typer

from ex3_ui.cli import books, doctor, insights, models, people, plotting, serve, styles, writing
from ex3_ui.messages import EXPECTED, explain

app = typer.Typer(
    help="Co-write a novel with a language model on your own machine.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback(invoke_without_command=True)(serve.by_default)
for command in (serve.serve, books.new, writing.write, books.show, books.export, books.backups):
    app.command()(command)
app.command("import")(books.bring)
for later in (writing.extract, plotting.plan, plotting.check, styles.train, styles.corpus):
    app.command()(later)
for last in (insights.analyze, insights.compare, books.restore, doctor.doctor):
    app.command()(last)
app.add_typer(styles.app, name="adapters")
app.add_typer(people.app, name="people")
app.add_typer(models.app, name="models")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Piped on Windows, it could not hold Chinese.
    try:
        app(prog_name="ex3")
    except EXPECTED as error:
        sys.exit(explain(error))
