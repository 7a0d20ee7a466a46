"""A changeset in the making. The rules that hold for every change are kept here."""

from ex3_models.errors import UserError
from ex3_studio.book.records import TEXTS, Node, Record
from ex3_studio.book.state import State
from ex3_studio.text import with_plain_line_ends

MAX_TEXT_CHARACTERS = 10_000_000


class Change:
    def __init__(self, before: State, number: int) -> None:
        self.before = before
        """The book as it was when the change began."""
        self.values: dict[tuple[str, str], Record | str | None] = {}
        self.number = number
        self._made: dict[str, int] = {}

    @property
    def after(self) -> State:
        """The book as it would be if the change ended here."""
        return self.before.with_values(self.values)

    def new_id(self, kind: type[Record]) -> str:
        """An id that the book has never used, and that the same steps would give again."""
        if kind.table not in self._made:
            used = (key[1:] for key in self.before.tables[kind.table])
            self._made[kind.table] = max((int(key) for key in used if key.isdecimal()), default=0)
        self._made[kind.table] += 1
        # Nodes and entities are never removed. Other records are, so theirs carry the changeset.
        suffix = "" if kind.table in ("nodes", "entities") else f"-{self.number}"
        while (key := self._key(kind, suffix)) in self.before.tables[kind.table]:
            self._made[kind.table] += 1  # History has started again, and its numbers with it.
        return key

    def _key(self, kind: type[Record], suffix: str) -> str:
        return f"{kind.table[0]}{self._made[kind.table]}{suffix}"

    def put(self, *records: Record) -> None:
        for record in records:
            old = self.before.nodes.get(record.id) if isinstance(record, Node) else None
            # A lock may come off, and a neighbour's arrival may shift the node along.
            if old and old.locked and record.but(locked=True, position=old.position) != old:
                self.require_unlocked(old)
            self.values[record.table, record.id] = record

    def remove(self, *records: Record) -> None:
        for record in records:
            self.values[record.table, record.id] = None

    def write(self, node: Node, text: str) -> None:
        if not node.is_leaf:
            raise UserError(f"A {node.kind} has no text of its own; write in one of its scenes.")
        if len(text) > MAX_TEXT_CHARACTERS:
            raise UserError(f"A scene holds {MAX_TEXT_CHARACTERS:,} characters at most; split it.")
        self.require_unlocked(node)
        self.values[TEXTS, node.id] = with_plain_line_ends(text)

    def require_unlocked(self, node: Node) -> None:
        if node.locked:
            raise UserError(f"“{self.before.outline.label(node)}” is locked; unlock it first.")
