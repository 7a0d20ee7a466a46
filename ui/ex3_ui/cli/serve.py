"""`ex3 serve`, which is also what `ex3` alone does."""

from pathlib import Path
from typing import Annotated

import typer

Address = Annotated[str, typer.Option("--host", help="Beyond loopback, it needs sign-in.")]
Port = Annotated[
    int | None, typer.Option(min=0, max=65535, help="By default, the first free one from 7860.")
]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")]
Certificate = Annotated[Path | None, typer.Option(help="For TLS: the certificate, as PEM.")]
Key = Annotated[Path | None, typer.Option(help="Its private key, as PEM.")]


def serve(
    host: Address = "127.0.0.1",
    port: Port = None,
    no_browser: NoBrowser = False,
    cert: Certificate = None,
    key: Key = None,
) -> None:
    """Start the studio."""
    from ex3_ui.server import run

    run(host, port, not no_browser, cert, key)


def by_default(
    context: typer.Context,
    host: Address = "127.0.0.1",
    port: Port = None,
    no_browser: NoBrowser = False,
    cert: Certificate = None,
    key: Key = None,
) -> None:
    if not context.invoked_subcommand:
        serve(host, port, no_browser, cert, key)
