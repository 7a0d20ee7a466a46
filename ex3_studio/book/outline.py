"""The tree of a book, as it stands: who is whose child, and what comes before what."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from ex3_models.errors import UserError
from ex3_studio.book.records import ROOT, Kind, Node

MAX_DEPTH = 12
CHILD_KINDS: dict[Kind, tuple[Kind, ...]] = {
    "book": ("part", "chapter", "matter"),
    "part": ("part", "chapter", "matter"),
    "chapter": ("scene",),
    "scene": (),
    "matter": (),
}


class Outline:
    """Deleted nodes, and all that is under them, are not in it."""

    def __init__(self, nodes: Mapping[str, Node]) -> None:
        self.root = nodes[ROOT]
        self._children: dict[str | None, list[Node]] = defaultdict(list)
        for node in sorted(nodes.values(), key=lambda node: node.position):
            if not node.deleted and node.id != ROOT:
                self._children[node.parent].append(node)
        self._nodes = {node.id: node for node in self.walk(self.root)}

    def __contains__(self, node: str) -> bool:
        return node in self._nodes

    def __getitem__(self, node: str) -> Node:
        if node not in self._nodes:
            raise UserError("That part of the book has been deleted; choose another.")
        return self._nodes[node]

    def get(self, node: str) -> Node | None:
        return self._nodes.get(node)

    def __iter__(self) -> Iterator[Node]:
        """Every node, in reading order."""
        return iter(self._nodes.values())

    def children(self, node: Node) -> list[Node]:
        return self._children.get(node.id, [])

    def walk(self, top: Node) -> Iterator[Node]:
        waiting = [top]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(self.children(node)))

    def parent(self, node: Node) -> Node:
        return self[node.parent or ROOT]

    def path(self, node: Node) -> list[Node]:
        """From the book down to `node`."""
        return [node] if node.id == ROOT else [*self.path(self.parent(node)), node]

    def siblings(self, node: Node) -> list[Node]:
        """The story's nodes under the same parent, `node` among them."""
        return [other for other in self.children(self.parent(node)) if other.kind != "matter"]

    def last_of_story(self, parent: Node) -> Node | None:
        """The child that a new one goes after: ahead of back matter, behind front matter."""
        children = self.children(parent)
        story = [child for child in children if child.kind != "matter"]
        return next(reversed(story or children), None)

    def earlier_siblings(self, node: Node) -> list[Node]:
        return [other for other in self.siblings(node) if other.position < node.position]

    def is_opening(self, node: Node) -> bool:
        return not any(self.earlier_siblings(step) for step in self.path(node)[1:])

    def is_ending(self, node: Node) -> bool:
        return node.ending and all(
            self.siblings(step)[-1:] == [step] for step in self.path(node)[1:]
        )

    @cached_property
    def scenes(self) -> list[Node]:
        return [node for node in self if node.kind == "scene"]

    @cached_property
    def chapters(self) -> list[Node]:
        return [node for node in self if node.kind == "chapter"]

    def chapters_numbered(self, ranges: str) -> list[Node]:
        """The chapters that a text such as "1-3, 7" counts off, from 1."""
        numbers: set[int] = set()
        for part in re.split("[,，]", ranges):
            found = re.fullmatch(r"\s*(\d{1,6})\s*(?:[-–—]\s*(\d{1,6})\s*)?", part)
            first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
            if not 1 <= first <= min(last, len(self.chapters)):
                raise UserError(
                    f"“{part.strip()}” is not among this book's {len(self.chapters)} chapters; "
                    "give numbers such as 1-3,7."
                )
            numbers.update(range(first, min(last, len(self.chapters)) + 1))
        return [self.chapters[number - 1] for number in sorted(numbers)]

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Chapters count through the book; parts and scenes within their parent."""
        counts: dict[tuple[str | None, Kind], int] = defaultdict(int)
        numbers = {}
        for node in self:
            series = (None if node.kind == "chapter" else node.parent, node.kind)
            numbers[node.id] = counts[series] = counts[series] + 1
        return numbers

    @cached_property
    def _scenes_before(self) -> dict[str, int]:
        counts, seen = {}, 0
        for node in self:
            counts[node.id] = seen
            seen += node.kind == "scene"
        return counts

    def scenes_before(self, node: Node) -> list[Node]:
        return self.scenes[: self._scenes_before[node.id]]

    @cached_property
    def moments(self) -> dict[str, tuple[float, int]]:
        """When each node begins in the story: where it is read, unless it has a story time."""
        return {
            node.id: (place if node.story_time is None else node.story_time, place)
            for node in self
            for place in [self._scenes_before[node.id] + 1]
        }

    def label(self, node: Node) -> str:
        """What to call a node in a message."""
        if node.kind == "scene" and not node.title:
            return f"{self.label(self.parent(node))}, scene {self.numbers[node.id]}"
        if node.kind in ("book", "matter"):
            return node.title or "Untitled"
        return node.title or f"{node.kind.capitalize()} {self.numbers[node.id]}"
