"""The frames in which slides are looked for, chosen from key frames so that a moving picture is never decoded."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from cuefuse import Array, Extractor, Frames, Gives, Inputs, Packets, Points, Track, Want, intervals
from cuefuse_plugins.video.slides.holds import POINTER, STEP, WIDTH, changed_cells, inset

NEAR = 30.0
"""Changes within so many seconds of a still picture are looked into."""
QUIET = 0.02
"""Under this share of a key frame's size, the usual frame says that nothing moves."""


class SlideMoments(Extractor):
    """Key frames where the picture stands still, and two frames a second where a still picture changes."""

    name = "slide_moments"

    def provides(self) -> Sequence[Gives]:
        return [Gives("slide_moments", Points, "picture")]

    def wants(self) -> Sequence[Want]:
        return [Packets(), Frames(width=WIDTH, colour="gray", keys_only=True, rate=0.25, draft=True)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        pairs = [(a.time, b.time, changed_cells(a.pixels, b.pixels)) for a, b in pairwise(inputs.frames())]
        packets = inputs.packets()
        keys = np.array([pairs[0][0] if pairs else 0.0, *(pair[1] for pair in pairs), inputs.tracks.duration])
        starts, ends = keys[:-1], keys[1:]
        is_still = np.append(_unchanged(np.array([pair[2] for pair in pairs])), False).astype(bool)
        groups = np.split(packets.column("bytes"), np.searchsorted(packets.starts, starts))[1:]
        is_quiet = np.array([len(sizes) > 1 and np.median(sizes) < QUIET * sizes[0] for sizes in groups])
        near = intervals.union(starts[is_still] - NEAR, ends[is_still] + NEAR)
        changing = ~is_still & (is_quiet | intervals.contains(near, starts) | intervals.contains(near, ends))
        if not changing.any():
            return {}
        closer = [np.arange(start, end, STEP) for start, end in zip(starts[changing], ends[changing], strict=True)]
        looked_at = is_still | changing
        return {"slide_moments": Points(np.unique(np.concatenate([starts[looked_at], ends[looked_at], *closer])))}


def _unchanged(moved: Array) -> list[bool]:
    """For each pair of key frames, whether they differ only where most of the pairs around them do."""
    unchanged = []
    for number, cells in enumerate(moved):
        around = moved[max(number - 7, 0) : number + 8]
        aside = inset(around.sum(axis=0) > max(len(around) / 2, 3))
        unchanged.append(bool((cells if aside is None else cells & ~aside).sum() <= POINTER))
    return unchanged
