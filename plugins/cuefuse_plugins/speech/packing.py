"""Speech packed into full windows, since Whisper pays for thirty seconds whatever a window holds."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from cuefuse import Floats, SoundBlock, intervals
from cuefuse.toolkit.framing import RATE

WINDOW = 30.0
MARGIN = 0.25
"""Seconds kept on each side of the speech: soft onsets, and enough of a pause for Whisper to punctuate."""


def overlap(some: Floats, others: Floats) -> Floats:
    """The stretches that two sets of intervals share."""
    outside = np.vstack([intervals.complement(stretches, 0, np.inf) for stretches in (some, others)])
    return intervals.complement(intervals.union(*outside.T), 0, np.inf)


@dataclass(frozen=True, eq=False)
class Packing:
    """The stretches of `kept` laid end to end. `edges` cuts that packed time into windows."""

    speech: Floats
    kept: Floats
    edges: Floats

    @classmethod
    def of(cls, speech: Floats, *, within: Floats) -> "Packing":
        """Pack the intervals of speech, with their margins, as far as they lie `within` other intervals."""
        speech = overlap(speech, within)
        kept = overlap(intervals.union(speech[:, 0] - MARGIN, speech[:, 1] + MARGIN), within)
        pauses = speech[1:, 0] - speech[:-1, 1]
        cuts = intervals.covered(kept, np.zeros(len(pauses)), speech[:-1, 1] + pauses / 2)
        total, edges = float(np.diff(kept).sum()), [0.0]
        while total - edges[-1] > WINDOW:
            near = slice(*np.searchsorted(cuts, [edges[-1] + WINDOW / 2, edges[-1] + WINDOW]))
            # A long pause likely ends a sentence, which is worth leaving a few seconds of the window empty.
            merits = cuts[near] + 6 * np.minimum(pauses[near], 0.6)
            # With no pause, the last two windows share what is left, since Whisper invents words for a sliver.
            unbroken = edges[-1] + min(WINDOW, (total - edges[-1]) / 2)
            edges.append(cuts[near][merits.argmax()] if len(merits) else unbroken)
        return cls(speech, kept, np.array([*edges, total] if total else edges))

    def __len__(self) -> int:
        return len(self.edges) - 1

    def packed(self, times: ArrayLike) -> Floats:
        return intervals.covered(self.kept, np.zeros(np.shape(times)), times)

    def unpacked(self, times: Floats) -> Floats:
        """Packed times back on the recording's clock."""
        ends = np.cumsum(np.diff(self.kept))
        stretch = np.minimum(np.searchsorted(ends, times, side="right"), len(ends) - 1)
        return np.asarray(self.kept[stretch, 1] - np.maximum(ends[stretch] - times, 0))

    def windows(self, blocks: Iterable[SoundBlock]) -> Iterator[Floats]:
        """The samples of each window, from a stream that covers what is kept."""
        stream, waiting, kept = iter(blocks), np.empty(0, np.float32), np.round(self.kept * RATE)
        for length in np.diff(np.round(self.edges * RATE).astype(int)):
            while len(waiting) < length and (block := next(stream, None)) is not None:
                positions = round(block.start * RATE) + np.arange(len(block.samples))
                waiting = np.concatenate([waiting, block.samples[intervals.contains(kept, positions)]])
            yield waiting[:length]
            waiting = waiting[length:]
