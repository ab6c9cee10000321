"""Finds the stretches of one fingerprint that occur in another, in time that grows about linearly."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from cuefuse import Array, intervals
from cuefuse_plugins.audio.fingerprint import SILENT, STEP, likeness

FOLLOWED = 4
"""How many occurrences of a code are followed up. A sound that recurs more often is still linked up, in a chain."""
WITHIN, VOTES = round(2 / STEP), 3
"""A match is looked into when this many codes within two seconds point to the same offset."""
ALIKE = 0.4
"""The likeness above which a stretch is the same sound."""
STRIDE, PATIENCE = 256, 8.0
"""Codes compared at a time, and the likeness that may be lost before a match is taken to have ended."""


def _equal_codes(query: Array, known: Array, *, earlier: bool) -> tuple[Array, Array]:
    """Pairs of positions in `query` and `known` that hold the same code."""
    order = np.argsort(known, kind="stable").astype(np.int32)
    ranked = known[order]
    asked = order if earlier else np.argsort(query, kind="stable").astype(np.int32)
    codes = query[asked]
    past = np.arange(len(order), dtype=np.int32) if earlier else np.searchsorted(ranked, codes, side="right")
    found = []
    for back in range(1, FOLLOWED + 1):
        same = np.flatnonzero((past >= back) & (codes != SILENT))
        same = same[ranked[past[same] - back] == codes[same]]
        found.append((asked[same], order[past[same] - back]))
    here, there = zip(*found, strict=True)
    return np.concatenate(here), np.concatenate(there)


def _seeds(here: Array, there: Array) -> Iterator[tuple[int, int]]:
    """In order, the (position, offset) at which enough equal codes agree: at most one a `WITHIN` for each offset."""
    order = np.lexsort((here, here - there))
    here, offsets = here[order], (here - there)[order]
    first, last = slice(None, 1 - VOTES), slice(VOTES - 1, None)
    agreed = np.flatnonzero((offsets[first] == offsets[last]) & (here[last] - here[first] <= WITHIN))
    fresh = np.diff(here[agreed] // WITHIN, prepend=-1) != 0
    agreed = agreed[fresh | (np.diff(offsets[agreed], prepend=0) != 0)]
    agreed = agreed[np.argsort(here[agreed], kind="stable")]
    return zip(here[agreed].tolist(), offsets[agreed].tolist(), strict=True)


def _match_length(query: Array, known: Array) -> int:
    """How many codes from the start of both are the same sound: as far as the gain in likeness peaks."""
    length = min(len(query), len(known))
    best, reach, total = 0.0, 0, 0.0
    for start in range(0, length, STRIDE):
        stop = min(start + STRIDE, length)
        gains = total + np.cumsum(likeness(query[start:stop], known[start:stop]) - ALIKE)
        lost = np.flatnonzero(gains < np.maximum(np.maximum.accumulate(gains), best) - PATIENCE)
        kept = gains[: lost[0] + 1] if len(lost) else gains
        if kept.max() > best:
            best, reach = kept.max(), start + int(kept.argmax()) + 1
        if len(lost):
            break
        total = gains[-1]
    return reach


def matches(query: Array, known: Array | None = None, *, shortest: float) -> Iterator[tuple[int, int, int]]:
    """(Position in `query`, position in `known`, length), in codes, of each shared stretch of `shortest` seconds.

    Without `known`, the query is matched against its own past, from `shortest` seconds back.
    """
    earlier, known = known is None, query if known is None else known
    done: dict[int, int] = defaultdict(int)
    for position, offset in _seeds(*_equal_codes(query, known, earlier=earlier)):
        if earlier and offset * STEP < shortest:
            continue
        if position < done[offset]:
            continue
        start = position - _match_length(query[:position][::-1], known[: position - offset][::-1])
        end = position + _match_length(query[position:], known[position - offset :])
        done[offset] = max(end, position + WITHIN)
        if (end - start) * STEP >= shortest:
            # The true offset lies between two codes, so its neighbours would find the same stretch again.
            done[offset - 1] = done[offset + 1] = end
            yield start, start - offset, end - start


def stretches(positions: list[tuple[int, int]]) -> Array:
    """The seconds, shape (n, 2), that these (position, length) pairs cover."""
    starts, lengths = np.reshape(positions, (-1, 2)).T
    return intervals.union(starts, starts + lengths, bridge=0.5 / STEP) * STEP
