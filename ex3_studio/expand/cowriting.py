"""Works on a place in the author's own text: carries on from a caret, or reworks a selection."""

from dataclasses import dataclass, replace
from typing import Literal

from ex3_models.engine import Length, Request
from ex3_models.errors import UserError
from ex3_models.progress import Progress
from ex3_models.words import count_words, whole_sentences
from ex3_studio.book.anchors import anchor_at
from ex3_studio.book.records import Node, Proposal
from ex3_studio.expand.cleaning import clean_prose, respelt
from ex3_studio.expand.drafting import joined, prose_request, prose_sampling
from ex3_studio.extract.passages import size_for
from ex3_studio.run import Run, Streamed, Work

Tool = Literal["continue", "rewrite", "expand", "shorten", "describe", "instruct"]
MAX_TAKES = 3

_CARRY_ON = Length(25, 35, 55)
# As shares of the selection: the least, enough, and the most.
_SHARES = {"expand": (1.4, 1.8, 2.4), "shorten": (0.2, 0.5, 0.6), "instruct": (0.0, 2.0, 3.0)}
_SAME_LENGTH = (0.6, 1.1, 1.4)
_DESCRIPTION = Length(15, 25, 40)


@dataclass(frozen=True)
class Selection:
    tool: Tool
    start: int
    end: int
    takes: int = 1


def co_write(run: Run, scene: Node, selection: Selection, note: str = "") -> Work:
    """Each take becomes a proposal for that place. If it is stopped, what there is is kept."""
    state, tool = run.book.state, selection.tool
    text = state.text(scene.id)
    start, end = _bounds(text, selection)
    chosen = text[start:end]
    prompts = run.prompts()
    if scene.kind != "scene" or not 1 <= selection.takes <= MAX_TAKES:
        raise UserError(f"Choose a scene, and between 1 and {MAX_TAKES} takes.")
    if tool != "continue" and not 0 < count_words(chosen) <= size_for(prompts.window) // 2:
        raise UserError(f"Select some words first, {size_for(prompts.window) // 2} at most.")
    if tool == "instruct" and not note.strip():
        raise UserError("Say what to do with the selection.")
    yield Progress("Writing")
    lead = text[:start].rstrip(" ")
    if tool == "continue":
        prompt, words = prompts.scene(scene, note), count_words(lead)
        goal = Length(
            *(words + more for more in (_CARRY_ON.at_least, _CARRY_ON.enough, _CARRY_ON.at_most))
        )
        request = prose_request(run, prompts, prompt, lead, goal, 0)
    else:
        prompt = prompts.reworking(scene, tool, text[:start], chosen, note)
        shares = (round(count_words(chosen) * share) for share in _SHARES.get(tool, _SAME_LENGTH))
        goal = _DESCRIPTION if tool == "describe" else Length(*shares)
        room = prompts.window - prompts.tokens(prompt)
        request = Request(
            prompt.messages, min(goal.at_most * 2 + 60, room), prompt.opening, length=goal
        )

    def take(reply: str) -> str:
        if tool == "continue":
            ends_paragraph = lead.endswith("\n") or not lead
            new = clean_prose(reply) if ends_paragraph else joined(lead, reply)[len(lead) :]
            return new if start == len(lead) else new.lstrip(" ")
        new = _unquoted(clean_prose(reply), chosen)
        return f"{chosen}{prompts.phrase('space')}{new}" if tool == "describe" and new else new

    requests = [
        replace(
            request,
            sampling=prose_sampling(run.seed_for(scene.id, number), copying=tool != "continue"),
        )
        for number in range(selection.takes)
    ]
    replies, complete = [""] * selection.takes, False
    try:
        for piece in run.stream(requests):
            replies[piece.index] += piece.text
            yield Streamed(scene.id, "takes", "\n\n⁂\n\n".join(take(r).strip() for r in replies))
        complete = True
    finally:
        is_fragment = tool not in ("continue", "describe") and whole_sentences(chosen) != chosen
        drafts = (respelt(take(reply), state, f"{text} {note}") for reply in replies)
        takes = [d.rstrip(".。") if is_fragment else whole_sentences(d) or d for d in drafts]
        takes = [draft for draft in dict.fromkeys(takes) if draft.strip() and draft != chosen]
        if tool == "shorten":
            takes = [draft for draft in takes if count_words(draft) < count_words(chosen)]
        gap = (
            prompts.phrase("space") if tool == "continue" and text[end : end + 1].isalnum() else ""
        )
        with run.book.change("Propose a passage", run.maker) as change:
            for draft in takes:
                change.put(
                    Proposal(
                        id=change.new_id(Proposal),
                        node=scene.id,
                        kind="passage",
                        text=draft + gap,
                        anchor=anchor_at(text, start, end),
                        partial=not complete,
                        model=run.engine.name,
                        sources=prompt.sources if tool == "continue" else {},
                    )
                )
    if not takes:
        raise UserError("The model offered nothing new; try again, or select a whole sentence.")


def _bounds(text: str, selection: Selection) -> tuple[int, int]:
    """A caret at the selection's end, or the selection without the space round it."""
    start, end = sorted(min(max(at, 0), len(text)) for at in (selection.start, selection.end))
    if selection.tool == "continue":
        return end, end
    chosen = text[start:end]
    start += len(chosen) - len(chosen.lstrip())
    return start, start + len(chosen.strip())


def _unquoted(reply: str, original: str) -> str:
    """Models like to hand a passage back inside quotation marks."""
    wrapped = reply[:1] in '"“' and not any(mark in reply[1:-1] for mark in '"“”')
    return reply.strip('"“”') if wrapped and original[:1] not in '"“' else reply
