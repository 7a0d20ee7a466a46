"""A manuscript as it comes in: a row of paragraphs, with what its format says about each."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ex3_studio.book.records import Entity, Kind
from ex3_studio.formats.labels import is_prose, label_of
from ex3_studio.formats.prose import Paragraph, Span, plain

_ORNAMENT = re.compile(
    r"(?:[*#~•·◆◇●○■□☆★※⁂§❦❧=+×＊_-]\s*)+|(?:[—–─.]\s*){3,}(?<![.]{3})|o0o|-?oOo-?"
)
_PARAGRAPHS_IN_A_SCENE = 5  # At the least. More blank lines than that are only layout.


@dataclass(slots=True)
class Block:
    spans: Paragraph
    level: int = 0
    """Of a styled heading, from 1."""
    look: str = ""
    """What else sets it apart: "spaced" (by blank lines), or "bold"."""
    gap: bool = False
    """It has more blank lines before it than most do."""
    tight: bool = False
    """A further line of the paragraph before it, as in verse."""
    matter: bool = False
    """The format says that it is no part of the story."""
    opens: str | None = None
    """The name of the file that starts here."""
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = plain(self.spans).strip()

    @classmethod
    def of(cls, text: str, level: int = 0) -> Block:
        return cls([Span(text)], level)

    @property
    def is_break(self) -> bool:
        return len(self.text) < 90 and bool(_ORNAMENT.fullmatch(self.text))


def _is_running_prose(block: Block) -> bool:
    return (
        not block.level
        and len(block.text) > 40
        and is_prose(block.text)
        and not label_of(block.text)
    )


@dataclass(frozen=True)
class Mark:
    """Where a node of the outline starts."""

    at: int
    kind: Kind
    heading: int = 0
    """How many blocks, from `at`, are its title."""
    depth: int = 0
    """How many parts it can be inside at most. A chapter goes into the part that is open."""
    summary: str = ""
    notes: str = ""


INNERMOST = 99


@dataclass
class Document:
    blocks: list[Block]
    title: str = ""
    author: str = ""
    marks: list[Mark] = field(default_factory=list)
    """The structure, if the format states it."""
    entities: list[Entity] = field(default_factory=list)
    files_are_chapters: bool = False

    def mark_blank_breaks(self) -> None:
        """An author who uses no ornament between scenes may leave a blank line there instead."""
        if self.marks or any(block.is_break for block in self.blocks):
            return
        places = {
            at
            for at, (before, block) in enumerate(pairwise(self.blocks), 1)
            if block.gap and _is_running_prose(before) and _is_running_prose(block)
        }
        if len(places) * _PARAGRAPHS_IN_A_SCENE <= len(self.blocks):
            self.blocks = [
                each
                for at, block in enumerate(self.blocks)
                for each in ([Block.of("* * *"), block] if at in places else [block])
            ]

    def start(self, kind: Kind, title: str, depth: int = INNERMOST, **more: str) -> None:
        """For a reader that knows the structure: a node begins here."""
        self.marks.append(Mark(len(self.blocks), kind, 1, depth, **more))
        self.blocks.append(Block.of(title, level=1))
