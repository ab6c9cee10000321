"""What sound and picture say of a commercial, second by second.

Each sign is about 1 where it speaks for a commercial, negative where it speaks against one, and 0 where it says
nothing, so that an absent track is never a vote. Its weight is then roughly a log likelihood ratio.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cuefuse import Array, Floats, Needs, Series, Spans, Tracks, intervals
from cuefuse.toolkit.framing import cover, sliding

SPOT_LENGTHS, SPOT_SLACK = np.array([15, 20, 30, 45, 60]), 0.6
LONGEST_SPOT = 125.0


@dataclass(frozen=True)
class Sign:
    """`measure` takes the tracks, of which one at least is among `reads`, and the times in seconds."""

    reads: tuple[Needs, ...]
    measure: Callable[[Tracks, Floats], Floats]
    weight: float


def _share(stretches: Floats, times: Floats, *, around: float) -> Floats:
    first, last = np.maximum(times - around, 0), np.minimum(times + around, times[-1] + 0.5)
    return np.asarray(intervals.covered(stretches, first, last) / (last - first))


def _music(tracks: Tracks, times: Floats) -> Floats:
    """A bed under the voice is the rule in spots and the exception elsewhere. Music alone may be a concert."""
    music = tracks.required("music", Spans)
    bed = music.take(np.array(music.labels, dtype=str) != "music")
    return (_share(cover(music), times, around=3) + _share(cover(bed), times, around=3)) / 2 - 0.25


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


def separators(tracks: Tracks) -> Floats:
    """The stretches of black or silence, shape (n, 2)."""
    found = np.concatenate([np.empty((0, 2)), *(cover(tracks[n]) for n in ("black", "silence") if n in tracks)])
    return intervals.union(*found.T, bridge=0.2)


def _between(gaps: Floats, chosen: Array, times: Floats, *, step: int = 1) -> Floats:
    """1 at the times that lie between a chosen gap and the one `step` after it."""
    inside = intervals.union(gaps[:-step, 1][chosen], gaps[step:, 0][chosen], bridge=2)
    return intervals.contains(inside, times).astype(float)


def _spot_lengths(tracks: Tracks, times: Floats) -> Floats:
    """Separators a spot's length apart. One may lie between them; with more, such lengths come about by chance."""
    gaps, found = separators(tracks), np.zeros(len(times))
    for step, trust in ((1, 1.0), (2, 0.5)):
        lengths = (gaps[step:] - gaps[:-step]).mean(axis=1)
        fits = np.abs(lengths[:, None] - SPOT_LENGTHS).min(axis=1) <= SPOT_SLACK
        found = np.maximum(found, trust * _between(gaps, fits, times, step=step))
    return found


def _black_frames(tracks: Tracks, times: Floats) -> Floats:
    """Between two short runs of black, no further apart than the longest spot."""
    black = cover(tracks["black"])
    black = black[black[:, 1] - black[:, 0] < 5]
    return _between(black, black[1:, 0] - black[:-1, 1] < LONGEST_SPOT, times)


def _no_logo(tracks: Tracks, times: Floats) -> Floats:
    """Stations take their logo off for the break. Where none was found, nothing was examined."""
    logo = tracks["logo"]
    examined = 1.0 if logo.examined is None else _share(logo.examined, times, around=2)
    return examined - 2 * _share(cover(logo), times, around=2)


def during(name: str, weight: float) -> Sign:
    return Sign((Needs(name, Spans),), lambda tracks, times: _share(cover(tracks[name]), times, around=0.5), weight)


SIGNS = {
    "music": Sign((Needs("music", Spans),), _music, 2.8),
    "loudness": Sign((Needs("loudness", Series),), _loudness, 0.8),
    "cut_rate": Sign((Needs("shots", Spans),), _cut_rate, 0.8),
    "spot_lengths": Sign((Needs("black", Spans), Needs("silence", Spans)), _spot_lengths, 1.5),
    "black_frames": Sign((Needs("black", Spans),), _black_frames, 1.2),
    "no_logo": Sign((Needs("logo", Spans),), _no_logo, 1.0),
    "anchor": during("anchor", -2.5),
    "sports": during("sports", -1.0),
    "repeats": during("repeats", 1.5),
}
"""The weights are stated from how broadcasters work, not fitted. The cut rate's slope comes from the UCI set."""
