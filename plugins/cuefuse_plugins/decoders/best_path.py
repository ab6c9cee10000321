"""The best whole segmentation, by dynamic programming over where each segment starts and which label it has."""

from dataclasses import dataclass, replace

import numpy as np

from cuefuse import Array, Floats
from cuefuse_plugins.decoders.label_counts import LOG_SECONDS

RULED_OUT = 1e6
"""A cost that no evidence outweighs."""


@dataclass(frozen=True)
class Lattice:
    """The places where segments may meet, from 0 to the recording's end, and what each choice is worth.

    `gains` (places) is for a boundary there; `evidence` (places, labels) is summed from the start;
    `lengths` (labels, grid) is for a segment's length; `transitions` (labels, labels) for one label after another.
    """

    times: Floats
    gains: Floats
    evidence: Floats
    lengths: Floats
    transitions: Floats
    shortest: float

    def best(self, bias: float = 0.0) -> list[tuple[int, int]]:
        """Each segment's first place and its label. `bias` is added for every boundary."""
        times, last = self.times, len(self.times) - 1
        opening = np.full((last + 1, len(self.lengths)), -np.inf)  # the best total before a segment that starts here
        opening[0] = 0
        began, previous = np.zeros(opening.shape, dtype=int), np.zeros(opening.shape, dtype=int)
        latest_starts = np.searchsorted(times, times - self.shortest, side="right")
        totals = opening[0]
        for end in range(1, last + 1):
            # The whole recording may always be one segment, however short.
            starts = max(min(latest_starts[end], end), end == last)
            if not starts:
                continue
            options = opening[:starts] + self.evidence[end] - self.evidence[:starts]
            if end < last:  # the first and the last segment may be cut short, so their lengths say nothing
                log_seconds = np.log(times[end] - times[1:starts])
                options[1:] += np.array([np.interp(log_seconds, LOG_SECONDS, gains) for gains in self.lengths]).T
            began[end], totals = options.argmax(axis=0), options.max(axis=0)
            onward = totals[:, None] + self.transitions
            previous[end], opening[end] = onward.argmax(axis=0), onward.max(axis=0) + self.gains[end] + bias
        path, place, label = [], last, int(totals.argmax())
        while place:
            place = int(began[place, label])
            path.append((place, label))
            label = int(previous[place, label])
        return path[::-1]

    def without(self, firsts: Array, lasts: Array, labels: Array) -> "Lattice":
        """The same choices, except that each of these labels is ruled out from its first place to its last."""
        evidence = self.evidence.copy()
        for first, last, label in zip(firsts, lasts, labels, strict=True):
            evidence[:, label] -= RULED_OUT * (np.arange(len(evidence)) - first).clip(0, last - first)
        return replace(self, evidence=evidence)

    def best_of_about(self, count: int) -> list[tuple[int, int]]:
        """The best path among those whose number of segments comes nearest to `count`."""
        low, high, tried = -200.0, 200.0, []
        for _ in range(24):
            tried.append(self.best((low + high) / 2))
            if len(tried[-1]) == count:
                break
            low, high = ((low + high) / 2, high) if len(tried[-1]) < count else (low, (low + high) / 2)
        return min(tried, key=lambda path: abs(len(path) - count))
