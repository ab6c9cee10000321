"""The coded pictures of a file, and which of them must be decoded to see a selection."""

from dataclasses import dataclass

import numpy as np

from cuefuse.arrays import Array, Floats
from cuefuse.media.wants import Frames
from cuefuse.timeline.intervals import contains
from cuefuse.timeline.tracks import Series

_ROUNDING = 0.002
"""A moment this many seconds before a picture means that picture: times are often written in milliseconds."""


@dataclass(frozen=True, eq=False)
class PictureIndex:
    """One entry a coded picture, in decoding order. `times` are seconds.

    `of_packet` gives each packet's picture, as two fields may come in a packet each. AVI and bare streams do not say
    when a picture is shown: where pictures are also reordered, `stamped` is false and `times` are in decoding order.
    """

    times: Floats
    sizes: Array
    keys: Array
    of_packet: Array
    stamped: bool

    def series(self) -> Series:
        shown = self._shown()
        ahead = self.times >= np.maximum.accumulate(self.times)
        values = np.column_stack([self.sizes, self.keys, ~ahead])
        return Series(np.maximum(self.times[shown], 0), values[shown], ("bytes", "key", "between"))

    def select(self, want: Frames, over: Floats | None, at: Floats | None) -> Array:
        """For each picture, whether it is wanted."""
        chosen = self._shown()
        if want.keys_only:
            chosen = chosen[self.keys[chosen]]
        if at is not None and len(chosen):
            showing = np.searchsorted(self.times[chosen], np.asarray(at) + _ROUNDING, side="right") - 1
            chosen = chosen[np.unique(np.maximum(showing, 0))]
        if over is not None:
            chosen = chosen[contains(over, self.times[chosen] + _ROUNDING)]
        if want.rate is not None:
            slots = np.floor((self.times[chosen] + _ROUNDING) * want.rate)
            chosen = chosen[np.unique(slots, return_index=True)[1]]
        wanted = np.zeros(len(self.times), bool)
        wanted[chosen] = True
        return wanted

    def needed_for(self, wanted: Array) -> Array:
        """For each picture, whether it lies between a wanted one and the key frame that decoding it starts from."""
        keys, targets = np.flatnonzero(self.keys), np.flatnonzero(wanted)
        group = np.searchsorted(keys, targets, side="right") - 1
        # In an open group, pictures shown before their key frame also lean on the group before.
        group = np.maximum(group - (self.times[targets] < self.times[keys[group]]), 0)
        if not self.stamped:
            group_ends = np.r_[keys, len(wanted)][group + 1]
            targets = np.where(self.keys[targets], targets, group_ends - 1)
        edges = np.zeros(len(wanted) + 1, int)
        np.add.at(edges, keys[group], 1)
        np.add.at(edges, targets + 1, -1)
        return np.cumsum(edges[:-1]) > 0

    def _shown(self) -> Array:
        """The pictures in order of time, from the first that can be decoded and is not trimmed by an edit list."""
        order = np.unique(self.times, return_index=True)[1]
        first = max(self.times[self.keys.argmax()], -_ROUNDING) if len(order) else 0
        return np.asarray(order[self.times[order] >= first])
