"""Writes one scene's prose, to its length, as a proposal."""

from collections.abc import Sequence
from dataclasses import replace

from ex3_models.engine import Length, Rein, Request, Sampling
from ex3_models.errors import UserError
from ex3_models.grammar import one_of
from ex3_models.progress import Progress
from ex3_models.words import count_words, whole_sentences
from ex3_studio.book.records import Form, Node, Proposal
from ex3_studio.book.state import State
from ex3_studio.excelsior.borrowing import borrowings
from ex3_studio.expand import bans
from ex3_studio.expand.cleaning import clean_prose, respelt
from ex3_studio.expand.judging import best_take
from ex3_studio.expand.shape import target_words
from ex3_studio.expand.summaries import ATTEMPTS
from ex3_studio.prompts import beats, memory
from ex3_studio.prompts.builder import Prompt, Prompts
from ex3_studio.run import Notice, Run, Streamed, Work

# Shares of the target length.
_MAY_END, _ENOUGH, _AT_MOST = 0.93, 0.95, 1.06
_ROOM_FOR_AN_ENDING = 0.12
_ROLL_CALLS = (0.45, 0.8)
_PARAGRAPH_WORDS, _CAREFUL_TAKES = 60, 3
_REIN = Rein(commas=2, paragraph=45, curt=5)
_SCENES_REMEMBERED = 20
_LEG_WORDS = 500  # The most that is asked for at once, so that any length fits any window.


def write_scene(run: Run, scene: Node, note: str = "", resume: Proposal | None = None) -> Work:
    """Draft a scene, or carry on a partial draft. However it ends, what was written is kept."""
    if scene.kind != "scene":
        raise UserError(f"A {scene.kind} has no prose to write; choose a scene.")
    state = run.book.state
    prompts = run.prompts(state)
    prompt = prompts.scene(scene, note, afresh=True)
    target = target_words(state, scene)
    yield Progress(f"Writing “{state.outline.label(scene)}”")
    start = text = resume.text if resume else ""
    complete, takes = False, _CAREFUL_TAKES if run.careful else 1
    unmet = bans.strangers(state, scene, f"{note} {text} {state.text(scene.id)}")
    previous = [state.text(other.id)[-1_000:] for other in state.outline.scenes_before(scene)[-1:]]
    try:
        stalls = 0
        while (words := count_words(text)) < target * _MAY_END and stalls < ATTEMPTS:
            settled, lead = text, _lead_in(state, scene, prompt, text)
            if state.settings.form == "screenplay" and not text:
                lead = _inside_or_out(run, prompt)
            goal = _goal(state, scene, prompt, text)
            request = prose_request(run, prompts, scene, prompt, settled + lead, goal, note)
            begun = _beats_begun(state, scene, prompt, settled + lead)
            request = replace(
                _held_to_its_voice(request, state, scene),
                banned=bans.for_prose(state, scene, note, settled) + unmet,
                favoured=beats.things_owed(begun[-1], settled),
            )
            seeds = [run.seed_for(scene.id, words, stalls, n) for n in range(takes)]
            replies = [lead] * takes
            for piece in run.stream([replace(request, sampling=prose_sampling(s)) for s in seeds]):
                replies[piece.index] += piece.text
                if not piece.index:
                    text = joined(settled, replies[0], state.settings.form)
                    yield Streamed(scene.id, "prose", text)
            if replies[1:]:
                earlier = list(filter(None, (*previous, *settled.split("\n\n")[-8:])))
                best = best_take(run, replies, begun[-1], earlier)
                text = joined(settled, best, state.settings.form)
            text = settled + respelt(
                text[len(settled) :], state, f"{scene.summary} {note} {settled}"
            )
            text = max(settled, whole_sentences(text) or text, key=len)
            stalls += count_words(text) <= words
        if not text:
            raise UserError(
                f"The model wrote no prose in {ATTEMPTS} attempts; "
                "try again, or choose a stronger model."
            )
        complete = True
    finally:
        if complete or text != start:
            draft = _propose(run, scene, prompt, text, not complete, resume)
    for found in draft.borrowed:
        yield Notice(f"“{state.outline.label(scene)}” repeats {found.source}: “{found.words}”")


def _beats_begun(state: State, scene: Node, prompt: Prompt, text: str) -> Sequence[str]:
    begun = beats.stretches(text, target_words(state, scene), len(prompt.beats))
    return prompt.beats[: len(begun)] or [scene.summary]


def _goal(state: State, scene: Node, prompt: Prompt, text: str) -> Length:
    """Where the next stretch should end, in words from the start of the scene."""
    target, words = target_words(state, scene), count_words(text)
    pauses = beats.bounds(target, len(prompt.beats))
    if _absent(state, scene, scene.summary, text):
        pauses += [round(target * share) for share in _ROLL_CALLS[bool(pauses) :]]
    pause = min([at for at in pauses if at > words] + [words + _LEG_WORDS])
    if pause < target * _MAY_END:
        return Length(pause, pause, min(pause + _PARAGRAPH_WORDS, round(target * _AT_MOST)))
    more = _ROOM_FOR_AN_ENDING * state.outline.is_ending(scene)  # To arrive by itself.
    shares = _MAY_END + 1 / target, _ENOUGH + more, _AT_MOST + more
    return Length(*(round(target * share) for share in shares))


