"""Routes that look into an open book and change nothing."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.responses import JSONResponse

from ex3_studio.book import entities
from ex3_studio.book.authorship import Authorship
from ex3_studio.book.replacing import Query
from ex3_studio.prompts import templates
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.studio import Studio
from ex3_studio.studio.tasks import Task, needs_writer
from ex3_ui.views import changes
from ex3_ui.views.cast import entity_view, whole_cast
from ex3_ui.views.node import node_view, scenes_view
from ex3_ui.views.outline import outline_view
from ex3_ui.views.plot import plot_view
from ex3_ui.views.slips import slips_view

_UNTIL_A_CLICK_SECONDS = 0.4


def looking_routes(studio: Studio) -> APIRouter:
    # Given a response, FastAPI does not walk the whole answer again to encode it.
    routes = APIRouter(prefix="/api/books/{name}")
    At = Annotated[Desk, Depends(studio.desk)]  # noqa: N806

    @routes.get("/outline")
    def outline(desk: At) -> Response:
        return JSONResponse(outline_view(desk.book.state) | {"today": desk.words_today})

    @routes.get("/nodes/{node}")
    def node(desk: At, node: str, ahead: bool = False) -> Response:
        if ahead:  # Even at the lowest priority, a model's use of memory slows the browser.
            studio.host.rest(_UNTIL_A_CLICK_SECONDS)
        version, state = desk.book.version, desk.book.state
        return JSONResponse(node_view(state, state.outline[node], version))

    @routes.get("/nodes/{node}/scenes")
    def scenes(desk: At, node: str) -> Response:
        version, state = desk.book.version, desk.book.state
        return JSONResponse(scenes_view(state, state.outline[node], version))

    @routes.get("/nodes/{node}/versions")
    def versions(desk: At, node: str) -> Response:
        return JSONResponse(changes.versions_view(desk.book, node))

    @routes.get("/nodes/{node}/versions/{changeset}")
    def version(desk: At, node: str, changeset: int) -> Response:
        return JSONResponse(changes.version_view(desk.book, node, changeset))

    @routes.get("/nodes/{node}/authorship")
    def credit(desk: At, node: str) -> Response:
        text = desk.book.state.text(node)
        return JSONResponse({"text": text, "ranges": Authorship.of(desk.book).by_model(text)[1]})

    @routes.get("/nodes/{node}/prompt")
    def prompt(desk: At, node: str) -> Response:
        return JSONResponse(desk.inspect(node))

    @routes.get("/templates")
    def prompt_templates(desk: At) -> Response:
        settings = desk.book.state.settings
        return JSONResponse(
            {"usual": templates.packaged(settings.language), "own": settings.templates}
        )

    @routes.get("/entities")
    def cast(desk: At) -> Response:
        return JSONResponse(whole_cast(desk.book.state))

    @routes.get("/entities/{entity}")
    def entity(desk: At, entity: str) -> Response:
        state = desk.book.state
        return JSONResponse(entity_view(state, entities.find(state, entity)))

    @routes.get("/search")
    def search(desk: At, query: Annotated[Query, Depends()]) -> Response:
        return JSONResponse(changes.search_view(desk.book.state, query))

    @routes.get("/plot")
    def plot(desk: At) -> Response:
        return JSONResponse(plot_view(desk.book.state))

    @routes.get("/slips")
    def slips(desk: At) -> Response:
        state = desk.book.state
        lacking = not (studio.host.entailment.ready or needs_writer(Task("check"), state))
        download = f"{studio.host.entailment.megabytes} MB" if lacking else ""
        return JSONResponse({"findings": slips_view(state), "download": download})

    @routes.get("/past")
    def past(desk: At) -> Response:
        return JSONResponse(changes.past_view(desk.book.state))

    @routes.get("/authorship")
    def authorship(desk: At) -> Response:
        return JSONResponse(changes.authorship_report(desk.book))

    return routes
