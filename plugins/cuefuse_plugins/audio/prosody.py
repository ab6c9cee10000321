"""How a speaker marks a new topic: a pause, with the pitch reset across it."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Floats, Gives, Inputs, Needs, Points, Series, Spans, Track, Want, intervals
from cuefuse.toolkit.framing import cover

EDGE, CONTEXT = 0.4, 8.0
"""Seconds of voiced speech on each side of a pause that give the pitch at its edge, and that speaker's range."""
NARROWEST = 1.0
"""Semitones: the least spread that a speaker is taken to have, so that a wobble in a monotone is no jump."""


class PitchJumps(Extractor):
    """The jump in pitch across each pause, in semitones, and the pauses at which it is a reset.

    The value of a significant pause is its jump in standard deviations of the speaker's pitch. Each side is measured
    against the speech on that side, so a man handing over to a woman is not in itself a jump.
    """

    name = "pitch_jumps"
    shortest: float = Field(0.25, ge=0, le=60, description="The shortest significant pause, in seconds.")
    reset: float = Field(0.5, ge=0, le=10, description="The least jump across it, in standard deviations.")

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("pitch_jumps", Points, "sound", "a pitch jump"),
            Gives("significant_pauses", Spans, "sound", "a significant pause"),
        ]

    def wants(self) -> Sequence[Want]:
        return [Needs("pitch", Series), Needs("speech", Spans), Needs("pauses", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        pitch, pauses = inputs.tracks.required("pitch", Series), inputs.tracks.required("pauses", Spans)
        speech = inputs.tracks.required("speech", Spans)
        voiced = (pitch.values[:, 0] > 0) & intervals.contains(cover(speech), pitch.starts)
        semitones = 12 * np.log2(pitch.values[voiced, 0])
        rate = len(pitch) / max(inputs.tracks.duration, 0.01)
        edge, context = max(round(EDGE * rate), 1), max(round(CONTEXT * rate), 1)
        splits = np.searchsorted(pitch.starts[voiced], pauses.starts)
        jumps = np.full((len(pauses), 2), np.nan)
        for row in np.flatnonzero((splits >= edge) & (splits <= len(semitones) - edge)):
            before, after = semitones[: splits[row]][::-1][:context], semitones[splits[row] :][:context]
            jumps[row] = _edge_pitch(after, edge) - _edge_pitch(before, edge)
        significant = (jumps[:, 1] >= self.reset) & (pauses.ends - pauses.starts >= self.shortest)
        labels = ["significant pause"] * len(pauses)
        return {
            "pitch_jumps": Points(pauses.ends, jumps[:, 0]).take(np.isfinite(jumps[:, 0])),
            "significant_pauses": Spans(pauses.starts, pauses.ends, jumps[:, 1], labels).take(significant),
        }


def _edge_pitch(semitones: Floats, edge: int) -> Floats:
    """The pitch of the first `edge` values: in semitones, and in standard deviations from the middle of them all."""
    ranked = np.sort(semitones)
    low, middle, high = (ranked[int(share * len(ranked))] for share in (0.16, 0.5, 0.84))
    pitch = np.sort(semitones[:edge])[edge // 2]
    return np.array([pitch, (pitch - middle) / max((high - low) / 2, NARROWEST)])
