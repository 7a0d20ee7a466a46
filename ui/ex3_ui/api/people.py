"""Routes for signing in and out, and for the owner's invitations."""

from typing import Annotated

from fastapi import APIRouter, Body, Request, Response
from fastapi.responses import JSONResponse

from ex3_studio.studio.people import SESSION_SECONDS, Role
from ex3_studio.studio.studio import Studio
from ex3_ui.access import SESSION_COOKIE, Visitor
from ex3_ui.pages.plain import plain_page

Text = Annotated[str, Body(embed=True)]


def _address(request: Request) -> str:
    return request.client.host if request.client else ""


def _signed_in(request: Request, session: str) -> Response:
    response, secure = JSONResponse(None), request.url.scheme == "https"
    response.set_cookie(SESSION_COOKIE, session, SESSION_SECONDS, secure=secure, httponly=True)
    return response


def people_routes(studio: Studio) -> APIRouter:
    routes, people = APIRouter(), studio.people
    routes.get("/join")(lambda: plain_page("sign_in"))
    routes.get("/guest")(lambda: plain_page("guest"))

    @routes.post("/api/sign-in")
    def sign_in(request: Request, name: Text, password: Text) -> Response:
        return _signed_in(request, people.sign_in(name, password, _address(request)))

    @routes.post("/api/join")
    def join(request: Request, token: Text, password: Text) -> Response:
        return _signed_in(request, people.join(token, password, _address(request)))

    @routes.post("/api/sign-out")
    def sign_out(request: Request) -> None:
        people.sign_out(request.cookies.get(SESSION_COOKIE, ""))

    @routes.get("/api/me")
    def me(person: Visitor) -> object:
        return person.model_dump(include={"name", "owner"})

    @routes.post("/api/people/owner")
    def owner(request: Request, name: Text, password: Text) -> Response:
        people.set_owner(name, password)
        return _signed_in(request, people.sign_in(name, password, _address(request)))

    @routes.get("/api/people")
    def invited(book: str) -> object:
        return [
            {"name": person.name, "role": role, "joined": bool(person.password)}
            for person in people.everyone
            if not person.owner and (role := studio.standing(person, book))
        ]

    @routes.post("/api/people/invite")
    def invite(name: Text, book: Text, role: Annotated[Role, Body()]) -> str:
        return people.invite(name, book, role, studio.library.begun(book))

    @routes.post("/api/people/revoke")
    def revoke(name: Text, book: Text) -> None:
        people.revoke(name, book)

    return routes
