"""How far a long job has come."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Progress:
    label: str
    done: float = 0
    total: float = 0
    """0 where the job's size is not known."""
    unit: Literal["bytes", "words", "steps"] = "steps"
