"""The evidence for and against a model's answer at given times, as short lists of reasons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from cuefuse.evaluation.explanation.cues import CueEffect, label_cues, score_cues
from cuefuse.evaluation.explanation.wording import modality_name
from cuefuse.fusion import odds
from cuefuse.model.model import Analysis, Model
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.remarks import Moment, Quote, Remark, Remarking
from cuefuse.timeline.scores import BOUNDARY, Scores
from cuefuse.timeline.segments import Segment
from cuefuse.timeline.trackset import Tracks

MOST_REASONS = 6
NEGLIGIBLE = 0.02
"""Log-odds too small to count."""


@dataclass(frozen=True)
class Reason:
    """`log_odds` is what the answer would lose, to one decimal, if this cue were as it usually is in the recording."""

    text: str
    modality: str
    log_odds: float
    quotes: tuple[Quote, ...] = ()


def _reasons_from(
    cues: Iterable[CueEffect], model: Model, tracks: Tracks, label: str, spans: Sequence[tuple[float, float]]
) -> list[list[Reason]]:
    """For each place, the strongest reason first. Cues that say the same are one reason."""
    found: list[dict[tuple[str, str], Reason]] = [{} for _ in spans]
    for cue in cues:
        places = [place for place, effect in enumerate(cue.effects) if abs(effect) >= NEGLIGIBLE]
        moments = [Moment(cue.track, label, *spans[place], bool(cue.effects[place] > 0)) for place in places]
        for place, remark in zip(places, _remarks(model, tracks, cue.track, moments), strict=True):
            remark = remark or Remark(cue.texts[place])
            key = remark.text, modality_name(cue.modality)
            so_far = found[place].get(key, Reason(*key, 0.0, remark.quotes))
            found[place][key] = replace(so_far, log_odds=so_far.log_odds + float(cue.effects[place]))
    return [_shortened(list(own.values())) for own in found]


def _sums_by_modality(reasons: Iterable[Reason]) -> dict[str, float]:
    sums: dict[str, float] = {}
    for reason in reasons:
        sums[reason.modality] = round(sums.get(reason.modality, 0) + reason.log_odds, 1)
    return sums


def _shortened(reasons: list[Reason]) -> list[Reason]:
    """The strongest few, and then the rest of each modality as one, so that nothing is missing from its sum."""
    ranked = sorted(reasons, key=lambda reason: -abs(reason.log_odds))
    shown = [reason for reason in ranked[:MOST_REASONS] if round(reason.log_odds, 1)]
    rest = ranked[len(shown) :]
    for modality in dict.fromkeys(reason.modality for reason in rest):
        total = sum(each.log_odds for each in rest if each.modality == modality)
        shown.append(Reason(f"smaller cues ({modality})", modality, total))
    return [replace(reason, log_odds=rounded) for reason in shown if (rounded := round(reason.log_odds, 1))]


def _remarks(model: Model, tracks: Tracks, track: str, moments: Sequence[Moment]) -> Sequence[Remark | None]:
    """From the plugin that provides the track, if it has any to make."""
    learners, states = model.pipeline.spec.learners, model.state.get("learners", {})
    providers = [
        *((own, states.get(alias)) for alias, own in learners.items() if track in (g.track for g in own.provides())),
        *((extractor, None) for extractor in model.pipeline.track_index.providers.of(track)),
    ]
    for plugin, state in providers[:1]:
        if moments and isinstance(plugin, Remarking):
            with as_plugin_error(plugin):
                return plugin.remarks(state or {}, tracks, moments)
    return [None] * len(moments)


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
        probabilities = odds.probability(scores.log_odds[picked, column]).tolist()
        spans = list(zip(scores.starts[picked].tolist(), scores.ends[picked].tolist(), strict=True))
        reasons = _reasons_from(score_cues(model, analysis, label, picked), model, analysis.tracks, label, spans)
        for at, probability, own in zip(chosen, probabilities, reasons, strict=True):
            found[at] = CandidateEvidence(
                times[at], found[at].candidate, probability, _sums_by_modality(own), own, label
            )
    return found


def label_evidence(model: Model, analysis: Analysis, segments: Sequence[Segment]) -> list[CandidateEvidence]:
    """Why each segment has its label. The usual label, which no cue speaks for, has no reasons."""
    found = [CandidateEvidence(s.start, s.start, s.label_confidence, label=s.label) for s in segments]
    for label in dict.fromkeys(segment.label for segment in segments):
        chosen = {at: segment for at, segment in enumerate(segments) if segment.label == label}
        cues = label_cues(model, analysis, label, list(chosen.values()))
        spans = [(segment.start, segment.end) for segment in chosen.values()]
        for at, reasons in zip(chosen, _reasons_from(cues, model, analysis.tracks, label, spans), strict=True):
            found[at] = replace(found[at], modalities=_sums_by_modality(reasons), reasons=reasons)
    return found


def _candidate(scores: Scores, time: float, reach: float, tolerance: float) -> int | None:
    gaps = np.maximum(scores.starts - time, time - scores.ends)
    if not (gaps <= tolerance).any():
        return None
    near = np.flatnonzero(gaps <= max(reach, gaps.min()))
    return int(near[np.nan_to_num(scores.log_odds[near], nan=-np.inf).max(axis=1).argmax()])
