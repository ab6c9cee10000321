"""The coded pictures of a file, and which of them must be decoded to see a selection."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.plugin.streams import Frames
from cuefuse.timeline.intervals import contains, union
from cuefuse.timeline.tracks import Series

_ROUNDING = 0.002
"""A moment this many seconds before a picture means that picture: times are often written in milliseconds."""
_TURN, _SAMPLE, _EARLY = 60, 24, 3000
"""Counts of pictures."""


@dataclass(frozen=True, eq=False)
class PictureIndex:
    """One entry a coded picture, in decoding order. `times` are seconds.

    `of_packet` gives each packet's picture, as two fields may come in a packet each. `positions` has the byte of each
    packet that opens a key frame, where that tells it from others, and else -1. AVI and bare streams do not say when a
    picture is shown: where pictures are also reordered, `stamped` is false and `times` are in decoding order.
    """

    times: Floats
    sizes: Array
    keys: Array
    of_packet: Array
    positions: Array
    stamped: bool

    def series(self) -> Series:
        shown = self._shown()
        values = np.column_stack([self.sizes, self.keys, self._between])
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
        groups = self._groups[targets]
        if not self.stamped:
            targets = np.where(self.keys[targets], targets, np.r_[keys, len(wanted)][groups + 1] - 1)
        return contains(union(keys[groups], targets + 1), np.arange(len(wanted)))

    def idle(self, wanted: Array) -> Array:
        """For each picture, whether it is a B-frame and no B-frame between the same two anchors is wanted."""
        anchor = np.cumsum(~self._between)
        return np.asarray(self._between & ~np.isin(anchor, anchor[wanted & self._between]))

    def busy_anchors(self) -> Array:
        """The first few anchors of the early group whose B-frames say most."""
        first_picture = np.flatnonzero(self.keys)[self._groups]
        numbers = np.arange(len(self.times))
        opening = (numbers >= first_picture) & (numbers < first_picture + _SAMPLE) & (numbers < _EARLY)
        busiest = np.bincount(self._groups, self.sizes * (opening & self._between)).argmax()
        return np.asarray(opening & ~self._between & (self._groups == busiest))

    def dealt(self, wanted: Array, hands: int) -> list[Array]:
        """The wanted pictures in up to so many shares, by turns of a few groups. No share is empty."""
        turns = np.unique(np.flatnonzero(self.keys)[self._groups[wanted]] // _TURN, return_inverse=True)[1]
        hand = np.full(len(wanted), -1)
        hand[wanted] = turns % hands
        return [hand == number for number in range(hand.max(initial=-1) + 1)]

    @cached_property
    def _between(self) -> Array:
        return np.asarray((self.times < np.maximum.accumulate(self.times)) & ~self.keys)

    @cached_property
    def _groups(self) -> Array:
        """For each picture, which of the key frames its decoding starts from."""
        groups = np.maximum(np.cumsum(self.keys) - 1, 0)
        # In an open group, pictures shown before their key frame also lean on the group before.
        return np.asarray(np.maximum(groups - (self.times < self.times[self.keys][groups]), 0))

    def _shown(self) -> Array:
        """The pictures in order of time, from the first that can be decoded and is not trimmed by an edit list."""
        order = np.unique(self.times, return_index=True)[1]
        first = max(self.times[self.keys.argmax()], -_ROUNDING) if len(order) else 0
        return np.asarray(order[self.times[order] >= first])
