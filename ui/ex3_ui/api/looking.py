"""Routes that look into an open book and change nothing."""

from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.responses import JSONResponse

from ex3_studio.book import entities
from ex3_studio.book.authorship import Authorship
from ex3_studio.book.replacing import Query
from ex3_studio.prompts import templates
from ex3_studio.studio.studio import Studio
from ex3_studio.studio.tasks import Task, needs_writer
from ex3_ui.access import At
from ex3_ui.views import changes
from ex3_ui.views.cast import entity_view, whole_cast
from ex3_ui.views.node import node_view, scenes_view
from ex3_ui.views.outline import outline_view
from ex3_ui.views.plot import plot_view
from ex3_ui.views.review import awaiting_view
from ex3_ui.views.slips import slips_view

_UNTIL_A_CLICK_SECONDS = 0.4


def looking_routes(studio: Studio) -> APIRouter:
    # Given a response, FastAPI does not walk the whole answer again to encode it.
    routes = APIRouter(prefix="/api/books/{name}")

    @routes.get("/outline")
    def outline(seat: At) -> Response:
        return JSONResponse(outline_view(seat.state) | {"today": seat.desk.words_today})

    @routes.get("/nodes/{node}")
    def node(seat: At, node: str, ahead: bool = False) -> Response:
        if ahead and seat.standing == "owner":
            # Even at the lowest priority, a model's use of memory slows the browser.
            studio.host.rest(_UNTIL_A_CLICK_SECONDS)
        state = seat.state
        return JSONResponse(node_view(state, state.outline[node]))

    @routes.get("/nodes/{node}/scenes")
    def scenes(seat: At, node: str) -> Response:
        state = seat.state
        return JSONResponse(scenes_view(state, state.outline[node]))

    @routes.get("/nodes/{node}/versions")
    def versions(seat: At, node: str) -> Response:
        return JSONResponse(changes.versions_view(seat.desk.book, node, seat.name))

    @routes.get("/nodes/{node}/versions/{changeset}")
    def version(seat: At, node: str, changeset: int) -> Response:
        return JSONResponse(changes.version_view(seat.desk.book, node, changeset))

    @routes.get("/nodes/{node}/authorship")
    def credit(seat: At, node: str) -> Response:
        text = seat.state.text(node)
        return JSONResponse(
            {"text": text, "ranges": Authorship.of(seat.desk.book).by_model(text)[1]}
        )

    @routes.get("/nodes/{node}/prompt")
    def prompt(seat: At, node: str) -> Response:
        return JSONResponse(seat.desk.inspect(node))

    @routes.get("/templates")
    def prompt_templates(seat: At) -> Response:
        settings = seat.state.settings
        return JSONResponse(
            {"usual": templates.packaged(settings.language), "own": settings.templates}
        )

    @routes.get("/entities")
    def cast(seat: At) -> Response:
        return JSONResponse(whole_cast(seat.state))

    @routes.get("/entities/{entity}")
    def entity(seat: At, entity: str) -> Response:
        state = seat.state
        return JSONResponse(entity_view(state, entities.find(state, entity)))

    @routes.get("/search")
    def search(seat: At, query: Annotated[Query, Depends()]) -> Response:
        return JSONResponse(changes.search_view(seat.state, query))

    @routes.get("/plot")
    def plot(seat: At) -> Response:
        return JSONResponse(plot_view(seat.state))

    @routes.get("/slips")
    def slips(seat: At) -> Response:
        state = seat.state
        lacking = not (studio.host.entailment.ready or needs_writer(Task("check"), state))
        download = f"{studio.host.entailment.megabytes} MB" if lacking else ""
        return JSONResponse({"findings": slips_view(state), "download": download})

    @routes.get("/awaiting")
    def awaiting(seat: At) -> Response:
        return JSONResponse(awaiting_view(seat.state))

    @routes.get("/past")
    def past(seat: At) -> Response:
        return JSONResponse(changes.past_view(seat.state))

    @routes.get("/authorship")
    def authorship(seat: At) -> Response:
        return JSONResponse(changes.authorship_report(seat.desk.book))

    return routes
