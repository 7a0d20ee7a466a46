"""The pages that are not Gradio's: signing in, and the frame of a guest's. No text is put in."""

from pathlib import Path
from typing import Literal

from starlette.responses import HTMLResponse


def plain_page(name: Literal["sign_in", "guest"], status: int = 200) -> HTMLResponse:
    return HTMLResponse(Path(__file__).with_name(f"{name}.html").read_bytes(), status)
