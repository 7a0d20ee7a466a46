"""One person's place at a desk: what they see of the book, and what they may ask of the model."""

from dataclasses import dataclass
from typing import Literal, get_args

from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_studio.book.records import Record
from ex3_studio.book.state import State
from ex3_studio.studio.desk import Desk
from ex3_studio.studio.job import Job
from ex3_studio.studio.tasks import Task, needs_writer

Standing = Literal["reader", "editor", "author", "owner"]
"""Each may do all that those before it may."""


def reaches(standing: Standing, needed: Standing) -> bool:
    return get_args(Standing).index(standing) >= get_args(Standing).index(needed)


@dataclass(frozen=True)
class Seat:
    desk: Desk
    name: str
    standing: Standing

    @property
    def state(self) -> State:
        """Notes are for authors alone. A reader sees nothing that is still to be decided."""
        state = self.desk.book.state
        if reaches(self.standing, "author"):
            return state
        hidden: list[Record] = [p for p in state.proposals.values() if p.field == "notes"]
        if self.standing == "reader":
            hidden = [
                *state.proposals.values(),
                *state.threads.values(),
                *state.amendments.values(),
            ]
        values: dict[tuple[str, str], Record | None] = {(r.table, r.id): None for r in hidden}
        values |= {(n.table, n.id): n.but(notes="") for n in state.nodes.values() if n.notes}
        return state.with_values(values)

    def start(self, task: Task, host: Host) -> Job:
        if self.standing != "owner":
            if task.adapter is not None:
                raise UserError("Only the owner chooses a style.")
            if not (reaches(self.standing, "author") or task.action in ("try", "ask")):
                raise UserError("Only an author can set the model to change the book.")
            ready = host.chosen if needs_writer(task, self.state) else host.entailment.ready
            if not ready:
                raise UserError("That needs a model which the owner has not downloaded yet.")
        return self.desk.start(task, self.name)

    def stop(self) -> None:
        self.desk.stop(self.name)
        if reaches(self.standing, "author"):
            self.desk.stop_reading()
