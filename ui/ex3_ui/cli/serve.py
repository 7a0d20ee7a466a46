"""`ex3 serve`, which is also what `ex3` alone does."""

from typing import Annotated

import typer

Address = Annotated[str, typer.Option("--host", help="A loopback address.")]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="By default, the first free one from 7860.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")]


def serve(host: Address = "127.0.0.1", port: Port = None, no_browser: NoBrowser = False) -> None:
    """Start the studio."""
    from ex3_ui.server import run

    run(host, port, open_browser=not no_browser)


def by_default(
    context: typer.Context,
    host: Address = "127.0.0.1",
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    if not context.invoked_subcommand:
        serve(host, port, no_browser)
