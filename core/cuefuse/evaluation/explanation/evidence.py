"""The evidence for and against a model's answer at given times."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cuefuse.evaluation.explanation.cues import label_cues, score_cues
from cuefuse.evaluation.explanation.reasons import Reason, reasons_from, sums_by_modality
from cuefuse.fusion import odds
from cuefuse.model.model import Analysis, Model
from cuefuse.timeline.scores import BOUNDARY, Scores
from cuefuse.timeline.segments import Segment


@dataclass(frozen=True)
class CandidateEvidence:
    """What was seen at the `candidate` that stands for a `time`, if one was in reach. The strongest reason is first.

    `modalities` holds the sum of each modality's reasons.
    """

    time: float
    candidate: float | None = None
    probability: float | None = None
    modalities: dict[str, float] = field(default_factory=dict)
    reasons: list[Reason] = field(default_factory=list)
    label: str = BOUNDARY


def evidence_at(
    model: Model, analysis: Analysis, times: Sequence[float], *, reach: float = 2.0
) -> list[CandidateEvidence]:
    """Each time stands for the best candidate within `reach` seconds, or else the nearest within the tolerance.

    Where spans are judged, it stands for the span that holds it, under that span's likeliest label.
    """
    scores, spec = analysis.scores, model.pipeline.spec
    rows = [_candidate(scores, time, 0 if spec.detects else reach, spec.tolerance) for time in times]
    found = [
        CandidateEvidence(time, None if row is None else float(scores.starts[row]))
        for time, row in zip(times, rows, strict=True)
    ]
    scored = {at: row for at, row in enumerate(rows) if row is not None and not np.isnan(scores.log_odds[row]).all()}
    for column, label in enumerate(scores.labels):
        chosen = {at: row for at, row in scored.items() if np.nanargmax(scores.log_odds[row]) == column}
        if not (chosen and model.layout):
            continue
        picked = np.array(list(chosen.values()))
        probabilities = np.exp(odds.from_log_odds(scores.log_odds[picked, column])[:, 1]).tolist()
        spans = list(zip(scores.starts[picked].tolist(), scores.ends[picked].tolist(), strict=True))
        reasons = reasons_from(score_cues(model, analysis, label, picked), model, analysis.tracks, label, spans)
        for n, at in enumerate(chosen):
            found[at] = CandidateEvidence(
                times[at], found[at].candidate, probabilities[n], sums_by_modality(reasons[n]), reasons[n], label
            )
    return found


def label_evidence(model: Model, analysis: Analysis, segments: Sequence[Segment]) -> list[CandidateEvidence]:
    """Why each segment has its label. The usual label, which no cue speaks for, has no reasons."""
    found = [CandidateEvidence(s.start, s.start, s.label_confidence, label=s.label) for s in segments]
    for label in dict.fromkeys(segment.label for segment in segments):
        chosen = {at: segment for at, segment in enumerate(segments) if segment.label == label}
        cues = label_cues(model, analysis, label, list(chosen.values()))
        spans = [(segment.start, segment.end) for segment in chosen.values()]
        for at, reasons in zip(chosen, reasons_from(cues, model, analysis.tracks, label, spans), strict=True):
            found[at] = replace(found[at], modalities=sums_by_modality(reasons), reasons=reasons)
    return found


def _candidate(scores: Scores, time: float, reach: float, tolerance: float) -> int | None:
    gaps = np.maximum(scores.starts - time, time - scores.ends)
    if not (gaps <= tolerance).any():
        return None
    near = np.flatnonzero(gaps <= max(reach, gaps.min()))
    return int(near[np.nan_to_num(scores.log_odds[near], nan=-np.inf).max(axis=1).argmax()])
