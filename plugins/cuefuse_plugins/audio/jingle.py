"""The jingle finder: label a sound once, and it is found wherever it is played again."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import (
    COMMERCIAL,
    STORY,
    UNKNOWN,
    Array,
    CuefuseError,
    Example,
    Floats,
    Gives,
    Learner,
    Needs,
    Segment,
    Series,
    Spans,
    State,
    Tracks,
    clock,
    intervals,
)
from cuefuse.toolkit.framing import spans_from
from cuefuse_plugins.audio.fingerprint import SILENT, STEP, codes_of, likeness

SHORTEST, LONGEST = 0.5, 60.0
"""The seconds of sound that a jingle may last."""
MOST = 100
SAME = 0.5
"""A labelled span this much like a jingle already known teaches nothing new."""


def _scores(codes: Array, jingle: Array) -> Floats:
    """The mean likeness of the jingle to the recording, for each position at which it could be half played."""
    padded = np.pad(codes, (len(jingle) // 2, len(jingle) - len(jingle) // 2), constant_values=SILENT)
    # Neighbouring codes say much the same, so a long jingle is judged on a sample of them.
    heard = np.flatnonzero(jingle != SILENT)[:: 1 + len(jingle) // 200]
    total = np.zeros(len(codes), np.float32)
    for position in heard:
        total += likeness(padded[position : position + len(codes)], jingle[position])
    return total / max(len(heard), 1)


class Jingle(Learner):
    """Finds every playing of the sounds that were labelled in training. The value is the likeness, from 0 to 1."""

    name = "jingle"
    labels: tuple[str, ...] = Field(
        (), max_length=MOST, description="The labels to learn. By default any but story, commercial and unknown."
    )
    margin: float = Field(
        0.15, ge=0, le=1, description="How far above chance the likeness must be. Raise it if other sounds are found."
    )

    def provides(self) -> Sequence[Gives]:
        return [Gives("jingle", Spans, "sound", "a jingle")]

    def wants(self) -> Sequence[Needs]:
        return [Needs("fingerprint", Series)]

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        jingles = list((start or {}).get("jingles", []))
        for example in examples:
            codes = codes_of(example.tracks.required("fingerprint", Series))
            for span in filter(self._is_wanted, example.labels.closed_at(example.tracks.duration)):
                sound = codes[round(span.start / STEP) : round(span.end / STEP)]
                if span.duration > LONGEST or np.sum(sound != SILENT) * STEP < SHORTEST:
                    if intervals.covered(example.labels.intervals(UNKNOWN), span.start - STEP, span.end + STEP):
                        continue  # the rest of it is hidden, as a training fold hides it
                    raise CuefuseError(
                        f"{example.id}: {span.label!r} at {clock(span.start)} cannot be learned as a jingle, which "
                        f"holds from {SHORTEST:g} to {LONGEST:g} s of sound. Give its start and its end."
                    )
                if not any(j["label"] == span.label and _scores(sound, j["codes"]).max() > SAME for j in jingles):
                    jingles.append({"label": span.label, "codes": sound})
                if len(jingles) > MOST:
                    raise CuefuseError(f"{example.id}: the labels mark more than {MOST} different jingles.")
        return {"jingles": jingles}

    def _is_wanted(self, span: Segment) -> bool:
        return span.label in self.labels if self.labels else span.label not in (STORY, COMMERCIAL, UNKNOWN)

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Spans]:
        codes = codes_of(tracks.required("fingerprint", Series))
        hits = []
        for jingle in state["jingles"][:MOST]:
            sound = np.asarray(jingle["codes"], np.int32)[: round(LONGEST / STEP) + 1]
            scores = _scores(codes, sound)
            # What the likest of an hour of unrelated speech reaches falls with the jingle's length.
            chance = 0.26 / np.sqrt(max(np.sum(sound != SILENT) * STEP, STEP))
            for middle in np.flatnonzero(scores > min(chance + self.margin, 0.99)).tolist():
                hits.append((scores[middle], middle - len(sound) // 2, len(sound), jingle["label"]))
        return {"jingle": spans_from(_strongest(hits, len(codes)), duration=tracks.duration)}


def _strongest(hits: list[tuple[float, int, int, str]], length: int) -> list[tuple[float, float, float, str]]:
    """Of hits (score, position, length, label) that overlap, the best, as (start, end, score, label) in seconds."""
    taken, kept = np.zeros(length, bool), []
    for score, position, size, label in sorted(hits, reverse=True):
        covered = taken[max(position, 0) : position + size]
        if covered.mean() < 0.25:
            covered[:] = True
            kept.append((position * STEP, (position + size) * STEP, score, label))
    return kept
