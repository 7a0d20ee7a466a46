"""Routes for the library and the models, and the event stream."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.responses import StreamingResponse

from ex3_studio.book.backups import taken
from ex3_studio.studio.studio import Studio
from ex3_ui.access import At, Visitor
from ex3_ui.messages import without_paths
from ex3_ui.views.jobs import desk_view, job_view
from ex3_ui.views.models import offers

_EVENT_SECONDS, _REPEAT_SECONDS = 0.07, 5


def _stream(now: Callable[[], object]) -> StreamingResponse:
    """Says how things stand at each change, so a tab that was away has missed nothing."""

    async def changes() -> AsyncIterator[str]:
        last, sent = None, 0.0
        while True:
            # Said again now and then: a proxy drops a silent stream, and the guard checks each.
            if (state := now()) != last or time.monotonic() - sent > _REPEAT_SECONDS:
                last, sent = state, time.monotonic()
                yield f"data: {json.dumps(state)}\n\n"
            await asyncio.sleep(_EVENT_SECONDS)

    return StreamingResponse(changes(), media_type="text/event-stream")


def library_routes(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/api")

    @routes.get("/library")
    def library(person: Visitor) -> object:
        spines = studio.library.spines()
        if person.owner:
            return [asdict(spine) | studio.reading_of(spine.name) for spine in spines]
        shared = (spine for spine in spines if studio.standing(person, spine.name))
        return [asdict(s) | {"unread": 0, "problem": without_paths(s.problem)} for s in shared]

    @routes.post("/library/queue")
    def queue(name: Annotated[str, Body()], wanted: Annotated[bool, Body()]) -> None:
        studio.queue(name, wanted)

    @routes.get("/library/backups")
    def backups(name: str) -> object:
        files = studio.library.backups(name).values()
        return [{"backup": file.name, "time": taken(file).timestamp()} for file in files]

    @routes.post("/library/restore")
    def restore(name: Annotated[str, Body()], backup: Annotated[str, Body()]) -> str:
        return studio.library.restore(name, backup)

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
    def events() -> StreamingResponse:
        def now() -> object:
            training = job_view(studio.school.job)
            training = training and training | {"name": studio.school.pupil}
            return {"download": job_view(studio.download), "training": training}

        return _stream(now)

    @routes.get("/books/{name}/events")
    def events_of_book(seat: At, name: str) -> StreamingResponse:
        def now() -> object:
            studio.desk(name).attend(seat.name)  # Which also keeps the book open.
            return desk_view(seat)

        return _stream(now)

    return routes
