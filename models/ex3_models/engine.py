"""What every engine offers: replies to messages, streamed, and a count of tokens."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Event
from typing import Literal, Protocol

from ex3_models.errors import UserError
from ex3_models.words import count_words, whole_sentences

Finish = Literal["done", "limit"]
WINDOW = 4096
STOP_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.0
    min_p: float = 0.05
    dry: float = 0.0
    """Strength of the DRY penalty on repeating a run of tokens; 0 turns it off."""
    seed: int = 0


@dataclass(frozen=True)
class Length:
    """Steers a reply, opening included, to a number of words and a finished sentence."""

    at_least: int
    """The model may not end its reply before this."""
    enough: int
    """From here the reply ends with the paragraph."""
    at_most: int
    """From here the reply ends with the sentence."""

    def is_reached(self, text: str, following: str) -> bool:
        """Whether to end after `text`, knowing what would follow it."""
        paragraph_ends = following.startswith("\n") or text.endswith("\n")
        if count_words(text) < (self.enough if paragraph_ends else self.at_most):
            return False
        return whole_sentences(text + following) == text.rstrip()


@dataclass(frozen=True)
class Rein:
    """A small model copies its own rhythm, until a scene is one sentence of synonyms."""

    commas: int
    """The most in a sentence."""
    paragraph: int
    """Words, after which a paragraph ends with its sentence; half as many if a speech is next."""
    curt: int = 0
    """Words. After two sentences of narration that have no more, the third must."""


@dataclass(frozen=True)
class Lora:
    """An adapter's GGUF, and how strongly it is applied."""

    file: Path
    strength: float = 1.0


@dataclass(frozen=True)
class Request:
    messages: tuple[Message, ...]
    max_tokens: int
    """0 reads the prompt into the cache and writes nothing."""
    opening: str = ""
    """Words put in the model's mouth. The reply is what follows them."""
    sampling: Sampling = Sampling()
    grammar: str | None = None
    """GBNF that the reply must match."""
    length: Length | None = None
    rein: Rein | None = None
    background: bool = False
    """Waits whenever a request without this flag is running."""
    lora: Lora | None = None
    choices: tuple[str, ...] = ()
    """Ways in which the reply might start, each with a first token of its own, to be weighed."""
    banned: tuple[str, ...] = ()
    """Phrases that the reply may not have, as whole words in any case."""
    banned_unquoted: tuple[str, ...] = ()
    """Those that it may have only inside quotation marks."""
    favoured: tuple[str, ...] = ()
    """Words that are each made likelier, until the reply has them."""


@dataclass(frozen=True)
class Piece:
    index: int
    """Which of the requests this text belongs to."""
    text: str


@dataclass(frozen=True)
class Finished:
    index: int
    reason: Finish
    read: int
    """Prompt tokens that were not in the cache."""
    written: int
    odds: tuple[float, ...] = ()
    """Of each of the request's choices. They add up to 1."""
    taken_back: int = 0
    """Tokens that were decoded in vain, for a banned phrase."""


def past_the_window(tokens: int, window: int) -> UserError:
    return UserError(
        f"A prompt of {tokens:,} tokens and its reply do not fit the model's "
        f"window of {window:,}; shorten the premise, the notes or the summary."
    )


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def window(self) -> int:
        """The most tokens that a prompt and its reply may take together."""

    @property
    def alive(self) -> bool:
        """False once it has failed for good, and a new one is needed."""

    def wait(self, stop: Event) -> None:
        """Return when the model has loaded or failed to, or when `stop` is set."""

    def count(self, text: str) -> int: ...

    def stream(self, requests: Sequence[Request], stop: Event) -> Generator[Piece | Finished]:
        """Answer the requests together. Setting `stop` ends the stream early."""

    def rest(self, seconds: float) -> None:
        """Leave the processor alone for a moment. Returns at once."""

    def close(self) -> None: ...
