"""A manuscript as it comes in: a row of paragraphs, with what its format says about each."""

import re
from dataclasses import dataclass, field

from ex3_studio.book.records import Entity, Kind
from ex3_studio.formats.prose import Paragraph, Span, plain

_ORNAMENT = re.compile(
    r"(?:[*#~•·◆◇●○■□☆★※⁂§❦❧=+×＊_-]\s*)+|(?:[—–─.]\s*){3,}(?<![.]{3})|o0o|-?oOo-?"
)


@dataclass(slots=True)
class Block:
    spans: Paragraph
    level: int = 0
    """Of a styled heading, from 1."""
    look: str = ""
    """What else sets it apart: "spaced" (by blank lines), or "bold"."""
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
    def of(cls, text: str, level: int = 0) -> "Block":
        return cls([Span(text)], level)

    @property
    def is_break(self) -> bool:
        return len(self.text) < 90 and bool(_ORNAMENT.fullmatch(self.text))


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

    def start(self, kind: Kind, title: str, depth: int = INNERMOST, **more: str) -> None:
        """For a reader that knows the structure: a node begins here."""
        self.marks.append(Mark(len(self.blocks), kind, 1, depth, **more))
        self.blocks.append(Block.of(title, level=1))
