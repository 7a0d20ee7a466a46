"""Has the model read, while the author does, the prompt that they are likeliest to ask for."""

from dataclasses import replace

from ex3_models.progress import Progress
from ex3_studio.book.records import Node
from ex3_studio.expand.cowriting import request_for
from ex3_studio.run import Run, Work


def read_ahead(run: Run, scene: Node) -> Work:
    """To carry on from the end of a scene; or to draft it, if it is empty or a draft waits."""
    state = run.book.state
    yield Progress("Reading ahead")
    text = "" if state.proposals_for(scene, "draft") else state.text(scene.id)
    request, _ = request_for(run, scene, "continue", text, "", "")
    run.ask([replace(request, max_tokens=0, length=None, grammar=None)])
