"""How work stands, as a tab's event stream tells it."""

from dataclasses import asdict
from typing import Any

from ex3_studio.studio.desk import Desk
from ex3_studio.studio.job import Job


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


def desk_view(desk: Desk) -> dict[str, Any]:
    # The job first: once it is seen to have ended, the version must include its last change.
    job = job_view(desk.job)
    return {
        "job": job and job | {"background": desk.background},
        "survey": job_view(desk.surveyor.job),
        "version": desk.book.version,
        "answer": desk.question and desk.question.answer and asdict(desk.question.answer),
        "problem": desk.problem,
    }
