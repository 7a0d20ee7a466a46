"""The form that takes a manuscript in, ahead of the preview of its chapters."""

import shutil
import tempfile
from pathlib import Path

import gradio as gr

from ex3_studio.extract.arrival import Arrival
from ex3_studio.studio.studio import Studio
from ex3_ui.pages.component import component, told_plainly

_SHOW_PREVIEW = "(id) => { dispatchEvent(new CustomEvent('ex3-arrival', { detail: id })) }"


def import_form(studio: Studio) -> None:
    def receive(files: list[str]) -> tuple[str, None]:
        with told_plainly(), tempfile.TemporaryDirectory() as scratch:
            source = Path(files[0])
            if len(files) > 1:
                source = Path(scratch, "Manuscript")
                source.mkdir()
                for file in files:
                    shutil.copy(file, source)
            return studio.receive(Arrival.of(source)), None

    upload = gr.File(
        label="A manuscript (.docx, .epub, .md, .txt), a file for each chapter, "
        "or a zipped Scrivener or novelWriter project",
        file_count="multiple",
        height=170,
    )
    arrived = gr.Textbox(visible="hidden")
    component("preview")
    received = upload.upload(receive, upload, [arrived, upload])
    received.success(None, arrived, js=_SHOW_PREVIEW)
    received.failure(lambda: None, None, upload)
