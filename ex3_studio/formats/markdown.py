"""Markdown. What would be a link, a tag or a heading to a reader of it is escaped."""

import re

from ex3_studio.formats.manuscript import Manuscript
from ex3_studio.formats.prose import Span, marked

_SPECIAL = re.compile(
    r"[\\*_`<\[\]~|]|&(?=#?\w+;)|^[#>+=-]|#$|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))[.)]",
    re.MULTILINE,
)


def write(manuscript: Manuscript) -> bytes:
    blocks = [_heading(1, manuscript.title)]
    for section in manuscript.sections:
        blocks.append(_heading(section.depth + 1, section.heading))
        for number, scene in enumerate(section.scenes):
            blocks += ["* * *"] if number else []
            blocks += [marked(paragraph, _SPECIAL) for paragraph in scene]
    return ("\n\n".join(blocks) + "\n").encode()


def _heading(level: int, text: str) -> str:
    return f"{'#' * min(level, 6)} {marked([Span(text)], _SPECIAL)}"
