"""How a speaker marks a new topic: a pause, a reset of the pitch, a change of pace. All derived from other tracks."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Needs, Points, Series, Spans, Track, Want, intervals
from cuefuse_plugins.audio.framing import sliding

EDGE, HABIT = 0.4, 8.0
"""Seconds of voiced speech on each side of a pause that give the pitch at its edge, and that speaker's habit."""
NARROWEST = 1.0
"""Semitones: the least spread that a speaker is taken to have, so that a wobble in a monotone is no jump."""


def _spoken(speech: Spans, times: Floats) -> Array:
    return intervals.contains(np.column_stack([speech.starts, speech.ends]), times)


class PitchJumps(Extractor):
    """The jump in pitch across each pause, in semitones, and the pauses at which it is a reset.

    The value of a significant pause is its jump in standard deviations of the speaker's pitch. Each side is measured
    against the speech on that side, so a man handing over to a woman is not in itself a jump.
    """

    name = "pitch_jumps"
    shortest: float = Field(0.25, ge=0, le=60, description="The shortest significant pause, in seconds.")
    reset: float = Field(0.5, ge=0, le=10, description="The least jump across it, in standard deviations.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("pitch_jumps", Points, "sound"), Gives("significant_pauses", Spans, "sound")]

    def wants(self) -> Sequence[Want]:
        return [Needs("pitch", Series), Needs("speech", Spans), Needs("pauses", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        pitch, pauses = inputs.tracks.required("pitch", Series), inputs.tracks.required("pauses", Spans)
        voiced = (pitch.values[:, 0] > 0) & _spoken(inputs.tracks.required("speech", Spans), pitch.starts)
        semitones = 12 * np.log2(pitch.values[voiced, 0])
        rate = len(pitch) / max(inputs.tracks.duration, 0.01)
        edge, habit = max(round(EDGE * rate), 1), max(round(HABIT * rate), 1)
        splits = np.searchsorted(pitch.starts[voiced], pauses.starts)
        jumps = np.full((len(pauses), 2), np.nan)
        for row in np.flatnonzero((splits >= edge) & (splits <= len(semitones) - edge)):
            before, after = semitones[: splits[row]][::-1][:habit], semitones[splits[row] :][:habit]
            jumps[row] = _standing(after, edge) - _standing(before, edge)
        significant = (jumps[:, 1] >= self.reset) & (pauses.ends - pauses.starts >= self.shortest)
        labels = ["significant pause"] * len(pauses)
        return {
            "pitch_jumps": Points(pauses.ends, jumps[:, 0]).take(np.isfinite(jumps[:, 0])),
            "significant_pauses": Spans(pauses.starts, pauses.ends, jumps[:, 1], labels).take(significant),
        }


def _standing(semitones: Floats, edge: int) -> Floats:
    """The pitch of the first `edge` values: in semitones, and in standard deviations from the middle of them all."""
    ranked = np.sort(semitones)
    low, middle, high = (ranked[int(share * len(ranked))] for share in (0.16, 0.5, 0.84))
    pitch = np.sort(semitones[:edge])[edge // 2]
    return np.array([pitch, (pitch - middle) / max((high - low) / 2, NARROWEST)])


class Rapidity(Extractor):
    """Syllables a second of speech, not counting the pauses. It is missing where hardly anything is said."""

    name = "rapidity"
    window: float = Field(5.0, ge=1, le=600, description="The seconds around each row over which it is counted.")
    dip: float = Field(1.0, gt=0, le=20, description="Decibels by which a syllable stands above both its sides.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("rapidity", Series, "sound")]

    def wants(self) -> Sequence[Want]:
        return [Needs("loudness", Series), Needs("speech", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        loudness, speech = inputs.tracks.required("loudness", Series), inputs.tracks.required("speech", Spans)
        level = loudness.values[:, 0]
        near = sliding(level, 9)
        floor = np.maximum(near[:, :4].min(axis=1), near[:, 5:].min(axis=1))
        peaks = (level > near[:, 2:4].max(axis=1)) & (level >= near[:, 5:7].max(axis=1)) & (level > floor + self.dip)
        syllables = loudness.starts[peaks & _spoken(speech, loudness.starts)]
        times = np.arange(0.0, inputs.tracks.duration)
        starts, ends = times - self.window / 2, times + self.window / 2
        count = np.searchsorted(syllables, ends) - np.searchsorted(syllables, starts)
        spoken = intervals.covered(np.column_stack([speech.starts, speech.ends]), starts, ends)
        return {"rapidity": Series(times, count / np.where(spoken >= 0.5, spoken, np.nan), ["syllables_a_second"])}
