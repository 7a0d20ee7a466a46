"""Shows the author the prompt that a node would be written from, and lets them reword it."""

from typing import Any

from ex3_studio.book.book import Book
from ex3_studio.book.records import Node
from ex3_studio.expand.shape import slots
from ex3_studio.prompts import templates
from ex3_studio.prompts.builder import Plan
from ex3_studio.run import Run


def inspect(run: Run, node: Node, note: str = "") -> dict[str, Any]:
    """A scene's request for prose; for a node above, the request for its first child."""
    state, prompts = run.book.state, run.prompts()
    if node.kind == "scene":
        prompt, reply = prompts.scene(node, note), prompts.room_for(node)
    elif node.is_leaf:
        return {"window": prompts.window, "prompt": 0, "reply": 0, "messages": []}
    else:
        wanted = slots(state, node)
        plan = Plan(node, wanted[0].kind, len(wanted), state.outline.is_ending(node))
        prompt, reply = prompts.child(plan, []), 0
    messages = prompt.answered("").messages if prompt.opening else prompt.messages
    return {
        "window": prompts.window,
        "prompt": prompts.tokens(prompt),
        "reply": reply,
        "messages": [
            {"role": m.role, "text": m.text, "tokens": run.engine.count(m.text)} for m in messages
        ],
    }


def override_template(book: Book, name: str, source: str | None) -> None:
    """With no source, go back to the studio's own."""
    with book.change("Change a prompt") as change:
        settings = change.before.settings
        others = {key: text for key, text in settings.templates.items() if key != name}
        if source is not None:
            templates.check(settings.language, name, source)
        change.put(settings.but(templates=others if source is None else others | {name: source}))
