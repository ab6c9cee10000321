"""Cuts told from key frames and packet sizes alone, for pipelines that do not need each one on its frame."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise

import numpy as np

from cuefuse import Array, Floats, Gives, Inputs, Series, Spans, Track
from cuefuse.toolkit.framing import sliding
from cuefuse_plugins.video.shots.cuts import LEAST_SPREAD
from cuefuse_plugins.video.shots.gradual import are_unlike
from cuefuse_plugins.video.shots.packets import KeyFrameViewer, anchor_rows, early_keys
from cuefuse_plugins.video.shots.scan import CUT, Transition, as_spans
from cuefuse_plugins.video.shots.steps import Thumbnail, difference, highlight, likeness, spread, thumbnails

_AROUND = 9
"""A packet is compared with the third largest of so many anchors around it."""
_STANDS_OUT, _NOTICEABLE = 2.0, 1.4
_LEAST_OF_KEY = 0.3
"""A new picture costs at least this share of a key frame."""
_UNRELATED = 0.25
"""Key frames of other colours and less likeness than this have a cut between them, though no packet shows it."""
_CLOSEST = 0.4


class CutEstimate(KeyFrameViewer):
    """Estimates cuts without decoding between key frames.

    A new shot cannot be predicted from the last, so its first packet is large, or the encoder made it a key frame.
    `key_frames` has each one's brightness, and the share of the picture that has changed by the next.
    """

    name = "cut_estimate"
    settings_from = "changes"

    def provides(self) -> Sequence[Gives]:
        return [Gives("estimated_cuts", Spans, "picture"), Gives("key_frames", Series, "picture")]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        anchors, rows = _Anchors(inputs.packets()), []
        found: list[Transition] = []
        for before, after in pairwise(chain(thumbnails(inputs.frames()), [None])):
            assert before is not None
            rows.append((before.time, highlight(before.pixels), spread(before.pixels, after.pixels) if after else 1))
            found += anchors.cuts_between(before, after)
        keys = np.reshape(rows, (-1, 3))
        return {"estimated_cuts": as_spans(found), "key_frames": Series(keys[:, 0], keys[:, 1:], ["level", "spread"])}


class _Anchors:
    """The I- and P-frames. A B-frame is paid for together with the anchor after it."""

    def __init__(self, packets: Series) -> None:
        rows = anchor_rows(packets)
        self.times, self.sizes = packets.starts[rows], packets.column("bytes")[rows].astype(float)
        self.is_key: Array = packets.column("key")[rows] > 0
        self.surprise: Floats = np.zeros(len(rows))
        if len(predicted := self.sizes[~self.is_key]):
            around = sliding(predicted + 1, _AROUND)
            self.surprise[~self.is_key] = predicted / np.sort(around, axis=-1)[:, -3]
            # A cut on a key frame costs nothing extra, but the new shot's packets have another size.
            following = around[np.minimum(np.cumsum(~self.is_key)[self.is_key], len(predicted) - 1)]
            before, after = (np.median(half, axis=-1) for half in np.array_split(following[:, :-1], 2, axis=-1))
            self.surprise[self.is_key] = np.maximum(before / after, after / before)
        self._latest = -np.inf
        self.is_early = early_keys(packets)

    def cuts_between(self, before: Thumbnail, after: Thumbnail | None) -> Iterator[Transition]:
        """The cuts after one key frame, up to the next or the end. Each runs from one anchor to the next."""
        first = int(np.searchsorted(self.times, before.time))
        last = min(int(np.searchsorted(self.times, after.time if after else np.inf)), len(self.times) - 1)
        rows = np.arange(first + 1, last + 1)
        if not len(rows):
            return
        is_costly = self.sizes[rows] >= _LEAST_OF_KEY * min(self.sizes[first], self.sizes[last] if after else np.inf)
        cuts = rows[is_costly & ~self.is_key[rows] & (self.surprise[rows] >= _STANDS_OUT)].tolist()
        strength = difference(before.pixels, after.pixels) if after else 0.0
        if after and spread(before.pixels, after.pixels) < LEAST_SPREAD:
            cuts = cuts if len(cuts) > 1 else []  # to leave the picture and come back takes two
        elif after and self.is_early[rows].any():
            cuts += rows[self.is_early[rows]].tolist()
        elif after and are_unlike(before.pixels, after.pixels):
            cuts += [last] if self.surprise[last] > _STANDS_OUT else []
            if self.surprise[rows].max() > _NOTICEABLE or len(rows) == 1:
                cuts = cuts or [rows[self.surprise[rows].argmax()]]
            elif likeness(before.pixels, after.pixels) < _UNRELATED:
                cuts = cuts or [rows[len(rows) // 2]]
        for row in sorted(cuts):
            if self.times[row] - self._latest >= _CLOSEST:
                self._latest = self.times[row]
                yield Transition(self.times[row - 1], self._latest, strength, CUT)
