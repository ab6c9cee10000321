"""Measurements that are particular to commercial breaks."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from cuefuse import Array, Extractor, Floats, Gives, Inputs, Needs, Says, Series, Spans, Tracks, Want, intervals
from cuefuse.toolkit.framing import cover, sliding

SPOT_LENGTHS, SPOT_SLACK = np.array([15, 20, 30, 45, 60]), 0.6
LONGEST_SPOT = 125.0
SAYS = (
    Says("the sound is loud and compressed", "the sound is soft or varied", of="loudness"),
    Says("the cuts come quickly", "the cuts come slowly", of="cut_rate"),
    Says("it lasts as long as a spot does", "it lacks the length of a spot", of="spot_lengths"),
    Says("black frames enclose it", "no black frames enclose it", of="black_frames"),
)


class CommercialSigns(Extractor):
    """For each second: loud, compressed sound; quick cuts; a spot's length between separators; black on both sides.

    Each is about 1 where it speaks for a commercial, 0 or less elsewhere, and unknown without its tracks.
    """

    name = "commercial_signs"

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.name, Series, "together", "a sign of a commercial", SAYS)]

    def wants(self) -> Sequence[Want]:
        spans = (Needs(name, Spans, optional=True) for name in ("shots", "black", "silence"))
        return [Needs("loudness", Series, optional=True), *spans]

    def extract(self, inputs: Inputs) -> Mapping[str, Series]:
        tracks = inputs.tracks
        times = np.arange(0.5, max(tracks.duration, 1.0))
        signs = {
            "loudness": _loudness(tracks, times) if "loudness" in tracks else None,
            "cut_rate": _cut_rate(tracks, times) if "shots" in tracks else None,
            "spot_lengths": _spot_lengths(tracks, times) if "black" in tracks or "silence" in tracks else None,
            "black_frames": _black_frames(tracks, times) if "black" in tracks else None,
        }
        if all(values is None for values in signs.values()):
            return {}
        columns = [np.full(len(times), np.nan) if values is None else values for values in signs.values()]
        return {self.name: Series(times, np.column_stack(columns), list(signs))}


def _level_around(tracks: Tracks, times: Floats) -> tuple[Floats, Floats]:
    """The loudness of the loud and of the soft moments around each time."""
    loudness = tracks.required("loudness", Series)
    rows = intervals.nearest(loudness.starts, times[:, None] + np.linspace(-1.5, 1.5, 31))
    loud, soft = np.percentile(loudness.values[rows, 0], [90, 20], axis=1)
    return np.median(sliding(loud, 7), axis=-1), np.median(sliding(soft, 7), axis=-1)


def _loudness(tracks: Tracks, times: Floats) -> Floats:
    """Spots are mixed loud, and compressed so that they stay loud."""
    if not len(tracks["loudness"]):
        return np.zeros(len(times))
    loud, soft = _level_around(tracks, times)
    return np.asarray(np.clip((loud - np.median(loud)) / 6, -1, 1) + np.clip((15 - (loud - soft)) / 6, -1, 1)) / 2


def _cut_rate(tracks: Tracks, times: Floats) -> Floats:
    """In the UCI TV commercials set, the log-odds rise by about 0.37 for each cut in 20 s beyond 4.7."""
    cuts = tracks["shots"].starts[1:]
    first, last = np.maximum(times - 5, 0), np.minimum(times + 5, tracks.duration)
    count = (np.searchsorted(cuts, last) - np.searchsorted(cuts, first)) * 20 / np.maximum(last - first, 5)
    # A fixed camera, as on a lecture or a podcast, says nothing of the spots that are read to it.
    return np.asarray(np.clip((count - 4.7) * 0.37, -1.5, 2.0) * (len(cuts) > 0))


def separators(tracks: Tracks, names: Sequence[str] = ("black", "silence")) -> Floats:
    """The stretches of black or silence, shape (n, 2)."""
    found = np.concatenate([np.empty((0, 2)), *(cover(tracks[n]) for n in names if n in tracks)])
    return intervals.union(*found.T, bridge=0.2)


def _between(gaps: Floats, chosen: Array, times: Floats, *, step: int = 1) -> Floats:
    """1 at the times that lie between a chosen gap and the one `step` after it."""
    inside = intervals.union(gaps[:-step, 1][chosen], gaps[step:, 0][chosen], bridge=2)
    return intervals.contains(inside, times).astype(float)


def _spot_lengths(tracks: Tracks, times: Floats) -> Floats:
    """Separators a spot's length apart. One may lie between them; with more, such lengths come about by chance.

    Spots go through black themselves, so silences are also tried alone.
    """
    found = np.zeros(len(times))
    kinds = (separators(tracks), separators(tracks, ["silence"]))
    for gaps, (step, trust) in product(kinds, ((1, 1.0), (2, 0.5))):
        lengths = (gaps[step:] - gaps[:-step]).mean(axis=1)
        fits = np.abs(lengths[:, None] - SPOT_LENGTHS).min(axis=1) <= SPOT_SLACK
        found = np.maximum(found, trust * _between(gaps, fits, times, step=step))
    return found


def _black_frames(tracks: Tracks, times: Floats) -> Floats:
    """Between two short runs of black, no further apart than the longest spot."""
    black = cover(tracks["black"])
    black = black[black[:, 1] - black[:, 0] < 5]
    return _between(black, black[1:, 0] - black[:-1, 1] < LONGEST_SPOT, times)
