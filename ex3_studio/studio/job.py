"""Work that runs in a thread of the server, whatever becomes of the tab that started it."""

import logging
import uuid
from collections.abc import Callable, Generator
from contextlib import closing
from threading import Event, Thread

from ex3_models.errors import UserError
from ex3_models.progress import Meter, Progress
from ex3_studio.run import Answer, Notice, Report, Stopped, Streamed, Trial


class Job:
    """Any thread may read how it stands."""

    def __init__(self, work: Callable[[Event], Generator[Report, None, object]]) -> None:
        self.id = uuid.uuid4().hex
        self.meter = Meter()
        self.live: Streamed | None = None
        self.answer: Answer | None = None
        self.trial: Trial | None = None
        self.notices: tuple[str, ...] = ()
        self.error = ""
        self.stop = Event()
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> None:
        self._thread.join()

    def end(self) -> None:
        """Returns once what it had written is saved. One that is over is not marked as stopped."""
        if self.running:
            self.stop.set()
            self.wait()

    def _run(self, work: Callable[[Event], Generator[Report, None, object]]) -> None:
        try:
            with closing(work(self.stop)) as reports:
                for report in reports:
                    self._note(report)
                    if self.stop.is_set():
                        break
        except Stopped:
            pass
        except (UserError, OSError) as error:
            self.error = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("A job failed")
            self.error = f"The studio met a fault of its own ({error!r}); your book is saved."
        finally:
            self.live = None

    def _note(self, report: Report) -> None:
        match report:
            case Progress():
                if report.label != self.meter.progress.label:
                    self.live = None
                self.meter.update(report)
            case Streamed():
                self.live = report
            case Answer():
                self.answer = report
            case Trial():
                self.trial = report
            case Notice():
                self.notices += (report.text,)
