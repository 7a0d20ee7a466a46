"""Where Gradio meets the studio's own scripts and errors."""

import html
from collections.abc import Iterator
from contextlib import contextmanager

import gradio as gr

from ex3_ui.messages import EXPECTED, explain

OPEN_BOOK = "(name) => { if (name) location.href = '/desk?book=' + encodeURIComponent(name) }"


def component(name: str) -> gr.HTML:
    """A place for a component of ui/web. No text of a book passes through its template."""
    return gr.HTML(
        html_template="<div></div>",
        js_on_load=f"import('/ex3/main.js').then((ex3) => ex3.mount('{name}', element.firstChild))",
        apply_default_css=False,
    )


@contextmanager
def told_plainly() -> Iterator[None]:
    try:
        yield
    except EXPECTED as error:
        # Gradio takes a message for HTML.
        raise gr.Error(html.escape(explain(error)), print_exception=False) from error
