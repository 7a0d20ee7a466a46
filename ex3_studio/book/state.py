"""A book at one instant. It never changes, so any thread may read it without a lock."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ex3_models.words import count_words
from ex3_studio.book.cast import Cast
from ex3_studio.book.outline import Outline
from ex3_studio.book.records import (
    ROOT,
    TEXTS,
    Abstract,
    Amendment,
    Arc,
    Entity,
    Fact,
    Node,
    Plot,
    Proposal,
    Reading,
    Record,
    Settings,
    Slip,
    Snapshot,
    Suggestion,
    Thread,
    digest,
)

Status = Literal["proposed", "empty", "planned", "drafted", "started", "written"]
Values = Mapping[tuple[str, str], Record | str | None]
"""New values by table and id: a record, a scene's text, or None to remove."""


@dataclass(frozen=True)
class Prose:
    """A scene's text, with what is worth working out only once."""

    text: str

    @cached_property
    def words(self) -> int:
        return count_words(self.text)

    @cached_property
    def digest(self) -> str:
        return digest(self.text)


_NO_PROSE = Prose("")
_INDEXES = {"outline": {"nodes"}, "cast": {"entities", "facts"}, "_facts_by_scene": {"facts"}}


@dataclass(frozen=True)
class State:
    tables: Mapping[str, Mapping[str, Any]] = field(repr=False)
    version: int = 0
    """The last changeset that is in it."""

    def with_values(self, values: Values, version: int | None = None) -> State:
        touched = {table: dict(self.tables[table]) for table in {table for table, _ in values}}
        for (table, key), value in values.items():
            if value is None:
                touched[table].pop(key, None)
            else:
                touched[table][key] = Prose(value) if isinstance(value, str) else value
        state = State({**self.tables, **touched}, version or self.version)
        # An index outlives a change to something else: a keystroke must not rebuild the tree.
        for index, tables in _INDEXES.items():
            if index in self.__dict__ and not tables & touched.keys():
                state.__dict__[index] = self.__dict__[index]
        return state

    @property
    def settings(self) -> Settings:
        settings: Settings = self.tables[Settings.table][ROOT]
        return settings

    @property
    def nodes(self) -> Mapping[str, Node]:
        """Every node there has been, deleted ones too."""
        return self.tables[Node.table]

    @property
    def proposals(self) -> Mapping[str, Proposal]:
        return self.tables[Proposal.table]

    @property
    def entities(self) -> Mapping[str, Entity]:
        return self.tables[Entity.table]

    @property
    def facts(self) -> Mapping[str, Fact]:
        return self.tables[Fact.table]

    @property
    def readings(self) -> Mapping[str, Reading]:
        return self.tables[Reading.table]

    @property
    def abstracts(self) -> Mapping[str, Abstract]:
        return self.tables[Abstract.table]

    @property
    def arcs(self) -> Mapping[str, Arc]:
        return self.tables[Arc.table]

    @property
    def threads(self) -> Mapping[str, Thread]:
        return self.tables[Thread.table]

    @property
    def amendments(self) -> Mapping[str, Amendment]:
        return self.tables[Amendment.table]

    @property
    def snapshots(self) -> Mapping[str, Snapshot]:
        return self.tables[Snapshot.table]

    @property
    def plot(self) -> Plot | None:
        return self.tables[Plot.table].get(ROOT)

    @property
    def suggestions(self) -> Mapping[str, Suggestion]:
        return self.tables[Suggestion.table]

    @property
    def slips(self) -> Mapping[str, Slip]:
        return self.tables[Slip.table]

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.nodes)

    @cached_property
    def cast(self) -> Cast:
        return Cast(self.entities.values(), self.facts.values())

    @cached_property
    def _facts_by_scene(self) -> Mapping[str, list[Fact]]:
        found = defaultdict(list)
        for fact in self.facts.values():
            found[fact.scene].append(fact)
        return found

    def facts_in(self, scene: str) -> list[Fact]:
        """Deleted ones too."""
        return self._facts_by_scene.get(scene, [])

    def prose(self, node: str) -> Prose:
        prose: Prose = self.tables[TEXTS].get(node, _NO_PROSE)
        return prose

    def text(self, node: str) -> str:
        return self.prose(node).text

    def is_written(self, node: Node) -> bool:
        return bool(self.text(node.id).strip())

    def words(self, top: Node) -> int:
        """Words of story under a node. Front and back matter counts only for itself."""
        if top.is_leaf:
            return self.prose(top.id).words
        scenes = self.outline.scenes if top.id == ROOT else self.outline.walk(top)
        return sum(self.prose(node.id).words for node in scenes if node.kind == "scene")

    def proposals_for(self, node: Node, kind: str | None = None) -> list[Proposal]:
        return [p for p in self.proposals.values() if p.node == node.id and kind in (None, p.kind)]

    def status(self, node: Node) -> Status:
        if not node.approved:
            return "proposed"
        if node.is_leaf and self.is_written(node):
            return "written"
        if node.is_leaf and self.proposals_for(node, "draft"):
            return "drafted"
        below = {self.status(child) for child in self.outline.children(node)}
        if below & {"written", "started"}:
            return "written" if below == {"written"} else "started"
        return "planned" if node.summary.strip() else "empty"

    def follows_text(self, node: Node) -> bool:
        """Whether the node's summary is Extract's to write: nobody else has put words there."""
        abstract = self.abstracts.get(node.id)
        return not node.locked and node.summary.strip() in ("", abstract and abstract.text)

    def summaries_beneath(self, node: Node) -> list[tuple[str, str]]:
        """What a summary of the node's text is made from, each with the node that it is about."""
        if node.is_leaf:
            reading = self.readings.get(node.id)
            found = reading.passages if reading and self.is_written(node) else ()
            return [(node.id, passage.summary) for passage in found if passage.summary]
        children = (child for child in self.outline.children(node) if child.kind != "matter")
        return [(c.id, c.summary) for c in children if c.summary.strip() and self.words(c)]

    def digest_beneath(self, node: Node) -> str:
        return digest(*(text for _, text in self.summaries_beneath(node)))

    def place_of(self, fact: Fact) -> int | None:
        """Where its quotation is. A fact stands only while that is in a scene of the story."""
        scene = self.outline.get(fact.scene)
        place = self.text(fact.scene).find(fact.quote) if scene and scene.kind == "scene" else -1
        return place if place >= 0 else None

    def is_unread(self, scene: Node) -> bool:
        """Whether the scene has changed since its facts were taken."""
        reading = self.readings.get(scene.id)
        return self.is_written(scene) and not (
            reading and reading.digest == self.prose(scene.id).digest
        )

    def history_of(
        self, entity: Entity, at: Node | None = None, through: bool = False, last: int | None = None
    ) -> list[Fact]:
        """The entity's facts in story order: all, or those before a node, or `through` it too.

        Asking for only the `last` few spares looking for the quotations of the rest.
        """
        outline, moments = self.outline, self.outline.moments
        inside = {node.id for node in outline.walk(at)} if at and through else set()
        by_scene = defaultdict(list)
        for fact in self.cast.facts_about(entity):
            when = moments.get(fact.scene)
            if when and (not at or when < moments[at.id] or fact.scene in inside):
                by_scene[fact.scene].append(fact)
        latest_first: list[Fact] = []
        for scene in sorted(by_scene, key=moments.__getitem__, reverse=True):
            if last and len(latest_first) >= last:
                break
            places = {
                f.id: place for f in by_scene[scene] if (place := self.place_of(f)) is not None
            }
            standing = (fact for fact in by_scene[scene] if fact.id in places)
            latest_first += reversed(sorted(standing, key=lambda fact: places[fact.id]))  # noqa: C413
        return latest_first[:last][::-1]
