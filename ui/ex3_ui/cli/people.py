"""`ex3 people`. What it does holds at once, even in a studio that is running."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Context, Option, Typer, prompt

from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_studio.studio.library import Library
from ex3_ui.cli.books import BookPath

if TYPE_CHECKING:
    from ex3_studio.studio.people import People

Name = Annotated[str, Argument(metavar="NAME")]
app = Typer(help="Set up sign-in, and invite people to books.", rich_markup_mode=None)


def _people() -> People:
    from ex3_studio.studio.people import People

    return People(Home.find().people)


@app.callback(invoke_without_command=True)
def by_default(context: Context) -> None:
    if not context.invoked_subcommand:
        list_people()


@app.command("list")
def list_people() -> None:
    """Show who may sign in, and to what."""
    for person in _people().everyone:
        books = ", ".join(f"{grant.role} of {book}" for book, grant in person.books.items())
        print(f"{person.name}: {books or 'owner'}{'' if person.password else ' (invited)'}")


@app.command()
def owner(name: Name) -> None:
    """Give yourself a name and a password, which turns sign-in on; or change them."""
    password = prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    _people().set_owner(name, password)


@app.command()
def invite(
    name: Name,
    book: BookPath,
    role: Annotated[Literal["reader", "editor", "author"], Option()] = "editor",
) -> None:
    """Invite somebody to a book of the library, and print the end of the link to send them."""
    library = Library(Home.find())
    if book.exists() and book.resolve() != (library.folder / book.resolve().name).resolve():
        raise UserError(f"Only a book in {library.folder} can be shared; move it there.")
    called = book.resolve().name
    token = _people().invite(name, called, role, library.begun(called))
    print(f"/join#{token}" if token else f"{name} has a password already, and can sign in.")


@app.command()
def revoke(name: Name, book: Annotated[str | None, Argument(metavar="[BOOK]")] = None) -> None:
    """Take a book from somebody; or all of them, and their password."""
    _people().revoke(name, book and Path(book).name)
