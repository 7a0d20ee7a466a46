"""Works on a place in the author's own text: carries on from a caret, or reworks a selection."""

from dataclasses import astuple, dataclass, replace
from typing import Literal

from ex3_models.engine import Length, Request
from ex3_models.errors import UserError
from ex3_models.progress import Progress
from ex3_models.words import count_words, whole_sentences
from ex3_studio.book.anchors import anchor_at
from ex3_studio.book.records import Anchor, Form, Node, Proposal, Sources
from ex3_studio.excelsior.borrowing import borrowings
from ex3_studio.expand import bans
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


def co_write(run: Run, scene: Node, text: str, selection: Selection, note: str = "") -> Work:
    """Each take becomes a proposal for that place. If it is stopped, what there is is kept.

    `text` is the scene as it was when the author chose the place. They may have typed since.
    """
    tool, prompts = selection.tool, run.prompts()
    anchor = anchor_at(text, *_bounds(text, selection))
    most = size_for(prompts.window) // 2
    if scene.kind != "scene" or not 1 <= selection.takes <= MAX_TAKES:
        raise UserError(f"Choose a scene, and between 1 and {MAX_TAKES} takes.")
    if tool != "continue" and not 0 < count_words(anchor.words) <= most:
        raise UserError(f"Select some words first, {most} at most.")
    if tool == "instruct" and not note.strip():
        raise UserError("Say what to do with the selection.")
    yield Progress("Writing")
    before, space = text[: anchor.start], prompts.phrase("space")
    form = run.book.state.settings.form
    request, sources = request_for(run, scene, tool, before, anchor.words, note)
    seeds = (run.seed_for(scene.id, number) for number in range(selection.takes))
    requests = [replace(request, sampling=prose_sampling(s, tool != "continue")) for s in seeds]
    replies, takes, complete = [""] * len(requests), [""] * len(requests), False
    try:
        for piece in run.stream(requests):
            replies[piece.index] += piece.text
            takes[piece.index] = _take(
                tool, before, anchor.words, replies[piece.index], space, form
            )
            yield Streamed(scene.id, "takes", "\n\n⁂\n\n".join(map(str.strip, takes)))
        complete = True
    finally:
        spelt = (respelt(take, run.book.state, f"{text} {note}") for take in takes)
        takes = list(filter(None, dict.fromkeys(_finished(tool, anchor, t, space) for t in spelt)))
        offer = Proposal(id="new", node=scene.id, kind="passage", text="", anchor=anchor)
        offer = offer.but(partial=not complete, model=run.engine.name, sources=sources)
        offers = [offer.but(text=t, borrowed=borrowings(run.lora, t, text)) for t in takes]
        with run.book.change("Propose a passage", run.maker) as change:
            change.put(*(offer.but(id=change.new_id(Proposal)) for offer in offers))
    if not takes:
        raise UserError("The model offered nothing new; try again, or select a whole sentence.")


def request_for(
    run: Run, scene: Node, tool: Tool, before: str, chosen: str, note: str
) -> tuple[Request, Sources]:
    prompts = run.prompts()
    if tool == "continue":
        prompt, words = prompts.scene(scene, note), count_words(before)
        goal = Length(*(words + more for more in astuple(_CARRY_ON)))
        request = prose_request(run, prompts, scene, prompt, before.rstrip(" "), goal, note)
        return replace(request, banned=bans.for_prose(run.book.state, scene, note)), prompt.sources
    prompt = prompts.reworking(scene, tool, before, chosen, note)
    shares = (round(count_words(chosen) * share) for share in _SHARES.get(tool, _SAME_LENGTH))
    goal = _DESCRIPTION if tool == "describe" else Length(*shares)
    room = prompts.window - prompts.tokens(prompt)
    limit, banned = (
        min(goal.at_most * 2 + 60, room),
        bans.for_prose(run.book.state, scene, f"{chosen} {note}"),
    )
    return Request(prompt.messages, limit, length=goal, lora=run.lora, banned=banned), {}


def _take(tool: Tool, before: str, chosen: str, reply: str, space: str, form: Form) -> str:
    """What would stand at the anchor, by the reply so far."""
    if tool != "continue":
        new = _unquoted(clean_prose(reply, form), chosen)
        return f"{chosen}{space}{new}" if tool == "describe" and new else new
    lead = before.rstrip(" ")
    new = (
        joined(lead, reply, form)[len(lead) :]
        if lead and lead[-1] != "\n"
        else clean_prose(reply, form)
    )
    return new if lead == before else new.lstrip(" ")


def _finished(tool: Tool, anchor: Anchor, take: str, space: str) -> str:
    """The take, ended so as to fit what follows it; or nothing, if it is no use."""
    chosen = anchor.words
    is_fragment = tool not in ("continue", "describe") and whole_sentences(chosen) != chosen
    take = take.rstrip(".。") if is_fragment else whole_sentences(take) or take
    no_shorter = tool == "shorten" and count_words(take) >= count_words(chosen)
    if no_shorter or not take.strip() or take == chosen:
        return ""
    return take + space if tool == "continue" and anchor.after[:1].isalnum() else take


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
