"""One recording of a review session: its labels, its analysis and its playable copy."""

import logging
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from threading import Event, Lock
from typing import Any

from pydantic import ValidationError

from cuefuse.apps.review.draft import Draft, labels_of_draft
from cuefuse.apps.review.label_file import LabelFile
from cuefuse.apps.review.models import Models
from cuefuse.apps.review.review import Review
from cuefuse.apps.review.standing import Standing
from cuefuse.apps.review.task import Task, running
from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.io.media.file import Media
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.base import Settings

log = logging.getLogger(__name__)


class SaveRequest(Settings):
    """The whole draft, and the revision of the labels that it is to replace; with none, whatever is there."""

    revision: str | None
    draft: Draft


class ReviewedRecording:
    """Only an entry that `is_open` keeps its `review`, so that memory stays flat. The track cache has the others."""

    def __init__(self, recording: Recording, models: Models, copy_path: Path, stop: Event) -> None:
        self.label_file, self.copy_path = LabelFile(recording), copy_path
        self.is_open = False
        self.review: Review | None = None
        self.standing: Standing | None = None
        self.fault = ""  # why there is no standing
        self.model_name = ""
        self.doubts: list[tuple[float, float]] = []
        self.analysis: Task | None = None
        self.copying: Task | None = None
        self.lock = Lock()
        self._models, self._stop = models, stop
        self._read_from: object = None
        self._analysed_from: object = None
        self._duration = 0.0

    @property
    def recording(self) -> Recording:
        return replace(self.label_file.recording, labels=self.label_file.current)

    @property
    def is_read(self) -> bool:
        return self._read_from == _stamps(self.recording)

    def read(self) -> Standing | None:
        """Bring `standing` and `fault` up to date with the files."""
        recording = self.recording
        stamps = _stamps(recording)
        try:
            self.standing, self.fault = Standing.read(recording, self._models.segmenter.pipeline), ""
        except CuefuseError as error:
            self.standing, self.fault = None, str(error)
        self._read_from = stamps
        return self.standing

    @property
    def is_analysed(self) -> bool:
        """Whether that was tried with the files and the model as they are now."""
        return self._analysed_from == self._inputs()

    @property
    def failure(self) -> str:
        return shown_problem(self.analysis, self.recording)

    def start_analysis(self) -> Task:
        with self.lock:
            self.analysis = running(self.analysis) or Task(self.analyse, self._stop)
            return self.analysis

    def analyse(self) -> None:
        self._analysed_from, self.review, self.doubts = None, None, []
        if not self.read():  # a faulty label file is refused before any decoding
            raise CuefuseError(self.fault)
        self._analysed_from = self._inputs()
        review = Review(self.recording, self._models.segmenter.model_for(self.recording))
        self.model_name, self.doubts = review.model_name, review.doubts()
        if self.is_open:
            _ = review.findings
            self.review = review

    def page_data(self, review: Review) -> dict[str, Any]:
        with self.lock:
            revision, standing = self.label_file.revision(), self.read()
        if not standing:
            raise CuefuseError(self.fault)
        self._duration, path, media = standing.duration, self.label_file.path, None
        if self.recording.media:
            from cuefuse.apps.review.playable import is_playable

            urls = ["media"] if is_playable(review.source.media) else []
            media = {"name": self.recording.media.name, "urls": urls, "has_picture": review.source.info.has_picture}
        saving = {"revision": revision, "file": path.name, "key": key_of(ascii(path), standing.duration)}
        return review.page_data(standing) | {"saving": saving, "media": media}

    def save(self, body: bytes) -> dict[str, Any]:
        try:
            edit = SaveRequest.model_validate_json(body)
        except ValidationError as error:
            raise CuefuseError(f"the edit is malformed: {error.errors()[0]['msg']}.") from error
        times = [*(segment.start for segment in edit.draft.segments), self._duration]
        if times[0] != 0 or any(start >= end for start, end in pairwise(times)):
            raise CuefuseError("segments must follow one another from 0, inside the recording.")
        labels = labels_of_draft(edit.draft, self._duration)
        with self.lock:
            backup = self.label_file.save(labels, revision=edit.revision)
            revision = self.label_file.revision()
        if backup:
            log.info("The earlier labels are kept as %s.", backup)
        standing = self.read() or Standing(labels, self._duration)
        return {"revision": revision, "backup": backup and backup.name, "standing": standing.to_json()}

    def make_copy(self) -> dict[str, Any]:
        """Start the playable copy unless that is done, and say how far it is."""
        with self.lock:
            self.copying = task = self.copying or Task(self._copy, self._stop)
        if (is_ready := not task.is_alive()) and task.problem:
            raise CuefuseError(task.problem)
        return {"ready": is_ready, "share": task.progress[1] or 0}

    def _copy(self) -> None:
        from cuefuse.apps.review.playable import write_playable

        recording = self.recording
        media = Media(recording.path, sound_track=recording.sound_track, channel=recording.channel)
        write_playable(media, self.copy_path)

    def _inputs(self) -> object:
        return _stamps(replace(self.label_file.recording, labels=None)), self._models.segmenter


def shown_problem(task: Task | None, recording: Recording) -> str:
    """Why work on a recording failed. A language model's error names the server, which no page may."""
    problem, llm = task.problem if task else "", recording.llm
    return "The language model failed. The terminal says why." if llm and llm.url in problem else problem


def _stamps(recording: Recording) -> object:
    with suppress(OSError):  # reading it will say what is wrong
        return [file_stamp(path) for path in recording.files]
    return recording.files
