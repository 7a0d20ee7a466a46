"""The commands that teach the model a style, and that look after the styles it has."""

import json
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import Annotated

from typer import Argument, Context, Option, Typer

from ex3_models.disk import replace_file
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_models.lora.crew import Crew
from ex3_models.lora.examples import dataset_files
from ex3_models.lora.rack import Adapter
from ex3_models.lora.recipe import MAX_STEPS, Preset
from ex3_studio.book.book import Book
from ex3_studio.excelsior import teaching
from ex3_studio.excelsior.corpus import KINDS
from ex3_ui.cli.bars import follow
from ex3_ui.cli.books import AsJson, BookPath
from ex3_ui.cli.writing import Model, Strength
from ex3_ui.views.styles import style_view

Books = Annotated[list[Path], Argument(metavar="BOOK...", help="The books to learn from.")]
Name = Annotated[str, Argument(metavar="NAME")]

app = Typer(help="List, use and delete styles.", rich_markup_mode=None)


def train(
    books: Books,
    name: Annotated[str, Option(help="What to call the style.")],
    model: Model = None,
    preset: Preset = "standard",
    steps: Annotated[
        int | None, Option(min=1, max=MAX_STEPS, help="In place of the preset's length.")
    ] = None,
    weights: Annotated[
        str, Option(help="The model's original weights, to train from in place of its GGUF.")
    ] = "",
    processes: Annotated[
        int | None, Option(min=1, max=64, help="On this machine; by default, one for each GPU.")
    ] = None,
    machines: Annotated[int, Option(min=1, help="How many run this same command.")] = 1,
    machine: Annotated[int, Option(min=0, help="Which of them this is; the leader is 0.")] = 0,
    leader: Annotated[str, Option(metavar="HOST:PORT", help="Where the machines meet.")] = "",
    as_json: AsJson = False,
) -> None:
    """Teach the model the style of some books. Run it again to resume."""
    crew = Crew(processes, machines, machine, leader)
    course = teaching.Course(name, tuple(books), preset, steps, weights, model)
    with closing(Host(Home.find())) as host:
        host.rack.place(name)
        _fetch(books, host, model)
        adapter = follow(teaching.prepare(course, host, Event()))
        follow(teaching.train(adapter, host, Event(), crew))
    print(json.dumps(style_view(adapter), ensure_ascii=False) if as_json else _line(adapter))


def corpus(
    books: Books,
    model: Model = None,
    to: Annotated[Path | None, Option(help="A folder to write the examples to, as JSONL.")] = None,
) -> None:
    """Count the training examples of some books, or export them for another trainer."""
    with closing(Host(Home.find())) as host:
        _fetch(books, host, model)
        made = follow(teaching.gather(books, host, model, Event()))
    for kind, training, held_out in made.counts():
        print(f"{KINDS[kind]}: {training:,}, and {held_out:,} held out")
    if to:
        to.mkdir(parents=True, exist_ok=True)
        for name, data in dataset_files(made.examples).items():
            replace_file(to / name, data)
        print(to)


def _fetch(books: list[Path], host: Host, model: str | None) -> None:
    teaching.require_prose(books)
    if model:
        follow(host.fetch(model))


def _line(adapter: Adapter) -> str:
    style = style_view(adapter)
    before, after = style["held_out_loss_before"], style["held_out_loss_after"]
    loss = f"held-out loss {before:.3f} → {after:.3f}" if after else "not trained yet"
    state = "" if style["curve"]["ended"] else ", unfinished"
    return f"{adapter.name}: {style['base']} on {', '.join(style['books'])}; {loss}{state}"


@app.callback(invoke_without_command=True)
def by_default(context: Context) -> None:
    if not context.invoked_subcommand:
        list_adapters()


@app.command("list")
def list_adapters() -> None:
    """Show each style, with its model and its books."""
    for adapter in Host(Home.find()).rack.all():
        print(_line(adapter))


@app.command()
def use(name: Name, book: BookPath, strength: Strength = None) -> None:
    """Have a book written in a style from now on. An empty name takes the style off."""
    with Book.open(book) as opened:
        teaching.use_style(opened, Host(Home.find()), name, strength)


@app.command()
def delete(name: Name) -> None:
    """Delete a style, with its examples."""
    Host(Home.find()).rack.find(name).delete()
