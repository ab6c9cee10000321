"""Long work in a thread of its own, whose progress a page can show."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from cuefuse.base.errors import CuefuseError
from cuefuse.base.progress import reported_to
from cuefuse.extraction.passes import Abandoned
from cuefuse.plugin.guard import as_plugin_error

log = logging.getLogger(__name__)


class Task(Thread):
    """Starts at once. Setting `stop` abandons the work when it next reports progress. `problem` says why it failed."""

    def __init__(self, work: Callable[[], object], stop: Event) -> None:
        super().__init__(daemon=True)
        self.problem = ""
        self._work, self._stopping = work, stop
        self._shares: dict[str, float | None] = {}
        self.start()

    def run(self) -> None:
        try:
            with reported_to(self._hear), as_plugin_error("review"):
                self._work()
        except (CuefuseError, OSError) as error:
            self.problem = str(error)
            log.warning("%s", error)
        except Abandoned:
            self.problem = "the review was stopped."

    @property
    def progress(self) -> tuple[str, float | None]:
        """Of the steps under way, the one that is furthest behind, and its share that is done if that is known."""
        steps = [step for step in self._shares.copy().items() if step[1] != 1]
        return min(steps, key=lambda step: 1 if step[1] is None else step[1], default=("", None))

    def _hear(self, step: str, share: float | None) -> None:
        if self._stopping.is_set():
            raise Abandoned
        self._shares[step] = share


def running(task: Task | None) -> Task | None:
    return task if task and task.is_alive() else None
