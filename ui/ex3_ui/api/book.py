"""Routes that change an open book, set the model to work on it, or export it."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Response, UploadFile
from pydantic import ConfigDict, validate_call

from ex3_models.errors import UserError
from ex3_studio.book import (
    arranging,
    editing,
    entities,
    history,
    parts,
    proposals,
    reliance,
    replacing,
)
from ex3_studio.extract.arrival import Arrival
from ex3_studio.formats.export import exported
from ex3_studio.insight.conflicts import set_at_odds
from ex3_studio.insight.continuity.checking import propose_spelling
from ex3_studio.insight.continuity.slips import dismiss_slip
from ex3_studio.plot.edits import answer_suggestion, edit_plot
from ex3_studio.plot.outlining import make_outline
from ex3_studio.prompts.inspecting import override_template
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.library import file_name
from ex3_studio.studio.studio import Studio
from ex3_studio.studio.tasks import Task

_CHANGES: tuple[Callable[..., object], ...] = (
    editing.save,
    editing.set_options,
    editing.add,
    editing.approve,
    editing.delete,
    editing.restore,
    arranging.move,
    arranging.nudge,
    arranging.split,
    arranging.merge_next,
    arranging.set_cut,
    history.restore_version,
    history.take_snapshot,
    history.restore_snapshot,
    history.undo,
    reliance.dismiss,
    replacing.replace,
    override_template,
    parts.make_parts,
    proposals.accept,
    proposals.reject,
    proposals.keep_borrowed,
    entities.save_entity,
    entities.delete_entity,
    entities.merge_entities,
    entities.restore_entity,
    entities.correct_fact,
    entities.hide_fact,
    edit_plot,
    answer_suggestion,
    make_outline,
    dismiss_slip,
    propose_spelling,
    entities.enter_person,
    set_at_odds,
)


def attachment(data: bytes, name: str) -> Response:
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(data, media_type="application/octet-stream", headers=disposition)


def book_routes(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/api/books/{name}")
    At = Annotated[Desk, Depends(studio.desk)]  # noqa: N806
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
    changes = {function.__name__: checked(function) for function in _CHANGES}

    @routes.post("/change/{operation}")
    def change(desk: At, operation: str, arguments: dict[str, Any]) -> object:
        if operation not in changes:
            raise UserError("The page is older than the studio; reload it.")
        return {"result": changes[operation](desk.book, **arguments), "version": desk.book.version}

    @routes.post("/lorebook")
    def lorebook(desk: At, file: UploadFile) -> int:
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, file_name(file.filename or ""))
            with path.open("wb") as copy:
                shutil.copyfileobj(file.file, copy)
            return Arrival.of(path).join(desk.book)

    @routes.post("/start")
    def start(desk: At, task: Task) -> str:
        return desk.start(task).id

    @routes.post("/stop")
    def stop(desk: At) -> None:
        desk.stop()

    @routes.get("/export")
    def export(desk: At, extension: str, chapters: str = "", bible: bool = False) -> Response:
        state = desk.book.state
        data = exported(state, extension, chapters, bible)
        name = file_name(state.outline.root.title + (" bible" if bible else "")) + extension
        return attachment(data, name)

    return routes
