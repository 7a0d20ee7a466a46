"""Loads the templates. A book's text is only ever a value in them; a book may override them."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any, NoReturn

from jinja2 import ChoiceLoader, DictLoader, PackageLoader, StrictUndefined, TemplateError
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from ex3_models.errors import UserError
from ex3_studio.book.records import Language

_SUFFIX = ".jinja"


class _Sandbox(ImmutableSandboxedEnvironment):
    """An override may have come with somebody else's book."""

    intercepted_binops = frozenset({"*", "**"})

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if isinstance(obj, BaseModel):  # Whose methods can read files.
            private = attr == "notes" and "summary" in type(obj).model_fields
            return attr in type(obj).model_fields and not private
        return super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> NoReturn:
        raise SecurityError("a template may not multiply")


@cache
def _package(language: Language) -> PackageLoader:
    return PackageLoader("ex3_studio.prompts", language)


@lru_cache(maxsize=16)
def _environment(language: Language, overrides: tuple[tuple[str, str], ...] = ()) -> _Sandbox:
    own = DictLoader({name + _SUFFIX: source for name, source in overrides})
    environment = _Sandbox(
        loader=ChoiceLoader([own, _package(language)]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.clear()  # Such as `range`, which could loop for hours.
    return environment


def packaged(language: Language) -> dict[str, str]:
    """The source of each template that a book may override."""
    loader, environment = _package(language), _environment(language)
    names = (n for n in loader.list_templates() if n.endswith(_SUFFIX) and n != f"phrases{_SUFFIX}")
    return {name.removesuffix(_SUFFIX): loader.get_source(environment, name)[0] for name in names}


def _mend(name: str, error: Exception) -> UserError:
    return UserError(
        f"The book's own “{name}” prompt does not work ({error}); mend it or reset it."
    )


def check(language: Language, name: str, source: str) -> None:
    if name not in packaged(language):
        raise UserError(f"There is no prompt called {name}.")
    try:
        _environment(language).from_string(source)
    except TemplateError as error:
        raise _mend(name, error) from error


def render(language: Language, overrides: Mapping[str, str], name: str, /, **values: object) -> str:
    environment = _environment(language, tuple(sorted(overrides.items())))
    try:
        text = environment.get_template(name + _SUFFIX).render(values)
    except Exception as error:  # A template is a small program, and can fail as any can.
        if not overrides:
            raise
        raise _mend(name if name in overrides else ", ".join(overrides), error) from error
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def phrase(language: Language, name: str, /, *values: object) -> str:
    """One of the short forms in `phrases.jinja`, such as the words that a reply opens with."""
    return str(getattr(_environment(language).get_template("phrases.jinja").module, name)(*values))
