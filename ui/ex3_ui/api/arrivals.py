"""Routes for a manuscript between its upload and the author's yes."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends

from ex3_studio.extract.arrival import Arrival
from ex3_studio.studio.studio import Studio
from ex3_ui.views.arrival import arrival_view, paragraphs_view

Place = Annotated[int, Body(embed=True)]


def arrival_routes(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/api/arrivals/{key}")
    Waiting = Annotated[Arrival, Depends(studio.arrival)]  # noqa: N806

    @routes.get("/sections")
    def sections(arrival: Waiting) -> object:
        return arrival_view(arrival)

    @routes.get("/paragraphs")
    def paragraphs(arrival: Waiting, at: int) -> object:
        return paragraphs_view(arrival, at)

    @routes.post("/merge")
    def merge(arrival: Waiting, at: Place) -> None:
        arrival.merge(at)

    @routes.post("/split")
    def split(arrival: Waiting, at: Place) -> None:
        arrival.split(at)

    @routes.post("/kind")
    def kind(
        arrival: Waiting,
        at: Place,
        kind: Annotated[Literal["part", "chapter", "scene", "matter"], Body()],
    ) -> None:
        arrival.rename_kind(at, kind)

    @routes.post("/accept")
    def accept(arrival: Waiting, title: Annotated[str, Body(embed=True)]) -> str:
        path = studio.library.free_path(title)
        arrival.create(path, title)
        return path.name

    return routes
