"""Gets a summary or a title out of a model that cannot be trusted with format or counts."""

import re
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace

from ex3_models import grammar as gbnf
from ex3_models.engine import Request, Sampling
from ex3_models.errors import UserError
from ex3_studio.book.records import Kind
from ex3_studio.expand import bans
from ex3_studio.expand.judging import best_sentence, fault_of_a_plan
from ex3_studio.expand.places import place_in, place_request, places_of
from ex3_studio.prompts.beats import things_owed
from ex3_studio.prompts.builder import Prompt, Prompts
from ex3_studio.run import Run, Streamed

ATTEMPTS = 3
_TAKES = 4  # Decoded together, they take less than twice the time of one.
_SENTENCE_TOKENS = 110

Subjects = Callable[[int, str], Sequence[str]]
"""The names that a sentence may start with, from its number and the text before it."""


@dataclass(frozen=True)
class Summary:
    text: str
    warning: str = ""


@dataclass(frozen=True)
class Steer:
    placed: bool = False
    """Whether the summary is a scene's: a place, then three beats."""
    worn: tuple[str, ...] = ()
    """Words that it may not have."""
    owed: str = ""
    """A text whose things it should take up."""
    aims: tuple[str, ...] = ()
    """For its first sentences: of several takes, the one that is nearest this is kept."""


_UNSTEERED = Steer()


def sampling(seed: int) -> Sampling:
    return Sampling(temperature=0.7, min_p=0.1, dry=0.8, seed=seed)


def _reseeded(request: Request, count: int) -> list[Request]:
    return [replace(request, sampling=sampling(request.sampling.seed + n)) for n in range(count)]


def sentence_size(prompts: Prompts) -> int:
    return 50 if prompts.language == "zh" else 130


def sentence_request(
    run: Run,
    prompts: Prompts,
    prompt: Prompt,
    before: str,
    subjects: Sequence[str],
    seed: int,
    capitals: Sequence[str] | None = None,
    note: str = "",
) -> Request:
    """Asks for one more sentence. Starting on a name keeps a small model to the story."""
    opening = prompt.opening + before
    forms = [gbnf.literal(prompts.phrase("space") if opening else "")]
    if subjects:
        forms.append(gbnf.one_of(subjects))
        if prompts.phrase("space"):
            # After a comma or an apostrophe comes "a young woman who" or "niece", never a verb.
            surname = "[A-Z] [a-z]+" if capitals is None else "word"
            forms.append(f'(" " {surname}){{0,2}} " " [a-z]')
    forms.append(gbnf.sentence(sentence_size(prompts) // 2))
    form = gbnf.grammar(*forms, capitals=capitals)
    banned = bans.for_a_plan(run.book.state, note, before)
    return Request(
        prompt.messages,
        _SENTENCE_TOKENS,
        opening,
        sampling(seed),
        form,
        lora=run.lora,
        banned=banned,
    )


def finished(sentence: str) -> str:
    """The sentence, back to its last clause if it ran out of tokens; or else nothing."""
    if re.search("[.!?。！？]$", sentence):
        return sentence
    clauses = re.match(r"(.{20,})([,，])", sentence)
    return clauses[1] + ("." if clauses[2] == "," else "。") if clauses else ""


def tidy(text: str) -> str:
    text = " ".join(text.split())
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Summariser:
    run: Run
    prompts: Prompts
    node: str
    """Where on the page the work shows."""
    capitals: Sequence[str] | None = None
    """If given, the only capitalised words that a summary may have."""
    note: str = ""
    """The author's, whose words are not banned."""

    def summary(
        self,
        prompt: Prompt,
        purpose: object,
        subjects: Subjects,
        unlike: Sequence[str] = (),
        length: int = 2,
        shown: str = "",
        steer: Steer = _UNSTEERED,
    ) -> Generator[Streamed, None, Summary]:
        """The first attempt that passes the checks, or if careful the best of all.

        If none passes, the best has a warning.
        """
        attempts: list[tuple[float, str, str]] = []
        for attempt in range(ATTEMPTS):
            text = self._place(prompt, steer, unlike, purpose, attempt) if steer.placed else ""
            for number in range(length):
                seed = self.run.seed_for(self.node, purpose, attempt, number)
                names = subjects(number, text)
                request = sentence_request(
                    self.run, self.prompts, prompt, text, names, seed, self.capitals, self.note
                )
                idle = bans.for_a_beat(self.run.book.state, number, unlike) if steer.placed else ()
                request = replace(
                    request,
                    banned=(*request.banned, *steer.worn, *idle),
                    favoured=things_owed(steer.owed, text),
                )
                aim = "".join(steer.aims[number : number + 1])
                takes = [""] * (_TAKES if aim else 1)
                for piece in self.run.stream(_reseeded(request, len(takes))):
                    takes[piece.index] += piece.text
                    yield Streamed(self.node, "plan", shown + tidy(text + takes[0]))
                text += best_sentence(self.run, list(map(finished, takes)), aim, unlike)
                if steer.placed:  # Or the prose has "Maren Voss" in every paragraph too.
                    text = self.run.book.state.cast.familiarly(text)
            if text := tidy(finished(text)):
                attempts.append((*fault_of_a_plan(self.run, text, unlike), text))
                if not (attempts[-1][1] or (self.run.careful and unlike)):
                    break
        if not attempts:
            raise UserError(
                f"The model gave nothing usable in {ATTEMPTS} attempts; "
                "try again, or choose a stronger model."
            )
        _, warning, text = min(attempts)
        return Summary(text, warning)

    def _place(self, prompt: Prompt, steer: Steer, unlike: Sequence[str], *purpose: object) -> str:
        seed = self.run.seed_for(self.node, "place", *purpose)
        visited = places_of(self.prompts, unlike)
        request = place_request(self.prompts, prompt, visited)
        takes = _reseeded(replace(request, sampling=sampling(seed), lora=self.run.lora), _TAKES)
        places = [place_in(self.prompts, take) for take in self.run.ask(takes)]
        return best_sentence(self.run, places, "".join(steer.aims[:1]), visited)

    def title(self, prompt: Prompt, summary: str, kind: Kind, taken: Sequence[str] = ()) -> str:
        """A title for the summary that answered `prompt`, or none if all are taken."""
        space = self.prompts.phrase("space") if prompt.opening else ""
        asked = self.prompts.title(prompt.answered(space + summary), kind)
        closing = self.prompts.phrase("title_closing")
        form = gbnf.grammar(gbnf.phrase(2, 48), gbnf.literal(closing))
        for attempt in range(ATTEMPTS):
            seed = self.run.seed_for(self.node, summary, attempt)
            request = Request(
                asked.messages, 32, asked.opening, sampling(seed), form, lora=self.run.lora
            )
            request = replace(request, banned=("scene", "chapter"))
            title, closed, _ = self.run.ask([request])[0].partition(closing)
            if closed and (title := tidy(title.strip(" ,;-"))) and title not in taken:
                return title
        return ""
