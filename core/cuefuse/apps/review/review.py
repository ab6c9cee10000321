"""One recording under review: what the model makes of it, its labels so far, and what the page shows of both."""

import logging
from dataclasses import asdict, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse.apps.review.draft import DraftSegment, draft_of
from cuefuse.apps.review.lanes import lanes_of, percentages, rounded, transcript_lines
from cuefuse.apps.review.thumbnails import thumbnails_of
from cuefuse.base.arrays import Floats
from cuefuse.base.errors import CuefuseError
from cuefuse.evaluation.explanation.evidence import evidence_at
from cuefuse.extraction.labels import labels_of
from cuefuse.fusion.odds import probability
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model import Model
from cuefuse.timeline.scores import BOUNDARY
from cuefuse.timeline.segments import Segments
from cuefuse.toolkit.peaks import highest_apart

log = logging.getLogger(__name__)

MOST_PEAKS = 600
PEAK_SECONDS = 5.0


class Review:
    """Making one runs the model."""

    def __init__(self, recording: Recording, model: Model) -> None:
        self.recording, self.model = recording, model
        self.source = model.pipeline.extraction().source(recording)
        if recording.labels:
            self.labels_in(recording.labels)  # a faulty label file is refused before any decoding
        self.analysis = model.analyse(recording)

    def labels_in(self, path: Path | None) -> Segments | None:
        """As training would read them: from this file, or else from the media's own chapters."""
        source = self.model.pipeline.extraction().source(replace(self.recording, labels=path))
        try:
            return labels_of(source, registry=self.model.pipeline.registry, may_overlap=False)
        except CuefuseError as error:
            if path:
                raise
            log.warning("%s Its chapters are left aside.", error)  # unlike a label file, they cannot simply be mended
            return None

    def page_data(self, labels: Segments | None) -> dict[str, Any]:
        """As JSON values, with these labels over the model's proposals."""
        # A recording known by its transcript alone may be labelled past its last words.
        duration = round(max([self.analysis.tracks.duration, *(segment.end for segment in labels or ())]), 3)
        draft = draft_of(labels, self.analysis.segments, duration)
        return self._findings | {
            "duration": duration,
            "segments": [segment.model_dump() for segment in draft],
            "evidence": self._evidence(draft),
        }

    @cached_property
    def _findings(self) -> dict[str, Any]:
        tracks, scores = self.analysis.tracks, self.analysis.scores
        chances = probability(np.fmax.reduce(scores.log_odds, axis=1, initial=np.nan))
        are_boundaries = scores.labels == (BOUNDARY,)
        peaks = _peaks(scores.starts, chances) if are_boundaries else []
        lines = transcript_lines(tracks)
        if not lines and self.recording.transcript:
            lines = transcript_lines(tracks.plus({"words": replace(self.source.transcript, modality="words")}))
        return {
            "score": {
                "name": "Boundary score" if are_boundaries else "Score",
                "starts": rounded(scores.starts),
                "values": percentages(chances),
            },
            "peaks": [{"time": float(scores.starts[row]), "probability": float(chances[row])} for row in peaks],
            "lanes": lanes_of(tracks),
            "transcript": lines,
            "thumbnails": thumbnails_of(self.source.media, tracks.duration) if self.source.info.has_picture else [],
        }

    def _evidence(self, draft: list[DraftSegment]) -> list[dict[str, Any]]:
        """At every boundary, and wherever a person is likely to put one."""
        times = {segment.start for segment in draft[1:]} | {round(peak["time"], 3) for peak in self._findings["peaks"]}
        return [
            asdict(evidence)
            for evidence in evidence_at(self.model, self.analysis, sorted(times))
            if evidence.probability is not None
        ]


def _peaks(times: Floats, chances: Floats) -> list[int]:
    """The rows of the likeliest candidates that have no likelier one close by, in order of time."""
    return sorted(row for row, _ in islice(highest_apart(times, chances, reach=PEAK_SECONDS), MOST_PEAKS))
