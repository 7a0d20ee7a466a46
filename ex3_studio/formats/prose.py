"""The little markup that a scene has: italics, bold and line breaks. All else is text."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from markdown_it import MarkdownIt

# One press of Enter ends a paragraph, unless the line ends in two spaces or the sentence goes on.
_PARAGRAPH_END = re.compile(r"\n\s*\n|(?<!  )\n(?![a-z])|(?<=[.!?\"”])\n")
_SPECIAL = re.compile(r"\\(?=[!-/:-@\[-`{-~]|$)|\*|(?<![^\W_])_|_(?![^\W_])")
_NOTHING, _SPACE, _NOT_A_WORD = re.compile("(?!)"), re.compile(r"\s+"), re.compile(r"[\W_]+")
# CommonMark wants a space beside a mark that touches punctuation, and Chinese has no spaces.
# So its punctuation is parsed in disguise, as characters that Unicode leaves for private use.
_DISGUISE = {
    ord(mark): 0x10FF00 + index for index, mark in enumerate("。，！？；：、「」『』（）《》")
}
_UNDISGUISE = {disguise: mark for mark, disguise in _DISGUISE.items()}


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
        yield spans(source)


def spans(source: str) -> Paragraph:
    if not re.search(r"[*_\\\n]", source):
        return [Span(source)]
    found, italic, bold = [], 0, 0
    for token in _parser().parseInline(source.translate(_DISGUISE))[0].children or ():
        italic += token.nesting if token.tag == "em" else 0
        bold += token.nesting if token.tag == "strong" else 0
        text = {"softbreak": " ", "hardbreak": "\n"}.get(token.type, token.content)
        found.append(Span(text.translate(_UNDISGUISE), italic > 0, bold > 0))
    return joined(found)


def joined(pieces: Iterable[Span]) -> Paragraph:
    """Neighbours of one style as one span."""
    groups = groupby((span for span in pieces if span.text), key=lambda span: span[1:])
    return [Span("".join(span.text for span in group), *style) for style, group in groups]


def plain(paragraph: Paragraph) -> str:
    return "".join(span.text for span in paragraph)


def marked(paragraph: Paragraph, special: re.Pattern[str]) -> str:
    """The paragraph with its marks, and with a backslash before whatever is `special`."""
    pieces = []
    for text, italic, bold in _markable(paragraph):
        mark = "*" * (italic + 2 * bold)
        pieces.append(mark + special.sub(r"\\\g<0>", text) + mark)
    return "  \n".join(line.strip(" ") for line in "".join(pieces).split("\n")).strip()


def stored(paragraph: Paragraph) -> str:
    """The paragraph as a scene holds it: with backslashes only if it would be misread without."""
    bare, escaped = marked(paragraph, _NOTHING), marked(paragraph, _SPECIAL)
    return bare if bare == escaped or spans(bare) == spans(escaped) else escaped


def _markable(paragraph: Paragraph) -> Paragraph:
    """A mark cannot have a space inside it, nor punctuation inside and a letter outside."""
    whole, found = joined(paragraph), []
    for index, span in enumerate(whole):
        if not (span.italic or span.bold):
            found.append(span)
            continue
        text = span.text
        after_word = index > 0 and _is_solid(whole[index - 1].text[-1])
        before_word = index + 1 < len(whole) and _is_solid(whole[index + 1].text[0])
        start = _run(text, _NOT_A_WORD if after_word else _SPACE)
        end = len(text) - _run(text[start:][::-1], _NOT_A_WORD if before_word else _SPACE)
        found += [Span(text[:start]), span._replace(text=text[start:end]), Span(text[end:])]
    return joined(found)


def _is_solid(character: str) -> bool:
    return character.isalnum() or ord(character) in _DISGUISE


def _run(text: str, kind: re.Pattern[str]) -> int:
    found = kind.match(text)
    return found.end() if found else 0
