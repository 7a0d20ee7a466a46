"""The little markup that a scene has: italics, bold and line breaks. All else is text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from markdown_it import MarkdownIt

from ex3_models.words import HAN

# One press of Enter ends a paragraph, unless the line ends in two spaces or the sentence goes on.
_PARAGRAPH_END = re.compile(r"\n\s*\n|(?<!  )\n(?![a-z])|(?<=[.!?\"”])\n")
_SPECIAL = re.compile(r"\\(?=[!-/:-@\[-`{-~]|$)|\*|(?<![^\W_])_|_(?![^\W_])")
_HAIR = "\u200a"  # To CommonMark, a space.
_BEFORE_MARK = re.compile(f"(?<=[{HAN}])(?=[*_]+[^\\w\\s*])")
_AFTER_MARK = re.compile(f"([^\\w\\s*\\\\][*_]+)(?=[{HAN}])")


class Span(NamedTuple):
    text: str
    """A line break in it stays inside the paragraph."""
    italic: bool = False
    bold: bool = False


Paragraph = list[Span]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("zero").enable(["emphasis", "escape", "newline"])


def paragraphs(text: str) -> Iterator[Paragraph]:
    for source in filter(None, map(str.strip, _PARAGRAPH_END.split(text))):
        yield spans(source) if re.search(r"[*_\\\n]", source) else [Span(source)]


def spans(source: str) -> Paragraph:
    # CommonMark wants a space beside a mark that touches punctuation, and Chinese has none.
    source = _AFTER_MARK.sub(rf"\1{_HAIR}", _BEFORE_MARK.sub(_HAIR, source))
    found, italic, bold = [], 0, 0
    for token in _parser().parseInline(source)[0].children or ():
        italic += token.nesting if token.tag == "em" else 0
        bold += token.nesting if token.tag == "strong" else 0
        text = {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content)
        found.append(Span(text.replace(_HAIR, ""), italic > 0, bold > 0))
    return joined(found)


def joined(pieces: Iterable[Span]) -> Paragraph:
    """Neighbours of one style as one span."""
    groups = groupby((span for span in pieces if span.text), key=lambda span: span[1:])
    return [Span("".join(span.text for span in group), *style) for style, group in groups]


def plain(paragraph: Paragraph) -> str:
    return "".join(span.text for span in paragraph)


def marked(paragraph: Paragraph, special: re.Pattern[str] = _SPECIAL) -> str:
    """The paragraph as a scene stores it, with a backslash before whatever is `special`."""
    pieces = []
    for text, italic, bold in joined(paragraph):
        text = special.sub(r"\\\g<0>", text).replace("\n", "  \n")
        mark, core = "*" * (italic + 2 * bold), text.strip()
        pieces.append(text.replace(core, mark + core + mark, 1) if core else text)
    return "".join(pieces)
