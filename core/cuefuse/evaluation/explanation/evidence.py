"""The evidence for and against a model's answer at given times."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from cuefuse.evaluation.explanation.reasons import Reason, modalities_at, reasons_at
from cuefuse.fusion import odds
from cuefuse.model.model import Analysis, Model
from cuefuse.timeline.scores import BOUNDARY, Scores


@dataclass(frozen=True)
class CandidateEvidence:
    """What was seen at the `candidate` that stands for a `time`, if one was in reach. The strongest reason is first.

    `modalities` holds the log-odds that the answer would lose if all of a modality's cues were usual.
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
        modalities, reasons = modalities_at(model, analysis, label, picked), reasons_at(model, analysis, label, picked)
        for n, at in enumerate(chosen):
            found[at] = CandidateEvidence(
                times[at], found[at].candidate, probabilities[n], modalities[n], reasons[n], label
            )
    return found


def _candidate(scores: Scores, time: float, reach: float, tolerance: float) -> int | None:
    gaps = np.maximum(scores.starts - time, time - scores.ends)
    if not (gaps <= tolerance).any():
        return None
    near = np.flatnonzero(gaps <= max(reach, gaps.min()))
    return int(near[np.nan_to_num(scores.log_odds[near], nan=-np.inf).max(axis=1).argmax()])
