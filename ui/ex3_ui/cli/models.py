"""`ex3 models`."""

from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from ex3_models.home import Home
from ex3_models.host import Host
from ex3_ui.cli.bars import follow
from ex3_ui.views.models import offers

app = typer.Typer(help="List and fetch models.", rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def by_default(context: typer.Context) -> None:
    if not context.invoked_subcommand:
        list_models()


@app.command("list")
def list_models() -> None:
    """Show the catalogue and your own GGUF files."""
    table = Table("model", "download", "memory", "languages", "licence", "", box=None)
    for offer in offers(Host(Home.find())):
        marks = {"recommended": offer.recommended, "ready": offer.ready, "chosen": offer.chosen}
        flags = ", ".join(mark for mark, holds in marks.items() if holds)
        languages = ", ".join(offer.languages)
        table.add_row(offer.label, offer.download, offer.memory, languages, offer.licence, flags)
    Console(markup=False, width=120).print(table)


@app.command()
def get(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Fetch a model, make it the default, and print the path of its GGUF."""
    print(follow(Host(Home.find()).choose(name)))
