"""What a book is made of. These classes are the stored format; docs/book-format.md explains it."""

import hashlib
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_serializer, field_validator

from ex3_studio.book.plot_parts import Bond, Edit, Event, Link, Profile

FORMAT = 1
ROOT = "book"

# An id names a file, so it can hold nothing that leads out of a folder.
ID_FORM = "[a-z0-9-]{1,40}"
Id = Annotated[str, Field(pattern=f"^{ID_FORM}$")]
Language = Literal["en", "zh"]
Kind = Literal["book", "part", "chapter", "scene", "matter"]
EntityKind = Literal["character", "place", "thing", "group"]
PointOfView = Literal["third", "first", "second", "omniscient"]
Tense = Literal["past", "present"]
Form = Literal["prose", "screenplay"]
Critic = Literal["theme", "character", "plot"]
Sources = dict[str, str]
"""What something was derived from: `summary:<node>` or `fact:<id>`, each with its digest."""

MAX_WORDS = 5_000_000
MAX_CHAPTERS = 5_000
MAX_SCENES_PER_CHAPTER = 50
MAX_STRENGTH = 1.5
MAX_REMARK_CHARACTERS = 20_000


def digest(*texts: str) -> str:
    return hashlib.blake2b(
        "\0".join(texts).encode(errors="surrogatepass"), digest_size=8
    ).hexdigest()


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)
    table: ClassVar[str]
    id: Id

    def but(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        return self.model_validate({**self.__dict__, **changes})

    def stored(self) -> str:
        return self.model_dump_json(exclude_defaults=True)


class Settings(Record):
    table = "settings"
    id: Id = ROOT
    format: int
    language: Language = "en"
    author: str = ""
    premise: str = ""
    genre: str = ""
    point_of_view: PointOfView = "third"
    tense: Tense = "past"
    form: Form = "prose"
    style: str = ""
    sample: str = ""
    """Of the author's prose."""
    banned: str = ""
    """Phrases that the model may not write, between commas or a line each."""
    careful: bool = False
    scenes_per_chapter: int | None = Field(default=None, ge=1, le=MAX_SCENES_PER_CHAPTER)
    templates: dict[str, str] = {}
    """The book's own prompts, by name."""
    adapter: str = ""
    """The name of the style that the book is written in."""
    adapter_strength: float = Field(default=1.0, ge=0, le=MAX_STRENGTH)


class Borrowing(BaseModel):
    """Words of a model's that stand just so in a book that it was trained on."""

    model_config = ConfigDict(frozen=True)
    words: str
    source: str


class Node(Record):
    table = "nodes"
    kind: Kind
    parent: Id | None = None
    position: int = 0
    title: str = ""
    summary: str = ""
    notes: str = ""
    """For the author alone: no prompt and no export has them."""
    numbered: bool = True
    """Whether an export puts a number before the title. An imported heading has its own."""
    approved: bool = True
    locked: bool = False
    deleted: bool = False
    cut: bool = False
    """A scene that is out of the story. Its kind is matter until it is put back."""
    ending: bool = False
    """Closes the story, as long as it is the last of its siblings and its parent does too."""
    words: int | None = Field(default=None, ge=1, le=MAX_WORDS)
    """The length to aim for."""
    chapters: int | None = Field(default=None, ge=1, le=MAX_CHAPTERS)
    """How many chapters to plan under a book or a part."""
    point_of_view: PointOfView | None = None
    tense: Tense | None = None
    story_time: float | None = Field(default=None, allow_inf_nan=False)
    """Where a scene falls among the scenes, counted from 1, if not where it is read."""
    warning: str = ""
    """Why the model's best attempt at this node still failed a check."""
    draft: str = ""
    """Digest of the model's prose as it was accepted."""
    sources: Sources = {}
    borrowed: tuple[Borrowing, ...] = ()

    @property
    def is_leaf(self) -> bool:
        return self.kind in ("scene", "matter")


class Anchor(BaseModel):
    """A range of a scene, known by its words and those round it."""

    model_config = ConfigDict(frozen=True)
    start: int
    before: str
    words: str
    after: str


class Proposal(Record):
    """Words that wait for the author's yes or no."""

    table = "proposals"
    node: Id
    kind: Literal["draft", "passage", "summary", "abstract", "idea", "conflict"]
    """Prose for the node, or for a place in it; a title and summary to plan it by; a summary of
    what it says; a scene to follow it; or a save that lost."""
    text: str
    title: str = ""
    field: str = "text"
    """Of a conflict: what was being saved."""
    by: str = ""
    """Of a conflict: whose words they are."""
    anchor: Anchor | None = None
    begun: str = ""
    """Of a draft that was carried on: the text that the model started from."""
    partial: bool = False
    model: str = ""
    sources: Sources = {}
    borrowed: tuple[Borrowing, ...] = ()


class Mark(Record):
    """An editor's note on a node, or on a place in its text."""

    node: Id
    anchor: Anchor | None = None
    adrift: bool = False
    """The anchor's words have gone from the text."""


class Remark(BaseModel):
    model_config = ConfigDict(frozen=True)
    by: str
    time: float
    text: str = Field(min_length=1, max_length=MAX_REMARK_CHARACTERS)


class Thread(Mark):
    table = "threads"
    remarks: tuple[Remark, ...] = Field(min_length=1)
    resolved: bool = False


class Sketch(BaseModel):
    """What a node is to be called, and to tell."""

    model_config = ConfigDict(frozen=True)
    title: str = Field(default="", max_length=MAX_REMARK_CHARACTERS)
    summary: str = Field(default="", max_length=MAX_REMARK_CHARACTERS)


class Amendment(Mark):
    """A change that an editor suggests."""

    table = "amendments"
    by: str
    time: float
    does: Literal["prose", "reword", "move", "cut", "add"]
    text: str = ""
    """To put in the anchor's place."""
    sketches: tuple[Sketch, ...] = ()
    """The node as it was and as it is reworded; or those to add."""
    kind: Kind = "scene"
    """Of those to add."""
    target: Id = ROOT
    side: Literal["before", "after"] = "after"


class Copy(Record):
    """What a file held when it was last merged into a scene. Its id is a digest of its name."""

    table = "copies"
    text: str


class Entity(Record):
    table = "entities"
    name: str = Field(min_length=1)
    kind: EntityKind
    aliases: tuple[str, ...] = ()
    notes: str = ""
    """The author's: they hold in every scene, and no prompt leaves them out."""
    deleted: bool = False
    """The record stays, so that the model does not bring the name back."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.name, *self.aliases)


class Fact(Record):
    table = "facts"
    entity: Id
    text: str
    scene: Id
    quote: str = Field(min_length=1)
    passage: str = ""
    """Digest of the passage in which the model found it. Empty once the author has had a say."""
    hidden_until: Id | None = None
    """No prompt for a node ahead of this scene has it."""
    deleted: bool = False


class Passage(BaseModel):
    """A range of a scene that was read at one go."""

    model_config = ConfigDict(frozen=True)
    start: int
    end: int
    digest: str
    summary: str = ""


class Reading(Record):
    """What has been read of the node with this id."""

    table = "readings"
    digest: str
    """Of the whole text, once all of it is read."""
    passages: tuple[Passage, ...] = ()


class Group(BaseModel):
    """A run of a node's children that were summarised together."""

    model_config = ConfigDict(frozen=True)
    first: Id
    last: Id
    digest: str
    summary: str


class Abstract(Record):
    """The model's summary of what is written under the node with this id."""

    table = "abstracts"
    digest: str
    """Of the summaries that it was made from."""
    text: str
    groups: tuple[Group, ...] = ()


class Arc(Record):
    """The model's name for a run of chapters."""

    table = "arcs"
    first: Id
    last: Id
    digest: str
    """Of the summaries or passages that it was made from."""
    title: str = ""
    summary: str = ""

    @staticmethod
    def key(first: str, last: str) -> str:
        return f"a{digest(first, last)}"


class Snapshot(Record):
    """A name for the book as it stood after a changeset."""

    table = "snapshots"
    name: str
    changeset: int
    time: float


class Round(BaseModel):
    """What came of one round of the critics."""

    model_config = ConfigDict(frozen=True)
    findings: int
    accepted: int
    refused: tuple[str, ...]
    """Why, for each edit that was not."""
    fidelity: float
    seconds: float

    @property
    def summary(self) -> str:
        reasons = f" ({', '.join(self.refused)})" if self.refused else ""
        return (
            f"{self.findings} findings, {self.accepted} edits passed the checks and "
            f"{len(self.refused)} did not{reasons}"
        )


class Plot(Record):
    """Both graphs. They are one record, so that no change can leave half of an edit."""

    table = "plots"
    id: Id = ROOT
    events: tuple[Event, ...]
    opening: str
    ending: str
    made: int
    """How many events there have been."""
    links: tuple[Link, ...] = ()
    profiles: tuple[Profile, ...] = ()
    bonds: tuple[Bond, ...] = ()
    fidelity: float = 0
    """To the premise, as it was first drawn."""
    settled: tuple[str, ...] = ()
    """The faults for which an edit has been approved or rejected."""
    rounds: tuple[Round, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Event]:
        return {event.id: event for event in self.events}

    @cached_property
    def by_node(self) -> dict[str, Event]:
        return {event.node: event for event in self.events if event.node}

    @property
    def drift(self) -> str:
        now = self.rounds[-1].fidelity if self.rounds else self.fidelity
        return f"Nearness to the premise: {self.fidelity:.2f} as drawn, {now:.2f} as edited"

    def profile_of(self, entity: str) -> Profile:
        return next((p for p in self.profiles if p.entity == entity), Profile(entity=entity))


class Suggestion(Record):
    """An edit to the plot that waits for the author's yes or no."""

    table = "suggestions"
    edit: Edit
    critics: tuple[Critic, ...]
    """The one that found the fault, then those that agreed."""
    message: str
    fault: str

    @field_serializer("edit")
    def _whole(self, edit: Edit) -> dict[str, Any]:
        """With its defaults, for one of them says which kind of edit it is."""
        return edit.model_dump()

    @field_validator("edit", mode="before")
    @classmethod
    def _tagged(cls, edit: Any) -> Any:
        """Format 1 may lack the kind. Each that a critic suggests has a field of its own."""
        if not isinstance(edit, dict):
            return edit
        kinds = {"who": "bridge", "link": "link", "entity": "character", "bond": "bond"}
        return {"does": next((kinds[key] for key in kinds if key in edit), "revise"), **edit}


class Slip(Record):
    """A place where the text goes against itself. It stands while its quotations do."""

    table = "slips"
    kind: str
    message: str
    scene: Id
    quote: str
    earlier_scene: Id | None = None
    earlier_quote: str = ""
    """From the earlier scene; with no such scene, from the author's notes."""
    holds: str = ""
    """What the earlier quotation says, in plain words."""
    fix: str = ""
    """What the quotation should read, where that needs no model."""
    dismissed: bool = False


FILES: dict[str, tuple[type[Record], ...]] = {
    "book.json": (
        *(Settings, Node, Proposal, Abstract, Snapshot, Plot, Suggestion, Slip, Arc),
        *(Thread, Amendment, Copy),
    ),
    "entities.json": (Entity, Fact, Reading),
}
RECORD_TYPES = {kind.table: kind for kinds in FILES.values() for kind in kinds}
TEXTS = "texts"
"""The journal's name for the prose, which is kept in files and not in a table."""


def parsed(table: str, stored: str | None) -> Record | str | None:
    """A value of the journal's, as a book holds it."""
    if stored is None or table == TEXTS:
        return stored
    return RECORD_TYPES[table].model_validate_json(stored)
