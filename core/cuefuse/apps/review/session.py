"""The recordings that one server offers: each is analysed when first opened, and its edits are saved."""

import logging
import math
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from pydantic import Field, ValidationError

from cuefuse.apps.review.draft import DraftSegment, labels_of_draft
from cuefuse.apps.review.label_file import LabelFile
from cuefuse.apps.review.pages import index_page, recording_page
from cuefuse.apps.review.review import Review
from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.reading import read_labels
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model import Model
from cuefuse.plugin.base import Settings
from cuefuse.timeline.corrections import checked_parts
from cuefuse.timeline.segments import UNKNOWN

log = logging.getLogger(__name__)


class SaveRequest(Settings):
    """The whole draft, and the revision of the labels that it was made from."""

    revision: str
    segments: list[DraftSegment] = Field(min_length=1)


class ReviewSession:
    """Recordings go by their number. Call `close` to stop its work and remove its playable copies."""

    def __init__(self, recordings: Sequence[Recording], model_for: Callable[[Recording], Model]) -> None:
        self.recordings = recordings
        self._model_for = model_for
        self._label_files = [LabelFile(recording) for recording in recordings]
        self._open: tuple[int, Review] | None = None
        self._durations: dict[int, float] = {}
        self._analysing, self._saving = Lock(), Lock()
        self._copies: dict[int, Future[None]] = {}
        self._copied_seconds: dict[int, float] = {}
        self._copier = ThreadPoolExecutor(1)
        self._scratch = TemporaryDirectory(prefix="cuefuse-review-")
        self._is_closed = False

    def close(self) -> None:
        self._is_closed = True
        self._copier.shutdown(cancel_futures=True)
        with self._saving:
            self._scratch.cleanup()

    def index(self, *, base: str = "", problem: str = "") -> str:
        entries = [(r.id, f"{base}{number}/", self._progress(number)) for number, r in enumerate(self.recordings)]
        return index_page("Recordings", entries, problem=problem)

    def page(self, number: int) -> str:
        with self._analysing:
            review, label_file = self._review(number), self._label_files[number]
            with self._saving:
                revision, labels = label_file.revision(), review.labels_in(label_file.current)
            data = review.page_data(labels)
        self._durations[number] = data["duration"]
        data |= {"revision": revision, "status": f"Edits are saved to {label_file.path.name}", "media": None}
        if review.recording.media:
            from cuefuse.apps.review.playable import is_playable

            url = "media" if is_playable(review.source.media) else None
            data["media"] = {"url": url, "has_picture": review.source.info.has_picture}
        return recording_page(review.recording.id, data, index_url="../" if len(self.recordings) > 1 else None)

    def save(self, number: int, body: bytes) -> dict[str, Any]:
        try:
            edit = SaveRequest.model_validate_json(body)
        except ValidationError as error:
            raise CuefuseError(f"the edit is malformed: {error.errors()[0]['msg']}.") from error
        duration, label_file = self._durations.get(number, 0), self._label_files[number]
        times = [*(segment.start for segment in edit.segments), duration]
        if times[0] != 0 or any(start >= end for start, end in pairwise(times)):
            raise CuefuseError("segments must follow one another from 0, inside the recording.")
        with self._saving:
            backup = label_file.save(labels_of_draft(edit.segments, duration), revision=edit.revision)
            revision = label_file.revision()
        if backup:
            log.info("The earlier labels are kept as %s.", backup)
        kept = f"; the earlier labels are in {backup.name}" if backup else ""
        return {"revision": revision, "message": f"Saved to {label_file.path.name}{kept}"}

    def copy_path(self, number: int) -> Path:
        return Path(self._scratch.name) / f"{number}.mp4"

    def make_copy(self, number: int) -> dict[str, Any]:
        """Start the playable copy unless that is done, and say how far it is."""
        with self._saving:
            if number not in self._copies:
                self._copies[number] = self._copier.submit(self._copy, number)
        if is_ready := self._copies[number].done():
            self._copies[number].result()
        return {"ready": is_ready, "share": self._copied_seconds.get(number, 0) / self._durations.get(number, 1)}

    def _copy(self, number: int) -> None:
        from cuefuse.apps.review.playable import write_playable
        from cuefuse.io.media.file import Media

        def reached(seconds: float) -> None:
            if self._is_closed:
                raise CuefuseError("the review was stopped.")
            self._copied_seconds[number] = max(seconds, 0)

        recording = self.recordings[number]
        media = Media(recording.path, sound_track=recording.sound_track, channel=recording.channel)
        write_playable(media, self.copy_path(number), reached=reached)

    def _review(self, number: int) -> Review:
        """Only the last is kept, so that memory stays flat over a folder. The track cache has the others."""
        if not self._open or self._open[0] != number:
            recording = replace(self.recordings[number], labels=self._label_files[number].current)
            self._open = number, Review(recording, self._model_for(recording))
        return self._open[1]

    def _progress(self, number: int) -> str:
        if not (path := self._label_files[number].current):
            return "not checked"
        try:
            labels = read_labels(path, encoding=self.recordings[number].encoding)
        except CuefuseError:
            return "has labels"
        unknown = sum(segment.duration for segment in checked_parts(labels) if segment.label == UNKNOWN)
        return f"{1 - unknown / labels[-1].end:.0%} checked" if 0 < unknown < math.inf else "checked"
