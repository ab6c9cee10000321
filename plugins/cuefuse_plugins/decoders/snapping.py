"""Moves boundaries onto the nearest cut or pause, so that none falls in the middle of a word."""

import numpy as np

from cuefuse import Floats, Track, intervals

LEAD_IN = 0.25
"""Seconds of a pause that stay with the words after it."""


def snapped(times: Floats, *, cuts: Track | None, pauses: Track | None, reach: float) -> Floats:
    """Each time moved to a cut within `reach` seconds, or else into a pause, or else left where it is."""
    moved = times
    if pauses and len(pauses):
        resumes = np.sort(np.maximum((pauses.starts + pauses.stops) / 2, pauses.stops - LEAD_IN))
        moved = _nearest_within(resumes, times, reach, otherwise=moved)
    if cuts and len(cuts):
        moved = _nearest_within(cuts.starts, times, reach, otherwise=moved)
    return moved


def _nearest_within(places: Floats, times: Floats, reach: float, *, otherwise: Floats) -> Floats:
    nearest = places[intervals.nearest(places, times)]
    return np.where(np.abs(nearest - times) <= reach, nearest, otherwise)
