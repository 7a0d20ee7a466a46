"""Scene files that another program has written: an editor, or a tool that syncs folders.

Such a program does not say which version it began from, so the likeliest is taken from history.
"""

import re

from ex3_models.words import count_words
from ex3_studio.book.change import Change
from ex3_studio.book.journal import Journal, Maker
from ex3_studio.book.records import ID_FORM, ROOT, TEXTS, Copy, Node, Proposal, digest
from ex3_studio.book.state import State
from ex3_studio.diff import edits, merge

MAKER = Maker("person", "outside the studio")
FOUND = "Found in the folder"
# As Dropbox, Nextcloud, Syncthing and others name them, in several languages.
_CONFLICT = re.compile("conflict|confli[tc]|konflikt|冲突|衝突", re.IGNORECASE)


def original_of(state: State, file: str) -> str | None:
    """The scene that "n5 (conflicted copy)", "n5 2" or "n5-LAPTOP" is a copy of."""
    node = state.nodes.get(re.split(r"[\W_]", file)[0])
    return node.id if node and node.is_leaf else None


def _distance(old: str, new: str) -> int:
    return sum(
        max(count_words(old[edit.start : edit.end]), count_words(edit.text), 1)
        for edit in edits(old, new)
    )


def _base(state: State, journal: Journal, node: str, file: str, text: str) -> str:
    """The version that is nearest to the text; the present one, if none is near."""
    current, copy = state.text(node), state.tables[Copy.table].get(f"c{digest(file)}")
    earlier = [*([copy.text] if copy else []), *journal.earlier_texts(node)]
    base = min(dict.fromkeys((current, *earlier)), key=lambda version: _distance(version, text))
    kept = count_words(base) - sum(count_words(base[e.start : e.end]) for e in edits(base, text))
    return base if 2 * kept > count_words(base) else current


def _keep(change: Change, key: str, node: str, text: str, by: str) -> None:
    where = node if node in change.before.outline else ROOT
    change.put(Proposal(id=key, node=where, kind="conflict", text=text, by=by))


def take_in_edit(change: Change, journal: Journal, node: str, text: str) -> None:
    """Where the two cannot be merged, the file is the text, and the studio's is kept beside it."""
    state, copy = change.before, Copy(id=f"c{digest(node)}", text=text)
    if text == (current := state.text(node)):
        return
    base = _base(state, journal, node, node, text)
    merged = text if base == current else None if base == text else merge(base, text, current)
    change.values[TEXTS, node] = text if merged is None else merged
    if merged is None:
        _keep(change, change.new_id(Proposal), node, current, "the studio")
    change.remove(copy) if merged in (None, text) else change.put(copy)


def take_in_copy(change: Change, journal: Journal, node: str, file: str, text: str) -> None:
    """One that is not named as a conflict may be the author's experiment, so it is only offered."""
    state, copy = change.before, Copy(id=f"c{digest(file)}", text=text)
    if not text.strip() or state.tables[Copy.table].get(copy.id) == copy:
        return
    change.put(copy)
    current, base = state.text(node), _base(state, journal, node, file, text)
    if text == base:
        return  # History has it.
    # The text that came with the copy is newer than what either began from.
    merged = merge(base, text, current) if base != current else None
    unlocked = node in state.outline and not state.outline[node].locked
    if merged is not None and unlocked and _CONFLICT.search(file):
        change.values[TEXTS, node] = merged
    else:
        _keep(change, copy.id, node, text, f"the file {file}.md")


def attach(change: Change, file: str, text: str) -> str:
    """Make a scene of a file that is no node's. Gives its id: the file's name, if that will do."""
    outline, key = change.before.outline, f"found-{change.number}-{digest(file)}"

    def last_in(parent: Node) -> int:
        return max((child.position for child in outline.children(parent)), default=0) + 1

    own = (chapter for chapter in outline.chapters if chapter.title == FOUND and not chapter.locked)
    chapter = next(own, None) or Node(
        id=f"{key}-c", kind="chapter", parent=ROOT, position=last_in(outline.root), title=FOUND
    )
    key = file if re.fullmatch(ID_FORM, file) else key
    title = file.encode(errors="replace").decode()
    change.put(
        chapter,
        Node(id=key, kind="scene", parent=chapter.id, position=last_in(chapter), title=title),
    )
    change.values[TEXTS, key] = text
    return key
