"""HTML into paragraphs, for EPUB and for Word by way of mammoth."""

import re
from collections.abc import Mapping, Set
from typing import Any, NamedTuple

from lxml import etree

from ex3_studio.formats.document import Block
from ex3_studio.formats.prose import Span, joined

_BLOCKS = re.compile(
    "p|div|h[1-6]|li|d[dt]|tr|pre|blockquote|section|article|aside|header|footer|figcaption|hr|body"
)
_MATTER = re.compile(
    r"\b(frontmatter|backmatter|cover|titlepage|toc|imprint|colophon|copyright-page|dedication|"
    r"(foot|end|rear)notes?|pg-boilerplate)\b"
)
_STORY = re.compile(r"\b(prologue|epilogue|chapter)\b")
_PAGE_NUMBER = re.compile(r"\b(pagebreak|pagenum|x-ebookmaker-pageno)\b")


class _Within(NamedTuple):
    italic: bool = False
    bold: bool = False
    level: int = 0
    matter: bool = False
    hidden: bool = False
    pre: bool = False


class _Collector:
    """A target for lxml's parser, which spares a tree and so any limit on its depth."""

    def __init__(self, italic_classes: Set[str]) -> None:
        self._italic_classes = italic_classes
        self._stack = [_Within()]
        self._spans: list[Span] = []
        self._tight = False
        self._blanks = 0
        self._blocks: list[Block] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer = self._stack[-1]
        if tag == "br" and not outer.level:
            self._flush(tight_next=True)
        elif tag in ("br", "td", "th"):
            self.data(" ")
        elif _BLOCKS.fullmatch(tag):
            self._flush()
        if tag == "hr":
            self._blocks.append(Block.of("* * *"))
        classes = attributes.get("class", "")
        role = f"{attributes.get('epub:type', '')} {attributes.get('role', '')}"
        slanted = tag in ("i", "em", "cite") or "italic" in attributes.get("style", "")
        matter = _MATTER.search(f"{role} {classes} {attributes.get('id', '')}")
        self._stack.append(
            _Within(
                outer.italic or slanted or not self._italic_classes.isdisjoint(classes.split()),
                outer.bold or tag in ("b", "strong"),
                int(tag[1]) if re.fullmatch("h[1-6]", tag) else outer.level,
                not _STORY.search(role)
                and (outer.matter or bool(matter and _BLOCKS.fullmatch(tag))),
                outer.hidden
                or tag in ("head", "script", "style", "rt")
                or bool(tag == "span" and _PAGE_NUMBER.search(f"{role} {classes}")),
                outer.pre or tag == "pre",
            )
        )

    def end(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag):
            blank = not any(span.text.strip() for span in self._spans)
            self._flush()
            self._blanks += blank and tag == "p"
            if blank and tag[0] == "h" and self._stack[-1].level:  # Word numbers it by itself.
                self._blocks.append(Block.of("", self._stack[-1].level))
        self._stack.pop()

    def data(self, text: str) -> None:
        within = self._stack[-1]
        if within.hidden:
            return
        for number, line in enumerate(text.split("\n") if within.pre else [text]):
            if number:
                self._flush(tight_next=True)
            self._spans.append(Span(line, within.italic, within.bold))

    def close(self) -> list[Block]:
        self._flush()
        return self._blocks

    def _flush(self, tight_next: bool = False) -> None:
        within = self._stack[-1]
        spans = joined(
            span._replace(text=re.sub(r"[ \t\r\n]+", " ", span.text))
            for span in joined(self._spans)
        )
        block = Block(spans, within.level, tight=self._tight, matter=within.matter)
        if block.text:
            bold = all(span.bold or span.text.isspace() for span in spans)
            block.look = "bold" if bold else "spaced" if self._blanks > 1 else ""
            block.gap = self._blanks > 0
            self._blocks.append(block)
            self._blanks = 0
        self._spans, self._tight = [], tight_next and bool(block.text)


def blocks_of(html: str, italic_classes: Set[str] = frozenset()) -> list[Block]:
    # XHTML may close these in their opening tag, which HTML takes as never closing them.
    html = re.sub(r"<(title|script|style|textarea)\b[^<>]*/>", "", html)
    target: Any = _Collector(italic_classes)
    parser: Any = etree.HTMLParser(target=target, huge_tree=True, encoding="utf-8")
    parser.feed(html.encode() or b" ")
    return list(parser.close())
