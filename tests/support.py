"""What several test files need that is not a fixture."""

import json
import os
import subprocess
import sys
import time

import psutil

from ex3_studio.book import editing

PREMISE = (
    "Maren Voss keeps the tide tables in the village of Saltgate. She must learn what her uncle "
    "Tobias owes the smuggler Ilse Crane."
)
QUAY = (
    "At dawn Maren walked to the quay, where Tobias waited. He coughed, and Maren gave him her "
    "scarf. She looked at the water. Then Tobias shook his head, and Maren sighed. The gulls "
    "followed Maren home. Later Tobias locked his door. For an hour Maren kept her lamp lit."
)
THOROUGH = bool(os.environ.get("EX3_THOROUGH"))
"""Whether to run the long forms of the reliability tests."""
EX3 = [sys.executable, "-m", "ex3_ui"]


def trainers():
    """Those that are alive: one that has been killed has no command line."""
    children = psutil.Process().children()
    told = (child.as_dict(["cmdline"])["cmdline"] or () for child in children)
    return [c for c, line in zip(children, told, strict=True) if "ex3_models.lora.worker" in line]


def finish(work):
    """Run a generator to its end, and give its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def type_in(book, node, text, field="text"):
    state = book.state
    assert editing.save(
        book, node, field, text, [editing.typed_fields(state, state.outline[node])[field]]
    )


def add_scene(book, text="", summary=""):
    """A scene at the end of the book."""
    scene = editing.add(book, "book", "scene")
    type_in(book, scene, text)
    type_in(book, scene, summary, "summary")
    return scene


def ex3(*arguments):
    return subprocess.run([*EX3, *map(str, arguments)], capture_output=True, encoding="utf-8")


def shown(path):
    return json.loads(ex3("show", path, "--json").stdout)


def leaves(node, kind="scene"):
    found = [node] if node["kind"] == kind else []
    return found + [leaf for child in node["children"] for leaf in leaves(child, kind)]


def wait_until(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)
