"""Chooses the frames worth decoding, from key frames and from packet sizes, which cost nothing."""

import itertools
from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Floats, Gives, Inputs, Points, Series, Track, intervals
from cuefuse_plugins.video.shots.packets import KeyFrameViewer, anchor_rows, early_keys
from cuefuse_plugins.video.shots.steps import spread, thumbnails

_SAME_SPREAD = 0.42
"""Key frames that differ in less than this share of the picture show the same shot."""
_CLOSEST, _FURTHEST = 0.1, 0.18
"""The seconds between glimpses where the picture changes."""
_JUMP = 1.6
"""Where a frame's size differs from the last one's by this factor there may be a cut, so every frame is seen."""
_EXCURSION = 0.4
"""To come back to a picture costs at least this share of its key frame, over and above the usual."""
_AFTERWARDS = 0.35


class Changes(KeyFrameViewer):
    """Picks the glimpses in which shots are looked for: about ten frames a second where the picture changes.

    Between two key frames that look alike nothing is decoded, unless the packet sizes show that something happened.
    """

    name = "changes"

    thorough: bool = Field(False, description="Look between key frames that are alike, too. Motion is then finer.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("glimpses", Points, "picture")]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        packets = inputs.packets()
        times = packets.starts
        looked_at, keys = np.ones(len(times), bool), np.zeros(len(times), bool)
        for before, after in itertools.pairwise(thumbnails(inputs.frames())):
            first, last = np.searchsorted(times, [before.time, after.time])
            keys[[first, last]] = True
            if not self.thorough and spread(before.pixels, after.pixels) < _SAME_SPREAD:
                group = Series(times[first : last + 1], packets.values[first : last + 1], packets.columns)
                looked_at[first:last] = times[first:last] <= _excursion_end(group)
        return {"glimpses": Points(times[keys | (looked_at & (_regular(packets) | _around_jumps(packets)))])}


def _excursion_end(group: Series) -> float:
    """When the picture came back, if it left between the group's first and last frames, which are alike."""
    sizes, is_key = group.column("bytes"), group.column("key") > 0
    if is_key.all():  # each frame stands alone, so another picture has another size
        unusual = np.abs(np.log(sizes / np.median(sizes[[0, -1]]))) > 0.15
        return float(group.starts[unusual][-1] + _AFTERWARDS) if unusual.any() else -np.inf
    if is_key[1:-1].any():
        return np.inf
    # A B-frame is paid for together with the anchor after it.
    anchors = anchor_rows(group)
    counts, costs = np.diff(anchors), np.diff(np.cumsum(np.r_[sizes[:-1], 0.0], dtype=float)[anchors])
    if not len(costs):
        return np.inf
    excess = np.maximum(costs - 1.5 * np.maximum(np.median(costs), counts * np.median(costs / counts)), 0)
    if excess.sum() < _EXCURSION * min(sizes[0], sizes[-1]):
        return -np.inf
    return float(group.starts[anchors[1:][excess > excess.max() / 4][-1]] + _AFTERWARDS)


def _regular(packets: Series) -> Array:
    """Anchors, thinned where they are dense and filled out with B-frames where they are far apart."""
    times, anchors = packets.starts, anchor_rows(packets)
    chosen = np.zeros(len(times), bool)
    chosen[anchors[np.unique(np.floor(times[anchors] / _CLOSEST), return_index=True)[1]]] = True
    chosen[anchors[1:][np.diff(anchors) > 1]] = chosen[-1:] = True
    while True:  # halving a gap meets the B-frames that others refer to
        rows = np.flatnonzero(chosen)
        wide = (np.diff(times[rows]) > _FURTHEST) & (np.diff(rows) > 1)
        if not wide.any():
            return chosen
        chosen[(rows[:-1] + rows[1:])[wide] // 2] = True


def _around_jumps(packets: Series) -> Array:
    """Every frame from one anchor to the next, where the next is a key frame out of turn or its size jumps."""
    anchors = anchor_rows(packets)
    sizes: Floats = np.log(packets.column("bytes")[anchors])
    is_key = packets.column("key")[anchors] > 0
    is_early = early_keys(packets) | (is_key.sum() < 10)  # so few do not show what their turn is
    jumps = np.where(is_key[1:] == is_key[:-1], np.abs(np.diff(sizes)) > np.log(_JUMP), is_early[1:])
    return intervals.contains(intervals.union(anchors[:-1][jumps], anchors[1:][jumps] + 1), np.arange(len(packets)))
