"""Plain text, in and out."""

from pathlib import Path

from ex3_studio.formats.document import Document
from ex3_studio.formats.lines import blocks_of
from ex3_studio.formats.manuscript import Manuscript
from ex3_studio.formats.prose import stored
from ex3_studio.formats.source import MAX_PARAGRAPHS, Allowance, require_not_mislabelled, too_large
from ex3_studio.text import decode


def contents(path: Path, allowance: Allowance) -> str:
    require_not_mislabelled(path)
    text = decode(allowance.read(path), path.name)
    if text.count("\n") > MAX_PARAGRAPHS:
        raise too_large(path.name, f"{MAX_PARAGRAPHS:,} lines")
    return text


def read(path: Path, allowance: Allowance) -> Document:
    return Document(blocks_of(contents(path, allowance)))


def write(manuscript: Manuscript) -> bytes:
    blocks = [manuscript.title, manuscript.byline]
    for section in manuscript.sections:
        blocks += [f"\n\n\n{section.heading}\n"] if section.heading else []
        blocks += [
            "* * *" if paragraph is None else stored(paragraph) for paragraph in section.flow
        ]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()
