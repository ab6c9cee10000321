"""Sound that is heard more than once, as stings, promos and commercials are, and live speech is not."""

from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import (
    COMMERCIAL,
    Array,
    Example,
    Extractor,
    Gives,
    Inputs,
    Learner,
    Needs,
    Series,
    Spans,
    State,
    Tracks,
    Want,
    intervals,
)
from cuefuse.toolkit.framing import spans_of
from cuefuse_plugins.audio.fingerprint import SILENT, STEP, codes_of
from cuefuse_plugins.audio.matching import matches, stretches

GAP = np.full(round(1 / STEP), SILENT, np.int32)
"""Keeps a match from running out of one remembered stretch into the next."""
COMPARED = 8
"""Each recording is compared with this many before it, so that training time grows linearly."""


class Repeats(Extractor):
    """Sound that occurs more than once in the recording. Every occurrence is marked, the first too."""

    name = "repeats"
    shortest: float = Field(2.0, ge=1, le=3600, description="The shortest repeat, in seconds.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("repeats", Spans, "sound", "repeated sound")]

    def wants(self) -> Sequence[Want]:
        return [Needs("fingerprint", Series)]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        found = matches(codes_of(inputs.tracks.required("fingerprint", Series)), shortest=self.shortest)
        edges = stretches([(position, length) for *both, length in found for position in both])
        return {"repeats": spans_of(edges, "repeat", duration=inputs.tracks.duration)}


class Familiar(Learner):
    """Sound known from the training recordings: what recurred across them, and what was labelled a commercial."""

    name = "familiar"
    shortest: float = Field(2.0, ge=1, le=3600, description="The shortest stretch that is recognised, in seconds.")
    longest: float = Field(
        300.0, ge=1, le=86_400, description="A longer shared stretch is a rerun programme, and is not remembered."
    )
    hours: float = Field(4.0, gt=0, le=48, description="How much sound is kept, newest first: 0.45 MB an hour.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("familiar", Spans, "sound", "familiar sound")]

    def wants(self) -> Sequence[Needs]:
        return [Needs("fingerprint", Series)]

    def fit(self, examples: Sequence[Example], *, start: State | None = None) -> State:
        memory = np.asarray((start or {}).get("codes", GAP), np.int32)
        recent: deque[Array] = deque(maxlen=COMPARED)
        for example in examples:
            codes = codes_of(example.tracks.required("fingerprint", Series))
            times = np.arange(len(codes)) * STEP
            shared = [found for other in recent for found in self._shared(codes, other)]
            worthy = intervals.contains(stretches(shared), times)
            worthy |= intervals.contains(example.labels.intervals(COMMERCIAL), times)
            worthy &= ~intervals.contains(stretches(self._shared(codes, memory)), times)
            new = [np.r_[codes[a:b], GAP] for a, b in intervals.runs(worthy) if (b - a) * STEP >= self.shortest]
            memory = np.concatenate([memory, *new])[-round(self.hours * 3600 / STEP) :]
            recent.append(codes)
        return {"codes": memory}

    def apply(self, state: State, tracks: Tracks) -> Mapping[str, Spans]:
        found = self._shared(codes_of(tracks.required("fingerprint", Series)), np.asarray(state["codes"], np.int32))
        return {"familiar": spans_of(stretches(found), "familiar", duration=tracks.duration)}

    def _shared(self, codes: Array, known: Array) -> list[tuple[int, int]]:
        found = matches(codes, known, shortest=self.shortest)
        return [(position, length) for position, _, length in found if length * STEP <= self.longest]
