"""Speech, from two voice detectors that make different mistakes, and the pauses in it."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Floats, Gives, Inputs, Needs, Series, Spans, Want, intervals
from cuefuse.toolkit.framing import spans_of

STEP = 0.02
SHIFTS = (-0.2, -0.1, 0.0, 0.1, 0.2)
WEIGHTS, BIAS = (-0.31, 0.1, 0.72, 0.04, 0.06, 0.07, 0.22, 0.46, 0.7, -0.8), -0.28
"""Of each detector's log-odds at each shift, as scripts/fit_speech.py prints them."""


def shifted_log_odds(detectors: Sequence[Series], times: Floats) -> Iterator[Floats]:
    """Each detector's log-odds of speech at each of the `SHIFTS` from these times."""
    for detector in detectors:
        chances = np.clip(detector.values[:, 0], 0, 1)
        odds = np.log((chances + 1e-3) / (1 - chances + 1e-3))
        yield from (np.interp(times + shift, detector.starts, odds) for shift in SHIFTS)


class Speech(Extractor):
    """Where someone is speaking, however quietly. With `speakers` turned off it is the same as `quick_speech`."""

    name = "speech"
    version = 2
    quick: bool = Field(False, description="Give `quick_speech` as it is, which spares the speaker network.")
    margin: float = Field(0.0, ge=-10, le=10, description="The log-odds above which sound is speech.")
    shortest: float = Field(0.1, ge=0, le=10, description="Shorter bursts are dropped, in seconds.")
    bridge: float = Field(0.05, ge=0, le=60, description="Gaps up to this many seconds do not end the speech.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("speech", Spans, "sound", "speech")]

    def wants(self) -> Sequence[Want]:
        second = [] if self.quick else [Needs("anyone_speaking", Series, optional=True)]
        return [Needs("voice", Series), Needs("quick_speech", Spans), *second]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        tracks = inputs.tracks
        voice, anyone = tracks.required("voice", Series), tracks.optional("anyone_speaking", Series)
        if not (anyone and len(anyone) and len(voice)):
            return {"speech": tracks.required("quick_speech", Spans)}
        heard = shifted_log_odds([voice, anyone], np.arange(STEP / 2, tracks.duration + STEP / 2, STEP))
        odds = BIAS + sum(weight * term for weight, term in zip(WEIGHTS, heard, strict=True))
        edges = intervals.union(*(intervals.runs(odds > self.margin) * STEP).T, bridge=self.bridge)
        return {"speech": spans_of(edges, "speech", duration=tracks.duration, shortest=self.shortest)}


class Talk(Extractor):
    """Speech segments: stretches of talk, which go on through short pauses."""

    name = "talk"
    bridge: float = Field(0.5, ge=0, le=600, description="Pauses up to this many seconds do not end a stretch.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("talk", Spans, "sound", "a speech segment")]

    def wants(self) -> Sequence[Want]:
        return [Needs("speech", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        speech = inputs.tracks.required("speech", Spans)
        edges = intervals.union(speech.starts, speech.ends, bridge=self.bridge)
        return {"talk": spans_of(edges, "talk", duration=inputs.tracks.duration)}


class Pauses(Extractor):
    """The gaps between stretches of speech. The value of each is its length in seconds."""

    name = "pauses"
    shortest: float = Field(0.15, ge=0, le=60, description="The shortest pause, in seconds.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("pauses", Spans, "sound", "a pause")]

    def wants(self) -> Sequence[Want]:
        return [Needs("speech", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        speech = inputs.tracks.required("speech", Spans)
        starts, ends = speech.ends[:-1], speech.starts[1:]
        gaps = Spans(starts, ends, values=ends - starts, labels=["pause"] * len(starts))
        return {"pauses": gaps.take(gaps.values >= self.shortest)}
