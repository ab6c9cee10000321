"""What the coded pictures tell with little or no decoding."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Extractor, Frames, Packets, Series, Want
from cuefuse_plugins.video.shots.steps import WIDTH


class KeyFrameViewer(Extractor):
    """What the extractors that read packets and key frames have in common, so that they share one decode."""

    rate: float = Field(2.0, ge=0.1, le=60, description="The most key frames that are looked at in a second.")

    def wants(self) -> Sequence[Want]:
        return [Packets(), Frames(width=WIDTH, keys_only=True, rate=self.rate, draft=True)]


def anchor_rows(packets: Series) -> Array:
    """The rows of the I- and P-frames, which have to be decoded in any case."""
    return np.flatnonzero(packets.column("between") == 0)


def early_keys(packets: Series) -> Array:
    """For each anchor, whether it is a key frame out of turn, which encoders put at a cut."""
    rows = anchor_rows(packets)
    is_key = packets.column("key")[rows] > 0
    lengths = np.diff(np.r_[0, rows[is_key]])
    is_key[is_key.copy()] = np.bincount(lengths, minlength=1)[lengths] < max(len(lengths) / 5, 2)
    return is_key
