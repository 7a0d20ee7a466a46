"""The Gradio app: its pages, its theme, and the settings that keep it private."""

import warnings
from pathlib import Path

import gradio as gr
from fastapi import FastAPI

from ex3_studio.formats.source import MAX_FILE_BYTES
from ex3_studio.studio.studio import Studio
from ex3_ui.pages.bringing import import_form
from ex3_ui.pages.component import component
from ex3_ui.pages.new_book import new_book_form

_HEAD = '<link rel="stylesheet" href="/ex3/main.css"><link rel="modulepreload" href="/ex3/main.js">'


def _theme() -> gr.Theme:
    """Gradio's controls, in the colours of ui/web/styles/theme.css."""
    fonts = [gr.themes.Font(name) for name in ("Inter Variable", "system-ui", "sans-serif")]
    colours = {
        "body_background_fill": "var(--desk)",
        "body_text_color": "var(--ink)",
        "body_text_color_subdued": "var(--faint)",
        "background_fill_primary": "var(--paper)",
        "background_fill_secondary": "var(--desk)",
        "block_background_fill": "var(--paper)",
        "block_title_text_color": "var(--ink)",
        "border_color_primary": "var(--rule)",
        "input_background_fill": "var(--desk)",
        "input_placeholder_color": "var(--faint)",
        "button_primary_background_fill": "var(--accent)",
        "button_primary_background_fill_hover": "var(--accent)",
        "button_primary_text_color": "var(--paper)",
    }
    in_the_dark = {f"{name}_dark": colour for name, colour in colours.items()}
    theme = gr.themes.Base(
        primary_hue="teal",
        secondary_hue="teal",
        neutral_hue="stone",
        font=fonts,
        font_mono=gr.themes.Font("monospace"),
    )
    return theme.set(**colours, **in_the_dark, color_accent="var(--accent)")


def mount_pages(app: FastAPI, studio: Studio) -> None:
    with gr.Blocks(title="Ex3 Studio", analytics_enabled=False) as pages, gr.Column(elem_id="home"):
        component("library")
        with gr.Tab("New book"):
            new_book_form(studio, pages)
        with gr.Tab("Bring a manuscript"):
            import_form(studio)
        with gr.Tab("Teach a style"):
            component("styles")
        with gr.Tab("Compare books"):
            component("comparing")
        with gr.Tab("Models"):
            component("models")
    with pages.route("Desk", "/desk"):
        component("desk")
    warnings.filterwarnings("ignore", "SSR mode is not supported")  # Said even when it is off.
    gr.mount_gradio_app(
        app,
        pages,
        "/",
        theme=_theme(),
        head=_HEAD,
        favicon_path=str(Path(__file__).parents[1] / "static" / "icon.svg"),
        footer_links=[],
        run_history=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
        max_file_size=MAX_FILE_BYTES,
    )
