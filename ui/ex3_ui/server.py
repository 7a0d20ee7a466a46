"""Puts the pages, the routes and the guard together, and serves them."""

import gc
import os
import signal
import socket
import sys
import tempfile
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from ex3_models.errors import UserError
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_models.llama.engine import LlamaEngine
from ex3_studio.studio.people import People, TooManyAttemptsError
from ex3_studio.studio.studio import Studio
from ex3_ui.api.arrivals import arrival_routes
from ex3_ui.api.book import book_routes
from ex3_ui.api.insights import insight_routes
from ex3_ui.api.library import library_routes
from ex3_ui.api.looking import looking_routes
from ex3_ui.api.people import people_routes
from ex3_ui.api.styles import style_routes
from ex3_ui.guard import Guard, is_loopback
from ex3_ui.messages import EXPECTED, explain, without_paths

_STATIC = Path(__file__).with_name("static")
_PORTS = range(7860, 7880)


def _refuse(request: Request, error: Exception) -> JSONResponse:
    owner = getattr(request.state, "standing", None) == "owner"
    message = explain(error) if owner else without_paths(explain(error))
    return JSONResponse({"error": message}, 429 if isinstance(error, TooManyAttemptsError) else 400)


@contextmanager
def application(studio: Studio, exposed: bool = False) -> Iterator[FastAPI]:
    with tempfile.TemporaryDirectory(prefix="ex3-") as uploads:
        # Gradio reads these from the environment. Its usual folder is shared, and served.
        os.environ |= {"GRADIO_TEMP_DIR": uploads, "GRADIO_ANALYTICS_ENABLED": "False"}
        from ex3_ui.pages.shell import mount_pages

        app = FastAPI(openapi_url=None)
        app.state.studio = studio
        for kind in EXPECTED:
            app.add_exception_handler(kind, _refuse)
        for routes in (
            library_routes,
            people_routes,
            arrival_routes,
            looking_routes,
            book_routes,
            insight_routes,
            style_routes,
        ):
            app.include_router(routes(studio))
        app.mount("/ex3", StaticFiles(directory=_STATIC))
        app.mount("/vis", StaticFiles(packages=[("pyvis", "lib/vis-9.1.2")]))
        # Gradio's page links to this address. Ours makes the studio installable as a window.
        app.get("/manifest.json")(lambda: FileResponse(_STATIC / "manifest.json"))
        mount_pages(app, studio)
        app.add_middleware(Guard, studio=studio, exposed=exposed)
        yield app


def listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in _PORTS if port is None else (port,):
        with suppress(OSError):
            listener = socket.create_server((host, candidate), family=family)
            # asyncio does not set it for such a socket, and each answer would then wait 40 ms.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            return listener
    raise UserError(f"Port {port or _PORTS[0]} of {host} is not free; choose another with --port.")


def web_server(app: FastAPI, cert: Path | None = None, key: Path | None = None) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        log_level="critical",
        timeout_graceful_shutdown=1,  # Event streams never end by themselves.
        ws="none",
        ssl_certfile=cert,
        ssl_keyfile=key,
    )
    try:
        config.load()
    except OSError as error:
        raise UserError(
            f"The certificate and key could not be used ({error.strerror}); give two PEM files."
        ) from error
    return uvicorn.Server(config)


def run(
    host: str, port: int | None, open_browser: bool, cert: Path | None, key: Path | None
) -> None:
    sys.setswitchinterval(0.001)  # A click must not wait behind a job's thread.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So as to save drafts, and back up.
    home, exposed = Home.find(), not is_loopback(host)
    if exposed and not People(home.people).owner:
        raise UserError(
            f"The studio will not listen on {host} without sign-in; run `ex3 people owner NAME`."
        )
    if key and not cert:
        raise UserError("A key needs its certificate; give that with --cert.")
    gc.disable()  # What the imports make lives to the end, and is slow to search.
    with (
        listen(host, port) as listener,
        Studio(home, Host(home, partial(LlamaEngine, give_way=True))) as studio,
        application(studio, exposed) as app,
        suppress(KeyboardInterrupt),
    ):
        gc.freeze()
        gc.enable()
        server, name = web_server(app, cert, key), f"[{host}]" if ":" in host else host
        name = socket.gethostname() if host in ("0.0.0.0", "::") else name
        address = f"http{'s' if cert else ''}://{name}:{listener.getsockname()[1]}/"
        print(f"Ex3 Studio is at {address} (Ctrl-C stops it)", flush=True)
        if exposed and not cert:
            print(
                "Without --cert, passwords and text cross the network in the clear.",
                file=sys.stderr,
            )
        if open_browser:
            webbrowser.open(address)
        server.run([listener])
