"""Words for the user: what went wrong in one sentence, and how many there are of a thing."""

import re

from pydantic import ValidationError

from ex3_models.errors import UserError

EXPECTED = (UserError, ValidationError, OSError)
"""Errors that the user can mend. Any other is a fault in the studio."""


def explain(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        field = " ".join(map(str, first["loc"])).replace("_", " ")
        return f"That is not a usable value for {field}: {first['msg'].lower()}."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename} could not be used ({error.strerror}); check it and try again."
    return str(error)


def without_paths(message: str) -> str:
    """For a guest, who is told nothing of the machine's folders."""
    return re.sub(r"(?<!\S)(?:[A-Z]:\\|/)(?:[^/\\\n]*[/\\])+", "", message)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
