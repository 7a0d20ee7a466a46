"""A passage of the author's own, to show the model their style."""

from collections.abc import Collection

from ex3_studio.book.records import Node
from ex3_studio.book.state import State
from ex3_studio.extract.voice import narration_of
from ex3_studio.prompts.recall import chunks_of

_LONGEST = 1_200
_SCENES_TRIED = 3


def style_sample(state: State, scene: Node, secrets: Collection[str]) -> str:
    """The one that they gave; or from their first scenes, one with both speech and narration.

    Never from what comes later in the story, nor from the last scene, whose end is shown anyway.
    """
    if given := state.settings.sample.strip():
        return given[:_LONGEST]
    outline = state.outline
    own = (
        state.text(other.id)
        for other in outline.scenes_before(scene)[:-1]
        if not other.draft and state.is_written(other)
        if outline.moments[other.id] < outline.moments[scene.id]
    )
    passages = [
        chunk.text
        for _, text in zip(range(_SCENES_TRIED), own, strict=False)
        for chunk in chunks_of(text)
        if not any(secret in chunk.text for secret in secrets)
    ]

    def lopsided(text: str) -> float:
        return abs(len(narration_of(text).split()) / len(text.split()) - 0.6)

    return min(passages, key=lopsided, default="")[:_LONGEST]
