"""How work stands, as a tab's event stream tells it."""

from dataclasses import asdict
from typing import Any

from ex3_studio.studio.job import Job
from ex3_studio.studio.seat import Seat, reaches
from ex3_ui.messages import without_paths


def job_view(job: Job | None) -> dict[str, Any] | None:
    if not job:
        return None
    running, progress, live = job.running, job.meter.progress, job.live
    return {
        "id": job.id,
        "running": running,
        "stopped": job.stop.is_set(),
        "label": progress.label,
        "summary": job.meter.summary,
        "share": min(progress.done / progress.total, 1) if progress.total else None,
        "live": live and asdict(live),
        "notices": job.notices,
        "error": job.error,
    }


def desk_view(seat: Seat) -> dict[str, Any]:
    desk, name = seat.desk, seat.name
    # The job first: once it is seen to have ended, the version must include its last change.
    job = desk.job_of(name) if seat.standing != "reader" else None
    views = {"job": job_view(job), "survey": job_view(desk.surveyor.job)}
    question, trial = (desk.asked.get((name, action)) for action in ("ask", "try"))
    for view in filter(None, views.values() if seat.standing != "owner" else ()):
        view["error"] = without_paths(view["error"])
    return views | {
        "job": views["job"] and views["job"] | {"background": job is desk.reading},
        "server": desk.server,
        "version": desk.book.version,
        "answer": question and question.answer and asdict(question.answer),
        "trial": trial and trial.trial and asdict(trial.trial),
        "problem": desk.problem if seat.standing == "owner" else "",
        "mended": " ".join(desk.book.mended) if reaches(seat.standing, "author") else "",
        "me": {"name": name, "standing": seat.standing},
        "others": {person: node for person, node in desk.present.items() if person != name},
    }
