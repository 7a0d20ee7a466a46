"""The author's yes or no to a proposal."""

from ex3_models.errors import UserError
from ex3_studio.book.anchors import locate
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.editing import add_after, set_field, typed_fields
from ex3_studio.book.journal import Maker
from ex3_studio.book.records import Node, Proposal, digest
from ex3_studio.book.reliance import current_sources
from ex3_studio.book.state import State


def accept(book: Book, proposal_id: str, replacing: str | None = None) -> str:
    """Put a proposal into the book, and give the node that now holds it.

    Prose goes after any that is there. It takes its place only if `replacing` is that prose,
    which shows that the author has seen it as it now stands.
    """
    with book.lock:
        proposal = _find(book, proposal_id)
        label, maker = "Accept", Maker("model", proposal.model) if proposal.model else None
        if maker and book.hand.name:  # Among several people, it matters who said yes.
            label, maker = f"Accept the words of {maker.name}", None
        with book.change(label, maker) as change:
            node = change.before.outline[proposal.node]
            change.remove(proposal)
            node = node.but(borrowed=(*node.borrowed, *proposal.borrowed))
            if proposal.kind == "idea":
                change.remove(*change.before.proposals_for(node, "idea"))
                return add_after(change, node, "scene", summary=proposal.text).id
            if proposal.kind == "passage":
                _accept_passage(change, node, proposal)
                return node.id
            if proposal.kind in ("summary", "abstract"):
                _accept_summary(change, node, proposal)
                return node.id
            return _accept_words(change, node, proposal, replacing)


def reject(book: Book, proposal_id: str) -> None:
    with book.change("Reject") as change:
        change.remove(_find(book, proposal_id))


def would_replace(state: State, proposal: Proposal) -> str:
    """The words that the proposal is an alternative to."""
    if proposal.anchor:
        return proposal.anchor.words
    field = {"summary": "summary", "abstract": "summary", "idea": ""}.get(
        proposal.kind, proposal.field
    )
    return typed_fields(state, state.outline[proposal.node]).get(field, "")


def _find(book: Book, proposal_id: str) -> Proposal:
    if proposal_id not in book.state.proposals:
        raise UserError("That proposal has already been accepted or rejected.")
    return book.state.proposals[proposal_id]


def _accept_summary(change: Change, node: Node, proposal: Proposal) -> None:
    state = change.before
    # Prose that is there still rests on what it did. A plan rests on what the new one does.
    kept = node.sources if state.is_written(node) or proposal.kind == "abstract" else {}
    planned = node.but(title=proposal.title or node.title, summary=proposal.text)
    change.put(planned.but(approved=True, warning="", sources=proposal.sources | kept))
    if proposal.kind == "abstract":  # It was made from what is under it, which is not left behind.
        own = f"summary:{node.id}"
        for under in change.after.outline.walk(change.after.outline[node.id]):
            if own in under.sources and not under.locked:
                change.put(under.but(sources=under.sources | {own: digest(proposal.text)}))


def _accept_passage(change: Change, node: Node, proposal: Proposal) -> None:
    text = change.before.text(node.id)
    place = locate(proposal.anchor, text) if proposal.anchor else None
    if not place:
        raise UserError("The words that this was for have changed; copy from it, or reject it.")
    change.write(node, text[: place[0]] + proposal.text + text[place[1] :])
    change.put(node.but(sources=proposal.sources | node.sources))
    change.remove(*(p for p in change.before.proposals_for(node) if p.anchor == proposal.anchor))


def _accept_words(change: Change, node: Node, proposal: Proposal, replacing: str | None) -> str:
    current = typed_fields(change.before, node).get(proposal.field)
    if current is None:  # Typed into a scene that was deleted meanwhile.
        scene = add_after(change, node, "scene")
        change.write(scene, proposal.text)
        return scene.id
    if replacing is not None and replacing != current:
        raise UserError("The text has changed since you saw it; read it again, then choose.")
    kept = current.rstrip() if replacing is None else ""
    text = f"{kept}\n\n{proposal.text}" if kept else proposal.text
    set_field(change, node, proposal.field, text)
    if proposal.kind == "draft":
        sources = (
            node.sources if kept else current_sources(change.before, node)
        ) | proposal.sources
        change.put(node.but(approved=True, draft=digest(proposal.text), sources=sources))
    return node.id


def keep_borrowed(book: Book, node_id: str) -> None:
    """Say that the words which a scene shares with a training book may stay."""
    with book.change("Dismiss a mark") as change:
        change.put(change.before.outline[node_id].but(borrowed=()))
