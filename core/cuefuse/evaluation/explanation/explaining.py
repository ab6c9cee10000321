"""What a model has learned, and why there is or is not a boundary at a time."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cuefuse.base.errors import CuefuseError
from cuefuse.base.tabulated import Tabulated
from cuefuse.evaluation.explanation.evidence import CandidateEvidence, evidence_at, label_evidence
from cuefuse.evaluation.explanation.wording import modality_name
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.loading import Loadable
from cuefuse.model.model import Analysis, Model
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import clock
from cuefuse.timeline.tracks import Text


@dataclass(frozen=True, repr=False)
class ModelExplanation(Tabulated):
    """`shares` says how much each modality or branch matters, and `findings` what each part of the model learned."""

    model: str
    shares: Mapping[str, float]
    findings: Mapping[str, Sequence[str]]

    def heading(self) -> str:
        shares = ", ".join(f"{modality_name(name)} {share:.0%}" for name, share in self.shares.items())
        return f"What {self.model} has learned." + (f" Shares of the evidence: {shares}." if shares else "")

    def rows(self) -> list[dict[str, Any]]:
        return [{"part": part, "finding": line} for part, lines in self.findings.items() for line in lines]


@dataclass(frozen=True, repr=False)
class TimeExplanation(Tabulated):
    """The model's `verdict` at one time, the evidence behind it, and the `words` at the candidate.

    `label` is the evidence for the label of the segment there, such as a commercial.
    """

    verdict: str
    evidence: CandidateEvidence
    words: str = ""
    label: CandidateEvidence | None = None

    def heading(self) -> str:
        return self.verdict

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"for": evidence.label, "log_odds": reason.log_odds, "modality": reason.modality, "reason": reason.text}
            for evidence in filter(None, (self.evidence, self.label))
            for reason in evidence.reasons
        ]

    def notes(self) -> list[str]:
        notes = {
            f"In all, for {evidence.label!r}": ", ".join(
                f"{name} {own:+.1f}" for name, own in evidence.modalities.items()
            )
            for evidence in filter(None, (self.evidence, self.label))
        } | {"The words there": self.words}
        return [f"{name}: {text}" for name, text in notes.items() if text]


def explain(
    recording: str | os.PathLike[str] | Recording | None = None,
    *,
    at: float | None = None,
    pipeline: Loadable | None = None,
    model: Loadable | None = None,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> ModelExplanation | TimeExplanation:
    """What a model or preset has learned; or, given a recording and `at` in seconds, why it answers as it does there.

    With a recording alone, the modalities' shares are those in that recording, and not those in training.
    """
    if recording is None and (at is not None or (pipeline is None and model is None)):
        raise CuefuseError("Name a model or a preset to see what it learned, or a recording to explain a time in it.")
    segmenter = Segmenter(pipeline=pipeline, model=model, overrides=overrides, registry=registry)
    if recording is None:
        return _learned(segmenter.model or segmenter.pipeline.model, None)
    recording = Recording.from_path(recording, registry=segmenter.pipeline.registry)
    fitted = segmenter.model_for(recording)
    analysis = fitted.analyse(recording)
    if at is not None and not 0 <= at <= analysis.tracks.duration:
        raise CuefuseError(
            f"{recording.path}: runs from 0:00 to {clock(analysis.tracks.duration)}, so has no {at:g} s."
        )
    if at is None:
        return _learned(fitted, analysis)
    with as_plugin_error(f"fusion of {fitted.name}"):
        why = _why(fitted, analysis, at)
    return replace(why, words=_words(fitted, analysis, why.evidence.candidate))


def _learned(model: Model, analysis: Analysis | None) -> ModelExplanation:
    with as_plugin_error(f"description of {model.name}"):
        shares = {str(name): float(share) for name, share in model.trained_on.get("shares", {}).items()}
        findings = model.describe()
    if model.layout and analysis:
        shares = model.layout.fusion.mean_shares(model.state["fusion"].values(), analysis.table.values)
    return ModelExplanation(model.name, shares, findings)


def _why(model: Model, analysis: Analysis, time: float) -> TimeExplanation:
    spec = model.pipeline.spec
    if spec.detects:
        [evidence] = evidence_at(model, analysis, [time])
        events = [
            f"{s.label} ({clock(s.start)} to {clock(s.end)})" for s in analysis.segments if s.start <= time < s.end
        ]
        return TimeExplanation(
            f"Found at {clock(time)}: {', '.join(events) or 'nothing'}. {_judgement(evidence)}", evidence
        )
    opened = min(analysis.segments[1:], key=lambda segment: abs(segment.start - time), default=None)
    if opened and abs(opened.start - time) <= spec.tolerance:
        [evidence] = evidence_at(model, analysis, [opened.start])
        title = f" {opened.title!r}" if opened.title else ""
        verdict = f"A boundary at {clock(opened.start)} opens the {opened.label}{title}."
        if opened.confidence is None or evidence.probability is None:
            verdict += f" {_judgement(evidence)}"
        else:  # the decoder's calibrated probability is the one that every result shows
            evidence = replace(evidence, probability=opened.confidence)
            verdict += f" It is {opened.confidence:.0%} likely."
        return _with_label(TimeExplanation(verdict, evidence), model, analysis, opened.start)
    [evidence] = evidence_at(model, analysis, [time], reach=spec.tolerance)
    nearest = f"; the nearest is at {clock(opened.start)}" if opened else ""
    verdict = f"No boundary lies within {spec.tolerance:g} s of {clock(time)}{nearest}. {_judgement(evidence)}"
    if (evidence.probability or 0) >= 0.5:
        verdict += " The decoder passed it over for segments of likelier lengths or labels."
    return _with_label(TimeExplanation(verdict, evidence), model, analysis, time)


def _with_label(why: TimeExplanation, model: Model, analysis: Analysis, time: float) -> TimeExplanation:
    segments = list(analysis.segments)
    found = label_evidence(model, analysis, segments)
    label = [evidence for segment, evidence in zip(segments, found, strict=True) if segment.start <= time][-1]
    if not label.reasons:
        return why
    likely = "" if label.probability is None else f" {label.probability:.0%} likely to be"
    return replace(why, verdict=f"{why.verdict} The segment is{likely} a {label.label}.", label=label)


def _words(model: Model, analysis: Analysis, time: float | None) -> str:
    """The text of the candidate, where candidates come from text."""
    names = model.pipeline.spec.candidates.tracks() if model.pipeline.spec.candidates else []
    texts = [track for track in map(analysis.tracks.get, names) if isinstance(track, Text)]
    return next((text for own in texts for start, text in zip(own.starts, own.texts, strict=True) if start == time), "")


def _judgement(evidence: CandidateEvidence) -> str:
    if evidence.candidate is None:
        return "No candidate lies near, so nothing was judged there."
    where = f"The candidate at {clock(evidence.candidate)}"
    if evidence.probability is None:
        return f"{where} has no score from fusion, so it was left to the decoder."
    return f"{where} is {evidence.probability:.0%} likely to be {evidence.label!r}."
