"""Markdown, in and out. Going out, what would be a link, a tag or a heading is escaped."""

import re
from pathlib import Path

from ex3_studio.formats.document import Document
from ex3_studio.formats.lines import blocks_of
from ex3_studio.formats.manuscript import Manuscript
from ex3_studio.formats.prose import Span, marked
from ex3_studio.formats.source import Allowance
from ex3_studio.formats.text import contents

_SPECIAL = re.compile(
    r"[\\*_`<\[\]~|]|&(?=#?\w+;)|^[#>+=-]|#$|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))[.)]",
    re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"---\n((?:\w[\w-]*:.*\n|[ -].*\n){1,100}?)(?:---|\.\.\.)\n")


def read(path: Path, allowance: Allowance) -> Document:
    """By lines, not by CommonMark, in which a novelist's indented paragraph is program code."""
    text = contents(path, allowance)
    front = _FRONT_MATTER.match(text)
    body = re.sub(r"^(?:> ?)+", "", text[front.end() if front else 0 :], flags=re.MULTILINE)
    document = Document(blocks_of(body, markdown=True))
    if front:
        fields = dict(re.findall(r"""^(\w+): *["']?(.*?)["']? *$""", front[1], re.MULTILINE))
        document.title, document.author = fields.get("title", ""), fields.get("author", "")
        kept = blocks_of(re.sub(r"^(title|author):.*\n", "", front[1], flags=re.MULTILINE))
        for block in kept:
            block.matter = True
        document.blocks[:0] = kept
    return document


def write(manuscript: Manuscript) -> bytes:
    blocks = [_heading(1, manuscript.title), marked([Span(manuscript.byline)], _SPECIAL)]
    for section in manuscript.sections:
        blocks += [_heading(section.depth + 1, section.heading)] if section.heading else []
        blocks += ["* * *" if p is None else marked(p, _SPECIAL) for p in section.flow]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _heading(level: int, text: str) -> str:
    return f"{'#' * min(level, 6)} {marked([Span(text)], _SPECIAL)}"
