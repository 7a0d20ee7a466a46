"""The speed suite. Each part gives rows of docs/performance.md."""

from typing import NamedTuple


class Row(NamedTuple):
    what: str
    figure: float
    against: float | None = None
    """The like figure of whatever it is compared with."""

    def __str__(self) -> str:
        said = [f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in self[1:] if value]
        ratio = [f"{self.figure / self.against:.2f}"] if self.against else ["", ""]
        return f"| {' | '.join((self.what, *said, *ratio))} |"
