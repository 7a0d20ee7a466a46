"""Loads the templates. Text from a book is only ever a value in them, never a template."""

import re
from functools import cache

from jinja2 import PackageLoader, StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ex3_studio.book.records import Language


@cache
def _environment(language: Language) -> ImmutableSandboxedEnvironment:
    return ImmutableSandboxedEnvironment(
        loader=PackageLoader("ex3_studio.prompts", language),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


def render(language: Language, name: str, /, **values: object) -> str:
    text = _environment(language).get_template(f"{name}.jinja").render(values)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def phrase(language: Language, name: str, /, *values: object) -> str:
    """One of the short forms in `phrases.jinja`, such as the words that a reply opens with."""
    return str(getattr(_environment(language).get_template("phrases.jinja").module, name)(*values))
