"""Routes that change an open book, set the model to work on it, or export it."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Body, Response, UploadFile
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
from ex3_studio.book.records import Id
from ex3_studio.extract.arrival import Arrival
from ex3_studio.formats.export import exported
from ex3_studio.insight.conflicts import set_at_odds
from ex3_studio.insight.continuity.checking import propose_spelling
from ex3_studio.insight.continuity.slips import dismiss_slip
from ex3_studio.plot.edits import answer_suggestion, edit_plot
from ex3_studio.plot.outlining import make_outline
from ex3_studio.prompts.inspecting import override_template
from ex3_studio.review import amendments, comments
from ex3_studio.studio.library import file_name
from ex3_studio.studio.studio import Studio
from ex3_studio.studio.tasks import Task
from ex3_ui.access import At

CHANGES: tuple[Callable[..., object], ...] = (
    editing.save,
    editing.set_options,
    editing.add,
    editing.approve,
    editing.delete,
    editing.restore,
    editing.ban,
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
    comments.comment,
    comments.reply,
    comments.resolve,
    amendments.suggest_prose,
    amendments.suggest_outline,
    amendments.withdraw,
    amendments.accept_amendments,
    amendments.reject_amendments,
)


def attachment(data: bytes, name: str) -> Response:
    disposition = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(data, media_type="application/octet-stream", headers=disposition)


@contextmanager
def _saved(file: UploadFile) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, file_name(file.filename or ""))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        yield path


def book_routes(studio: Studio) -> APIRouter:
    routes = APIRouter(prefix="/api/books/{name}")
    checked = validate_call(config=ConfigDict(arbitrary_types_allowed=True))
    changes = {function.__name__: checked(function) for function in CHANGES}

    @routes.post("/change/{operation}")
    def change(seat: At, operation: str, arguments: dict[str, Any]) -> object:
        if operation not in changes:
            raise UserError("The page is older than the studio; reload it.")
        with (book := seat.desk.book).signed(seat.name):
            return {"result": changes[operation](book, **arguments), "version": book.version}

    @routes.post("/lorebook")
    def lorebook(seat: At, file: UploadFile) -> int:
        with _saved(file) as path:
            arrival = Arrival.of(path)
        with seat.desk.book.signed(seat.name):
            return arrival.join(seat.desk.book)

    @routes.post("/review")
    def review(seat: At, file: UploadFile) -> tuple[int, int]:
        from ex3_studio.review.word import read_review

        with _saved(file) as path:  # An editor cannot send marks in under another's name.
            by = seat.name if seat.standing == "editor" else ""
            return read_review(seat.desk.book, path, by, sender=seat.name)

    @routes.post("/presence")
    def presence(seat: At, node: Annotated[Id, Body(embed=True)]) -> None:
        seat.desk.attend(seat.name, node)

    @routes.post("/start")
    def start(seat: At, task: Task) -> str:
        return seat.start(task, studio.host).id

    @routes.post("/stop")
    def stop(seat: At) -> None:
        seat.stop()

    @routes.get("/export")
    def export(
        seat: At, extension: str, chapters: str = "", bible: bool = False, comments: bool = False
    ) -> Response:
        data = exported(state := seat.state, extension, chapters, bible, comments)
        name = file_name(state.outline.root.title + (" bible" if bible else "")) + extension
        return attachment(data, name)

    return routes
