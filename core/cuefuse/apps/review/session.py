"""The recordings that one server offers. None waits for another, and the index has them analysed ahead."""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Lock

from cuefuse.apps.review.entry import ReviewedRecording, shown_problem
from cuefuse.apps.review.models import Models
from cuefuse.apps.review.task import Task, running
from cuefuse.apps.review.templates import Place, Row, filled, in_natural_order
from cuefuse.base.errors import CuefuseError
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording

KEPT_OPEN = 3
PATIENCE = 1.0
"""How many seconds a request waits for work before it answers with the progress."""
LOOKING_SHARE = 0.1
"""The most of its time that the index spends on looking for new files."""


class ReviewSession:
    """`find` lists the recordings, and is asked again for new ones. Each keeps its number, its place in `entries`.

    Call `close` to stop the work and remove the playable copies.
    """

    def __init__(self, find: Callable[[], Sequence[Recording]], models: Models, outputs: Outputs) -> None:
        self.entries: list[ReviewedRecording] = []
        self._find, self._models, self._outputs = find, models, outputs
        self._listed: dict[int, ReviewedRecording] = {}
        self._opened: deque[ReviewedRecording] = deque()
        self._reading: Task | None = None
        self._ahead: Task | None = None
        self._adapting: Task | None = None
        self._next_look = 0.0
        self._lock, self._stop = Lock(), Event()
        self._scratch = TemporaryDirectory(prefix="cuefuse-review-")
        self._look()

    def close(self) -> None:
        self._stop.set()
        for task in filter(None, (self._reading, self._ahead, self._adapting)):
            task.join()
        for entry in self.entries:
            with entry.lock:  # a save is finished first
                for task in filter(None, (entry.analysis, entry.copying)):
                    task.join()
        self._scratch.cleanup()

    def open(self, number: int) -> ReviewedRecording:
        entry = self.entries[number]
        with self._lock:
            if not entry.is_open:
                self._opened.append(entry)
                entry.is_open = True
            if len(self._opened) > KEPT_OPEN:
                oldest = self._opened.popleft()
                oldest.is_open, oldest.review = False, None
        return entry

    def page(self, number: int, *, is_waiting: bool = False) -> str:
        """Its progress until it is analysed. One that failed is tried again, except for a page that `is_waiting`."""
        entry = self.open(number)
        is_current = entry.review and (is_waiting or entry.is_analysed)
        if not is_current and not (is_waiting and entry.failure):
            entry.start_analysis().join(0 if is_waiting else PATIENCE)
        order = list(self._listed) if number in self._listed else [number]
        urls, position = [None, *(f"../{other}/" for other in order), None], order.index(number) + 1
        place = Place("../", urls[position - 1], urls[position + 1], position, len(order))
        title, problem = entry.recording.id, entry.failure
        if review := entry.review:
            try:
                return filled("recording.html", title=title, place=place, data=entry.page_data(review))
            except CuefuseError as error:
                problem = str(error)
        progress = entry.analysis.progress if entry.analysis else ("", None)
        return filled("waiting.html", title=title, place=place, problem=problem, progress=progress)

    def index(self, template: str = "index.html", *, by_name: bool = False) -> str:
        with self._lock:
            if time.monotonic() >= self._next_look:
                with suppress(CuefuseError):  # such as a folder that is empty for now
                    self._look()
            self._reading = reading = running(self._reading) or Task(self._read, self._stop)
            self._ahead = running(self._ahead) or Task(self._analyse_ahead, self._stop)
        reading.join(PATIENCE)
        rows = [_row(f"{number}/", entry) for number, entry in self._listed.items()]
        if not by_name:  # those of which nothing is known yet come before those with nothing to teach
            rows.sort(key=lambda row: (bool(row.problem), row.is_done, -(row.to_teach or 0)))
        adapting = self._adapting
        teaching = {
            "by_name": by_name,
            "checked": len(self._checked()),
            "progress": adapting.progress if adapting and adapting.is_alive() else None,
            "problem": shown_problem(adapting, self.entries[0].recording),
            "path": self._models.adapted,
        }
        return filled(template, title="Recordings", rows=rows, model=self._models.name, teaching=teaching)

    def adapt(self) -> None:
        """Start to adapt the model to the checked recordings. The index then has them all analysed again."""
        with self._lock:
            self._adapting = running(self._adapting) or Task(self._adapt, self._stop)

    def _adapt(self) -> None:
        self._read()
        if not self._checked():
            raise CuefuseError("Check some segments first.")
        entries = self._listed.values()
        recordings = [e.recording for e in entries if e.standing and (e.standing.share or e.standing.places)]
        folder = Path(os.path.commonpath([entry.recording.path.parent for entry in entries]))
        self._models.adapt(recordings, folder, self._outputs)

    def _checked(self) -> list[ReviewedRecording]:
        return [entry for entry in self._listed.values() if entry.standing and entry.standing.share]

    def _look(self) -> None:
        began = time.monotonic()
        numbers = {entry.label_file.recording.path: number for number, entry in enumerate(self.entries)}
        listed = {}
        for recording in in_natural_order(self._find()):
            number = numbers.get(recording.path, len(self.entries))
            if number == len(self.entries):
                self.entries.append(
                    ReviewedRecording(recording, self._models, Path(self._scratch.name, f"{number}.mp4"), self._stop)
                )
            listed[number] = self.entries[number]
            listed[number].label_file.recording = recording
        self._listed, self._next_look = listed, began + (time.monotonic() - began) / LOOKING_SHARE

    def _read(self) -> None:
        for entry in self._listed.values():
            if not (entry.is_read or self._stop.is_set()):
                entry.read()

    def _analyse_ahead(self) -> None:
        """One at a time, and none while a recording that someone has opened is being analysed."""
        for entry in self._listed.values():
            for task in filter(None, [self._adapting, *(opened.analysis for opened in self._opened.copy())]):
                task.join()
            if self._stop.is_set():
                return
            standing = entry.standing if entry.is_read else entry.read()
            if standing and standing.share < 1 and not entry.is_analysed:
                entry.start_analysis().join()


def _row(url: str, entry: ReviewedRecording) -> Row:
    standing, task = entry.standing, running(entry.analysis)
    is_judged = standing and not task and entry.is_analysed and not entry.failure
    return Row(
        id=entry.recording.id,
        url=url,
        standing=standing,
        model=entry.model_name if is_judged else "",
        to_teach=standing.to_teach(entry.doubts) if standing and is_judged else None,
        progress=task.progress if task else None,
        problem=entry.fault or (entry.failure if entry.is_analysed else ""),
        has_faulty_labels=bool(entry.recording.labels and str(entry.recording.labels) in entry.fault),
    )
