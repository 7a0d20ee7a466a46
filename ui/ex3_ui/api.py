"""The JSON routes that the pages' scripts call. Each hands over to one function of the studio."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Body, Depends, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import ConfigDict, validate_call

from ex3_models.errors import UserError
from ex3_studio.book import editing, entities, proposals
from ex3_studio.formats.export import exported
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.library import file_name
from ex3_studio.studio.studio import Studio
from ex3_studio.studio.tasks import Task
from ex3_ui.views.cast import entity_view, whole_cast
from ex3_ui.views.jobs import desk_view, job_view
from ex3_ui.views.models import offers
from ex3_ui.views.node import node_view
from ex3_ui.views.outline import outline_view

_CHANGES: tuple[Callable[..., object], ...] = (
    editing.save,
    editing.set_options,
    editing.add,
    editing.approve,
    editing.delete,
    editing.restore,
    proposals.accept,
    proposals.reject,
    entities.save_entity,
    entities.delete_entity,
    entities.merge_entities,
    entities.correct_fact,
)
_EVENT_SECONDS = 0.04


def library_routes(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/library")
    def library() -> object:
        return studio.library.spines()

    @routes.get("/models")
    def models() -> object:
        return offers(studio.host)

    @routes.post("/models/choose")
    def choose(name: Annotated[str, Body(embed=True)]) -> str:
        return studio.choose_model(name).id

    @routes.post("/models/stop")
    def stop() -> None:
        if studio.download:
            studio.download.stop.set()

    @routes.get("/events")
    def events(book: str | None = None) -> StreamingResponse:
        """Says how things stand at each change, so a tab that was away has missed nothing."""
        if book:
            studio.desk(book)  # Opening it may take a moment, or fail: not in the event loop.

        async def changes() -> AsyncIterator[str]:
            last = None
            while True:
                now = {"download": job_view(studio.download)}
                now |= desk_view(studio.desk(book)) if book else {}
                if now != last:
                    yield f"data: {json.dumps(last := now)}\n\n"
                await asyncio.sleep(_EVENT_SECONDS)

        return StreamingResponse(changes(), media_type="text/event-stream")

    return routes


def book_routes(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/api/books/{name}")
    At = Annotated[Desk, Depends(studio.desk)]  # noqa: N806
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
    changes = {function.__name__: checked(function) for function in _CHANGES}

    @routes.get("/outline")
    def outline(desk: At) -> Response:
        return JSONResponse(outline_view(desk.book.state))

    @routes.get("/nodes/{node}")
    def node(desk: At, node: str) -> Response:
        version, state = desk.book.version, desk.book.state
        return JSONResponse(node_view(state, state.outline[node]) | {"version": version})

    @routes.get("/entities")
    def cast(desk: At) -> Response:
        return JSONResponse(whole_cast(desk.book.state))

    @routes.get("/entities/{entity}")
    def entity(desk: At, entity: str) -> Response:
        state = desk.book.state
        return JSONResponse(entity_view(state, entities.find(state, entity)))

    @routes.post("/change/{operation}")
    def change(desk: At, operation: str, arguments: dict[str, Any]) -> object:
        if operation not in changes:
            raise UserError("The page is older than the studio; reload it.")
        return {"result": changes[operation](desk.book, **arguments), "version": desk.book.version}

    @routes.post("/start")
    def start(desk: At, task: Task) -> str:
        return desk.start(task).id

    @routes.post("/stop")
    def stop(desk: At) -> None:
        desk.stop()

    @routes.get("/export")
    def export(desk: At, extension: str) -> Response:
        state = desk.book.state
        data, name = exported(state, extension), file_name(state.outline.root.title) + extension
        disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
        return Response(data, media_type="application/octet-stream", headers=disposition)

    return routes
