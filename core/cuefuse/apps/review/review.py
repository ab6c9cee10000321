"""What a model makes of one recording, and what the page shows of that and of its labels."""

from dataclasses import asdict, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from cuefuse.apps.review.draft import Draft, draft_of
from cuefuse.apps.review.lanes import lanes_of, percentages, rounded, transcript_lines
from cuefuse.apps.review.standing import SAME_PLACE, Standing
from cuefuse.apps.review.thumbnails import thumbnails_of
from cuefuse.evaluation.explanation.evidence import evidence_at, label_evidence
from cuefuse.fusion.odds import probability
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model import Model
from cuefuse.timeline.scores import BOUNDARY
from cuefuse.toolkit.peaks import highest_apart

MOST_PEAKS = 600
SUGGESTED = 0.2
"""A peak of the score that is at least this likely is suggested, where it was given no boundary."""


class Review:
    """Making one runs the model."""

    def __init__(self, recording: Recording, model: Model) -> None:
        self.recording, self.model = recording, model
        self.model_name = Path(model.name).name
        self.source = model.pipeline.extraction().source(recording)
        self.analysis = model.analyse(recording)
        scores = self.analysis.scores
        self._chances = probability(np.fmax.reduce(scores.log_odds, axis=1, initial=np.nan))
        highest = islice(highest_apart(scores.starts, self._chances, reach=SAME_PLACE), MOST_PEAKS)
        peaks = sorted((round(float(scores.starts[row]), 3), chance) for row, chance in highest)
        self._peaks = [(time, chance) for time, chance in peaks if time > SAME_PLACE and scores.labels == (BOUNDARY,)]

    def doubts(self) -> list[tuple[float, float]]:
        """The time of each boundary and each suggestion, and the chance that the model is wrong there."""
        opened = self.analysis.segments[1:]
        return [(s.start, 1 - s.confidence) for s in opened if s.confidence is not None] + [
            (time, chance)
            for time, chance in self._peaks
            if chance >= SUGGESTED and all(abs(time - s.start) > SAME_PLACE for s in self.analysis.segments)
        ]

    def page_data(self, standing: Standing) -> dict[str, Any]:
        """As JSON values, with the labels so far over the model's proposals."""
        draft = draft_of(standing.labels, self.analysis.segments, standing.duration)
        return self.findings | {
            "duration": standing.duration,
            "standing": standing.to_json(),
            "draft": draft.model_dump(),
            "evidence": self._evidence(draft),
        }

    @cached_property
    def findings(self) -> dict[str, Any]:
        """The part of the page that no label changes."""
        tracks, segments = self.analysis.tracks, self.analysis.segments
        lines = transcript_lines(tracks)
        if not lines and self.recording.transcript:
            lines = transcript_lines(tracks.plus({"words": replace(self.source.transcript, modality="words")}))
        labelled = zip(segments, label_evidence(self.model, self.analysis, list(segments)), strict=True)
        return {
            "model": self.model_name,
            "score": {"starts": rounded(self.analysis.scores.starts), "values": percentages(self._chances)},
            "same_place": SAME_PLACE,
            "peaks": [{"time": time, "probability": chance} for time, chance in self._peaks if chance >= SUGGESTED],
            "label_evidence": [asdict(evidence) | {"end": s.end} for s, evidence in labelled if evidence.reasons],
            "lanes": lanes_of(tracks),
            "transcript": lines,
            "thumbnails": thumbnails_of(self.source.media, tracks.duration) if self.source.info.has_picture else [],
        }

    def _evidence(self, draft: Draft) -> list[dict[str, Any]]:
        """At every boundary, and wherever a person is likely to put one."""
        times = {segment.start for segment in draft.segments[1:]} | {time for time, _ in self._peaks}
        return [
            asdict(evidence)
            for evidence in evidence_at(self.model, self.analysis, sorted(times))
            if evidence.probability is not None
        ]
