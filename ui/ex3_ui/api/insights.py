"""Routes that measure a book, or two sets of books."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import JSONResponse

from ex3_models.errors import UserError
from ex3_studio.insight.network import Unit
from ex3_studio.insight.survey import Survey, models_for
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.studio import Studio
from ex3_ui.access import At
from ex3_ui.views.insights import insights_view, phrase_view
from ex3_ui.views.jobs import job_view
from ex3_ui.views.network import graph_view, link_view, network_view

Names = Annotated[list[str], Body()]


def _with_network(desk: Desk) -> Survey:
    if not ((survey := desk.surveyor.survey) and survey.networks):
        raise UserError("The network has not been worked out yet.")
    return survey


def insight_routes(studio: Studio) -> APIRouter:
    routes, book = APIRouter(prefix="/api"), "/books/{name}/insights"

    @routes.get(book)
    def insights(seat: At, unit: Unit = "hundredth") -> Response:
        state, survey = seat.state, seat.desk.surveyor.survey
        models = models_for(studio.host, state.settings.language)
        view = {"download": sum(model.megabytes for model in models if not model.ready)}
        if survey:
            view |= insights_view(survey, state, unit) | network_view(survey, state)
        return JSONResponse(view)

    @routes.post(f"{book}/start")
    def start(seat: At) -> None:
        models = models_for(studio.host, seat.state.settings.language)
        if seat.standing != "owner" and not all(model.ready for model in models):
            raise UserError("That needs models which the owner has not downloaded yet.")
        seat.desk.surveyor.start()

    @routes.post(f"{book}/stop")
    def stop(seat: At) -> None:
        seat.desk.surveyor.stop()

    @routes.get(f"{book}/graph")
    def graph(seat: At, unit: Unit, chapters: int) -> Response:
        return JSONResponse(graph_view(_with_network(seat.desk), unit, chapters))

    @routes.get(f"{book}/link")
    def link(seat: At, unit: Unit, one: int, other: int) -> Response:
        return JSONResponse(link_view(_with_network(seat.desk), unit, (one, other)))

    @routes.get(f"{book}/phrase")
    def phrase(seat: At, phrase: Annotated[str, Query(min_length=1)]) -> Response:
        return JSONResponse(phrase_view(seat.state, phrase))

    @routes.post("/comparison")
    def compare(one: Names, other: Names) -> None:
        studio.compare(one, other)

    @routes.post("/comparison/stop")
    def stop_comparing() -> None:
        if studio.comparison:
            studio.comparison.job.stop.set()

    @routes.get("/comparison")
    def comparison() -> object:
        found = studio.comparison
        return found and {"job": job_view(found.job), "rows": list(map(asdict, found.differences))}

    return routes
