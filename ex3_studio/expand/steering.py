"""What a plan is held to: who leads its sentences, what it must take up, and how it ends."""

import math
from collections.abc import Sequence

from ex3_models.words import sentences
from ex3_studio.book.records import ROOT
from ex3_studio.book.state import State
from ex3_studio.expand import bans
from ex3_studio.expand.summaries import Steer, Subjects
from ex3_studio.extract.proper_names import proper_names
from ex3_studio.prompts.builder import Plan
from ex3_studio.prompts.templates import phrase

SENTENCES, _BEATS = 2, 3
_RECENT, _LEADS, PLANS_BACK = 3, 4, 6
# To start a sentence with. Given "Later" or "After" too, a model names somebody that.
_NEVER_NAMES = "The ", "They ", "Their ", "He ", "She ", "But ", "When ", "In the "


def people_of(state: State, *texts: str) -> list[str]:
    return list(map(state.cast.familiar, state.cast.people_in("\n".join(texts))))


def subjects_for(state: State, plan: Plan, earlier: Sequence[str]) -> Subjects:
    """Lets the people of the parent lead, and sees to it that none of them is left out."""
    about = state.settings.premise if plan.parent.id == ROOT else plan.parent.summary
    owed = people_of(state, about or plan.parent.summary)
    if state.words(plan.parent):  # The book has moved on from its premise.
        owed = people_of(state, plan.direction, *reversed(earlier[-_RECENT:]))[:_LEADS]
    length, language = sentences_in(plan), state.settings.language
    # All are due within three quarters of the way, so that nobody first turns up in the finale.
    deadline = max(len(owed), math.floor(plan.count * length * 0.75))

    def names(number: int, before: str) -> Sequence[str]:
        named = people_of(state, *earlier, before)
        missing = [name for name in owed if name not in named]
        position = len(earlier) * length + number
        if missing and len(missing) >= deadline - position:
            return missing
        if position == 0 and state.outline.is_opening(plan.parent):
            return owed[:1]
        if number:
            return ()
        leads = list(dict.fromkeys([*owed, *people_of(state, *earlier[-_RECENT:])]))
        # A scene that starts on the same person as the last one tends to be the same scene.
        led = people_of(state, *earlier[-1:])[:1] if length == _BEATS else []
        return [name for name in leads if name not in led] or leads

    def subjects(number: int, before: str) -> Sequence[str]:
        found = names(number, before)
        if plan.ends_story and (len(earlier), number) == (plan.count - 1, length - 1):
            # Left to itself, a small model ends every plan on the eve of something.
            return [phrase(language, "outcome_opening", name) for name in found or owed or [""]]
        if length != _BEATS or not (found or number):
            return found
        if number == _BEATS - 1:  # What changes is somebody's doing.
            found = found or people_of(state, before)
        elif number and not found:  # What stops them is somebody else, or some thing.
            others = [
                name
                for name in people_of(state, about, *earlier[-_RECENT:], before)
                if name not in people_of(state, before)[:1]
            ]
            found = [*others, *filter(None, phrase(language, "some_things").split(","))]
        return [phrase(language, "beat_opening", number, name) for name in found or [""]]

    return subjects


def steer_for(state: State, plan: Plan, before: Sequence[str], earlier: Sequence[str]) -> Steer:
    """Away from what the plans before have worn out, and at the end back to the premise."""
    premise, about = state.settings.premise, f"{plan.parent.summary}\n{plan.direction}"
    settles = plan.ends_story and len(earlier) == plan.count - 1
    if plan.kind != "scene":
        aim = premise if plan.parent.id == ROOT and not plan.direction else about.strip()
        stakes = "".join(sentences(aim)[-1:])
        if settles:
            return Steer(worn=bans.for_an_outcome(state), owed=stakes, aims=(aim, stakes))
        return Steer(owed="" if earlier else aim, aims=(aim,))
    # The words of the chapter's plan are its scenes' to use, until two of them have.
    worn = bans.worn(state, earlier[-PLANS_BACK:], about if settles else plan.direction)
    worn += bans.worn(state, [*before, *earlier][-PLANS_BACK:], about)
    # Each has its own stretch of that plan to tell. Aimed at the whole, they come out alike.
    told = sentences(plan.parent.summary.removesuffix("" if settles else plan.withheld))
    share = told[len(told) * len(earlier) // plan.count :][:1]
    return Steer(placed=True, worn=worn, aims=(" ".join((*share, plan.direction)).strip(),))


def premises_names(state: State) -> list[str] | None:
    """Somebody made up at the top of the outline takes the book over from the premise's people."""
    told = f"{state.settings.premise}\n{state.outline.root.summary}"
    if len(people_of(state, state.settings.premise)) < 2:
        return None
    names = {*proper_names(told), *(entity.name for entity in state.cast.named_in(told))}
    return sorted({*_NEVER_NAMES, *names, *(part for name in names for part in name.split())})


def sentences_in(plan: Plan) -> int:
    """A scene's are its beats: what somebody tries, what stops them, and what changes."""
    return _BEATS if plan.kind == "scene" else SENTENCES


def outcome_of(state: State, plan: Plan) -> str:
    """The end of the last chapter's plan, which is its last scene's to tell, and no other's."""
    last = "".join(sentences(plan.parent.summary)[-1:])
    ends = last.startswith(phrase(state.settings.language, "outcome_opening", ""))
    return last if ends and plan.ends_story and plan.kind == "scene" else ""
