"""What a guest may ask for. Whatever is not listed here is the owner's alone."""

import re
from typing import Annotated

from fastapi import Depends, Request

from ex3_studio.studio.people import Person
from ex3_studio.studio.seat import Seat, Standing
from ex3_studio.studio.studio import Studio

SESSION_COOKIE = "ex3-session"
BEFORE_SIGN_IN = {("POST", "/api/sign-in"), ("POST", "/api/join"), ("GET", "/join")}
PAGES = {"/", "/desk"}
"""A guest has these without Gradio, whose own routes then need not be trusted with guests."""

_ANY_GUEST = re.compile(
    r"GET /(ex3/[\w./-]+|vis/vis-network\.min\.js|manifest\.json|guest|api/(library|me))"
    r"|POST /api/sign-out"
)
_IN_A_BOOK = re.compile("/api/books/([^/]+)/(.+)")
_ID = "[a-z0-9-]+"
# The first that fits decides.
_NEEDS: list[tuple[str, Standing]] = [
    (f"GET (outline|events|search|entities(/{_ID})?|nodes/{_ID}(/scenes)?)", "reader"),
    ("POST presence", "reader"),
    (f"GET nodes/{_ID}/(versions(/[0-9]+)?|authorship)", "editor"),
    ("GET (awaiting|plot|slips|past|authorship|export|insights(/(graph|link|phrase))?)", "editor"),
    ("POST change/(comment|reply|resolve|suggest_prose|suggest_outline|withdraw)", "editor"),
    ("POST (start|stop|review|insights/(start|stop))", "editor"),
    ("POST change/override_template", "owner"),  # A template is a program.
    (f"GET (templates|nodes/{_ID}/prompt)", "author"),
    ("POST (change/[a-z_]+|lorebook)", "author"),
]


def need(method: str, path: str) -> tuple[str | None, Standing]:
    """The book that a request is about, if any, and the standing that it takes."""
    if _ANY_GUEST.fullmatch(f"{method} {path}"):
        return None, "reader"
    if found := _IN_A_BOOK.fullmatch(path):
        fitting = (needed for form, needed in _NEEDS if re.fullmatch(form, f"{method} {found[2]}"))
        return found[1], next(fitting, "owner")
    return None, "owner"


def _visitor(request: Request) -> Person:
    person: Person = request.state.person
    return person


def _seat(request: Request, name: str) -> Seat:
    studio: Studio = request.app.state.studio
    return Seat(studio.desk(name), request.state.person.name, request.state.standing)


Visitor = Annotated[Person, Depends(_visitor)]
At = Annotated[Seat, Depends(_seat)]