def _absent(state: State, scene: Node, plan: str, text: str) -> list[str]:
    """Those of the plan who are not in the text. A narrator who says "I" may be one of them."""
    if (scene.point_of_view or state.settings.point_of_view) in ("first", "second"):
        return []
    cast, earlier = state.cast, state.outline.scenes_before(scene)[-_SCENES_REMEMBERED:]
    present, met = cast.people_in(text), cast.people_in(" ".join(s.summary for s in earlier))
    absent = (person for person in cast.people_in(plan) if person not in present)
    return [cast.familiar(person) if person in met else person.name for person in absent]


def _lead_in(state: State, scene: Node, prompt: Prompt, text: str) -> str:
    """What the next stretch starts with: a new paragraph, and the name of anyone overdue.

    Left to itself, a small model opens each scene on the weather.
    """
    if not text:
        return "".join(_absent(state, scene, "".join(prompt.beats[:1]), "")[:1])
    if whole_sentences(text) != text:
        return ""
    plan = " ".join(_beats_begun(state, scene, prompt, f"{text}\n\n"))
    due = prompt.beats or count_words(text) >= target_words(state, scene) * _ROLL_CALLS[0]
    return "\n\n" + "".join(_absent(state, scene, plan, text)[:1] if due else ())


def _inside_or_out(run: Run, prompt: Prompt) -> str:
    """Once it has begun a scene heading, a small model keeps to the form of a screenplay."""
    (odds,) = run.weigh([Request(prompt.messages, 0, choices=("INT", "EXT"), lora=run.lora)])
    return "INT." if odds[0] >= odds[1] else "EXT."


def prose_sampling(seed: int, copying: bool = False) -> Sampling:
    """`copying`: the reply is meant to repeat much of its prompt."""
    return Sampling(temperature=0.8, min_p=0.08, dry=0.0 if copying else 0.8, seed=seed)


def prose_request(
    run: Run, prompts: Prompts, scene: Node, prompt: Prompt, text: str, goal: Length, note: str
) -> Request:
    """Carries on from `text`, with the beat that it has come to."""
    state, words = run.book.state, count_words(text)
    prompt, text = prompts.onward(prompt, scene, text, note)
    room = prompts.window - prompts.tokens(prompt)
    wanted = (goal.at_most - words) * 2 + 60
    # A tokenizer joins a blank line to the word after it in ways that we cannot foresee.
    text = text.removesuffix("\n")
    opening = memory.tail(text, room - min(wanted, room // 2), run.engine.count)
    cut = words - count_words(opening)
    return Request(
        prompt.messages,
        max(min(wanted, room - run.engine.count(opening)), 64),
        opening,
        grammar=_script_form(state, opening),
        length=Length(goal.at_least - cut, goal.enough - cut, goal.at_most - cut),
        lora=run.lora,
    )


def _held_to_its_voice(request: Request, state: State, scene: Node) -> Request:
    if state.settings.form != "prose":
        return request
    slips = bans.for_narration(state, scene)
    return replace(request, rein=None if request.lora else _REIN, banned_unquoted=slips)


def _script_form(state: State, opening: str) -> str | None:
    """Lines of action, and speeches by the cast. In capitals, a small model garbles a name."""
    if state.settings.form != "screenplay":
        return None
    people = [entity.name for entity in state.cast.entities if entity.kind == "character"]
    speaker = one_of(people) if people[1:] else r"[^\n:：(]{2,24}"
    start = r'"\n"? line' if opening.endswith("\n") else r"[^\n]*"
    return (
        rf'root ::= {start} ("\n"{{1,2}} line)*' + "\n"
        "line ::= action | speech\n"
        r"action ::= ([A-Z] [a-z ] | [^\x00-\x7f]) [^\n:：]{12,}" + "\n"
        rf'speech ::= {speaker} (" (" [a-z ,]{{3,30}} ")")? (": " | "：") [^\n]{{4,}}' + "\n"
    )


def joined(settled: str, reply: str, form: Form) -> str:
    """`settled` may hold the author's edits, so only the reply is cleaned."""
    if settled and not reply.startswith("\n"):
        rest_of_paragraph, _, reply = reply.partition("\n")
        settled += rest_of_paragraph
    return "\n\n".join(filter(None, (settled, clean_prose(reply, form))))


def _propose(
    run: Run, scene: Node, prompt: Prompt, text: str, partial: bool, resume: Proposal | None
) -> Proposal:
    borrowed = borrowings(run.lora, text)
    with run.book.change("Draft", run.maker) as change:
        # A draft that the author has edited meanwhile stays, beside the longer one.
        if resume and change.before.proposals.get(resume.id) == resume:
            change.remove(resume)
        draft = Proposal(id=change.new_id(Proposal), node=scene.id, kind="draft", text=text)
        draft = draft.but(begun=resume.text if resume else "", borrowed=borrowed)
        change.put(draft.but(partial=partial, model=run.engine.name, sources=prompt.sources))
        return draft
