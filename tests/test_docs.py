import re
from pathlib import Path

import pytest
from typer.main import get_command

from ex3_ui.cli import app

ROOT = Path(__file__).parents[1]


def commands(group, prefix=""):
    """Each by its full name, with its options."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            names = (name for parameter in command.params for name in parameter.opts)
            yield prefix + name, {name for name in names if name.startswith("--")}


def test_the_command_reference_has_every_command_and_option_and_no_other():
    page = (ROOT / "docs" / "command-line.md").read_text("utf-8")
    rows = re.findall(r"^\| `ex3 \[?([a-z]+(?: [a-z]+)?)(.*?)` \|", page, re.MULTILINE)
    documented = {}
    for name, usage in rows:
        documented.setdefault(name, set()).update(re.findall("--[a-z-]+", usage))
    assert documented == dict(commands(get_command(app)))


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_every_link_and_benchmark_that_a_page_names_is_there(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    for module in re.findall(r"-m benchmarks\.(\w+)", text):
        assert list(ROOT.glob(f"benchmarks/{module}*")), module
