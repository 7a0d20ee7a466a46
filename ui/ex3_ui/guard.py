"""The one door of the server: every route, stream and file is reached through it."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ex3_models.errors import UserError
from ex3_studio.formats.source import MAX_FILE_BYTES, MAX_TEXT_BYTES
from ex3_studio.studio.people import Person
from ex3_studio.studio.seat import reaches
from ex3_studio.studio.studio import Studio
from ex3_ui.access import BEFORE_SIGN_IN, PAGES, SESSION_COOKIE, need
from ex3_ui.pages.plain import plain_page

_HEADERS = {
    # Gradio needs inline scripts and eval. What matters is that nothing is fetched from outside.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_STRANGERS_BYTES = 16_000


class _RevokedError(Exception):
    pass


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _is_ours(headers: Headers, by_any_name: bool) -> bool:
    """False for a request that another site's page made, by a DNS trick or openly.

    With sign-in, the trick gains nothing: that site's name has no cookie.
    """
    host = headers.get("host", "")
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    # Images and scripts are fetched with no Origin. A link to the studio may be followed.
    embedded = headers.get("sec-fetch-site") in ("cross-site", "same-site") and (
        headers.get("sec-fetch-dest") != "document"
    )
    own_page = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
    return (by_any_name or is_loopback(name)) and own_page and not embedded


def _refusal(message: str, status: int) -> Response:
    return JSONResponse({"error": message}, status)


def _too_long(headers: Headers, most: int) -> Response | None:
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > most:
        return _refusal(f"A request must state its length, of {most:,} bytes at most.", 413)
    return None


class Guard:
    def __init__(self, app: ASGIApp, studio: Studio, exposed: bool) -> None:
        """`exposed`: beyond loopback, where losing the list of people must not let everyone in."""
        self._app, self._studio, self._exposed = app, studio, exposed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        asked, streaming = dict(scope), False

        async def send_guarded(message: Message) -> None:
            nonlocal streaming
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if asked["path"].startswith("/api/") or asked["path"] in PAGES:
                    headers["Cache-Control"] = "no-store"
                streaming = headers.get("content-type", "").startswith("text/event-stream")
            elif streaming and (
                self._refuse(again := dict(asked))
                or again["state"]["standing"] != scope["state"]["standing"]
            ):
                await send({"type": "http.response.body"})
                raise _RevokedError
            await send(message)

        with suppress(_RevokedError):
            await (self._refuse(scope) or self._app)(scope, receive, send_guarded)

    def _refuse(self, scope: Scope) -> Response | None:
        """A request that is let in is told who made it."""
        try:
            signing_in = bool(self._studio.people.owner) or self._exposed
        except UserError as error:
            return _refusal(str(error), 503)
        connection, method, path = HTTPConnection(scope), scope.get("method", ""), scope["path"]
        if not _is_ours(connection.headers, by_any_name=signing_in):
            return _refusal("The studio answers only its own page.", 403)
        if (method, path) in BEFORE_SIGN_IN:
            return _too_long(connection.headers, _STRANGERS_BYTES)
        session = connection.cookies.get(SESSION_COOKIE, "")
        person = (
            self._studio.people.by_session(session) if signing_in else Person(name="", owner=True)
        )
        if not person:
            wants_a_page = method == "GET" and path in PAGES
            return (
                plain_page("sign_in", 401)
                if wants_a_page
                else _refusal("You are not signed in; reload the page to sign in.", 401)
            )
        if not person.owner and path in PAGES:
            scope["path"] = path = "/guest"
        book, needed = need(method, path)
        standing = self._studio.standing(person, book)
        if not (standing and reaches(standing, needed)):
            return _refusal("You have not been invited to do that.", 403)
        scope["state"] = {**scope.get("state", {}), "person": person, "standing": standing}
        return _too_long(connection.headers, MAX_FILE_BYTES if person.owner else MAX_TEXT_BYTES)
