"""The few moments at which the picture is looked at. Every cue that reads them shares one sparse decode."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np
from pydantic import Field

from cuefuse import (
    Array,
    Extractor,
    Floats,
    Frames,
    Gives,
    Inputs,
    Needs,
    Packets,
    Points,
    Spans,
    Track,
    Want,
    intervals,
)

ROUNDING = 1e-3
"""Seconds within which two times name the same frame."""
SETTLING = 0.2
"""Seconds after a cut by which the new shot is clean."""
LONGEST_UNSEEN = 12.0
"""Where key frames lie further apart than this, in seconds, frames between them are decoded too."""


class Stills(Extractor):
    """Picks moments in each shot for the other picture cues, on key frames where it can, since they decode alone."""

    name = "stills"

    every: float = Field(3.0, ge=0.1, le=600, description="The least time between two stills of a shot, in seconds.")
    shortest: float = Field(
        0.0,
        ge=0,
        le=600,
        description="A shot shorter than this, in seconds, gets no still unless it holds a key frame. At 3, a "
        "programme full of commercials is much quicker.",
    )
    apart: float = Field(0.0, ge=0, le=600, description="Nor does it get one within so many seconds of the last still.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("stills", Points, "picture")]

    def wants(self) -> Sequence[Want]:
        return [Needs("shots", Spans), Needs("transitions", Spans, optional=True), Packets()]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        shots, packets = inputs.tracks.required("shots", Spans), inputs.packets()
        transitions = inputs.tracks.optional("transitions", Spans) or Spans(np.empty(0), np.empty(0))
        blended = intervals.contains(intervals.union(transitions.starts, transitions.ends), packets.starts)
        is_key = packets.column("key") > 0
        moments: list[float] = []
        for start, end in zip(shots.starts, shots.ends, strict=True):
            frames = np.arange(*np.searchsorted(packets.starts, [start - ROUNDING, end - ROUNDING]))
            clean = frames if blended[frames].all() else frames[~blended[frames]]
            is_due = not moments or start - moments[-1] >= self.apart
            if (is_due and is_key[clean].any()) or (len(clean) and end - start >= self.shortest):
                moments += self._within_shot(packets.starts[clean], is_key[clean])
        return {"stills": Points(np.array(moments))}

    def _within_shot(self, frames: Floats, is_key: Array) -> list[float]:
        # A frame costs all the decoding since its key frame, so with no key frame an early one is the cheapest.
        early = frames[min(np.searchsorted(frames, frames[0] + SETTLING), len(frames) // 2)]
        keys = frames[is_key] if is_key.any() else np.array([early])
        if keys[0] < early <= keys[-1] and keys[-1] - keys[0] < self.every:
            keys = keys[keys >= early]  # the shot's only still should not be its first frame, which may be fading in
        chosen = [float(keys[0])]
        while (following := np.searchsorted(keys, chosen[-1] + self.every - ROUNDING)) < len(keys):
            chosen.append(float(keys[following]))
        step = max(self.every, LONGEST_UNSEEN)
        gaps = pairwise([frames[0], *chosen, frames[-1]])
        extra = [time for a, b in gaps for time in np.linspace(a, b, int((b - a) / step) + 2)[1:-1]]
        return sorted({*chosen, *frames[np.searchsorted(frames, extra)].tolist()})


def on_stills(*, width: int = 320) -> list[Want]:
    """What an extractor wants in order to be handed the stills in colour, and to know their shots."""
    return [Needs("shots", Spans), Needs("stills", Points), Frames(width=width, at="stills")]


def shot_numbers(shots: Spans, times: Floats) -> Array:
    """For each time, the row of the shot that shows then."""
    return np.maximum(np.searchsorted(shots.starts, times + ROUNDING) - 1, 0)


def still_stretches(shots: Spans, times: Floats) -> Floats:
    """The stretch that each still stands for, shape (stills, 2): its shot, split halfway between the shot's stills."""
    numbers = shot_numbers(shots, times)
    starts, ends = shots.starts[numbers], shots.ends[numbers]
    shared, halfway = numbers[1:] == numbers[:-1], (times[1:] + times[:-1]) / 2
    starts[1:][shared] = ends[:-1][shared] = halfway[shared]
    return np.column_stack([starts, ends])


def merged_spans(
    stretches: Floats, values: Floats, label: str, *, examined: Floats | None, bridge: float = 0.0
) -> Spans:
    """Ordered stretches as spans. Those within `bridge` seconds of each other become one, with the largest value."""
    starts, ends = intervals.union(*stretches.T, bridge=bridge + ROUNDING).T
    largest = np.maximum.reduceat(values, np.searchsorted(stretches[:, 0], starts)) if len(starts) else starts
    return Spans(starts, ends, largest, [label] * len(starts), examined=examined)


def without_bars(pixels: Array) -> Array:
    """An RGB picture less the black bars of a letterbox or pillarbox. A dark picture is left whole."""
    lit = pixels[..., 1] > 24
    lit |= (pixels[..., 0] > 24) | (pixels[..., 2] > 24)
    kept = []
    for share in (lit.mean(axis=1), lit.mean(axis=0)):
        inside = np.flatnonzero(share > 0.15)  # a logo or a subtitle may lie on a bar
        bar = min(inside[0], len(share) - 1 - inside[-1]) if len(inside) else 0
        kept.append(slice(bar, len(share) - bar) if bar < 0.36 * len(share) else slice(None))
    return pixels[tuple(kept)]
