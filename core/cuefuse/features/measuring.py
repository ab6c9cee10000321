"""Measures a track in a window at every candidate at once. Unknown is NaN."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.features.predicates import Column, Combination, Measure, Measurement, Window
from cuefuse.timeline import intervals
from cuefuse.timeline.tracks import Series, Spans, Track
from cuefuse.timeline.trackset import Tracks

NUDGE = 1e-6
"""Windows open this much early, so that rounding never decides whether a row on the edge is in."""


def measure(column: Column, tracks: Tracks, candidates: Spans) -> Floats:
    """One value for each candidate."""
    return measure_each(column, [getattr(column, "column", None)], tracks, candidates)[:, 0]


def measure_each(column: Column, names: Sequence[str | None], tracks: Tracks, candidates: Spans) -> Floats:
    """Shape (candidates, names): one measurement of several columns of a series. None names a track's first or only."""
    if isinstance(column, Combination):
        return _combine(column, tracks, candidates)[:, None]
    track = _picked_rows(column, tracks)
    places = {name: place for place, name in reversed(list(enumerate(getattr(track, "columns", ()))))} | {None: 0}
    if track is None or not len(candidates):
        return np.full((len(candidates), len(names)), np.nan)
    picks = np.array([places.get(name, -1) for name in names])
    samples = track.values[:, picks] if isinstance(track, Series) else None
    first, last = _edges(column.window, candidates)

    def over(measure: Measure, first: Floats, last: Floats) -> Floats:
        centres = np.clip((candidates.starts + candidates.ends) / 2, first, last)
        first, last = first - NUDGE, np.maximum(last - NUDGE, first + NUDGE)
        if samples is not None:
            found = _of_series(track.starts, samples.astype(float), measure, first, last, centres)
        else:
            found = _of_rows(track, measure, first, last, centres, tracks.duration)[:, None]
        return np.where(_was_examined(track, first, last, tracks.duration)[:, None], found, np.nan)

    values: Floats
    if column.measure == "first" and samples is not None and np.array_equal(track.starts, first):
        # Sentences can share a start, so a series that has a row for each is not looked up by time.
        values = samples
    elif column.measure == "first":
        values = over("value", first, first)
    elif column.measure == "change":
        level: Measure = "mean" if isinstance(track, Series) else "share" if hasattr(track, "ends") else "count"
        middle = (first + last) / 2
        values = over(level, middle, last) - over(level, first, middle)
    else:
        values = over(column.measure, first, last)
    values = np.where(picks < 0, np.nan, values)
    limits = ((np.greater, column.above), (np.greater_equal, column.at_least), (np.less, column.below))
    if tests := [test(values, limit) for test, limit in limits if limit is not None]:
        return np.where(np.isnan(values), np.nan, np.all(tests, axis=0))
    return values


def _combine(combination: Combination, tracks: Tracks, candidates: Spans) -> Floats:
    """Three-valued logic: with unknown as one half, `and` is the minimum and `or` the maximum."""

    def truths(parts: tuple[Column, ...]) -> list[Floats]:
        return [np.nan_to_num(measure(part, tracks, candidates), nan=0.5) for part in parts]

    clauses = truths(combination.all) + [1 - truth for truth in truths(combination.none)]
    clauses += [reduce(np.maximum, truths(combination.any))] if combination.any else []
    truth = reduce(np.minimum, clauses)
    return np.where(truth == 0.5, np.nan, truth)


def _edges(window: Window, candidates: Spans) -> tuple[Floats, Floats]:
    if window.before is not None:
        return candidates.starts - window.before, candidates.starts
    if window.after is not None:
        return candidates.ends, candidates.ends + window.after
    early, late = window.offset or (-(window.around or 0.0), window.around or 0.0)
    return candidates.starts + early, candidates.ends + late


def _values(track: Track) -> Floats:
    return getattr(track, "values", np.ones(len(track)))


def _picked_rows(column: Measurement, tracks: Tracks) -> Track | None:
    track = tracks.get(column.track)
    if track is None:
        return None
    keep = np.ones(len(track), dtype=bool)
    if column.label is not None:
        labels, speakers = (np.array(getattr(track, names, ""), dtype=str) for names in ("labels", "speakers"))
        keep &= (labels == column.label) | (speakers == column.label)
    if column.longer_than is not None:
        keep &= track.stops - track.starts > column.longer_than
    if column.value_above is not None:
        keep &= _values(track) > column.value_above
    if column.inside:
        if not (area := tracks.get(column.inside)):
            return None
        keep &= intervals.contains(intervals.union(area.starts, area.stops), track.starts)
    if column.outside and (area := tracks.get(column.outside)):
        keep &= ~intervals.contains(intervals.union(area.starts, area.stops), track.starts)
    return track if keep.all() else track.take(keep)


def _was_examined(track: Track, first: Floats, last: Floats, duration: float) -> Array:
    """A window is known when half of its part in the recording was looked at."""
    if track.examined is None:
        return np.ones(len(first), dtype=bool)
    inside = np.clip(last, 0, duration) - np.clip(first, 0, duration)
    return intervals.covered(track.examined, first, last) >= inside / 2 - NUDGE / 4


def _of_series(times: Floats, values: Floats, measure: Measure, first: Floats, last: Floats, centres: Floats) -> Floats:
    """A window that holds no sample takes the one before it, since a sample stands until the next."""
    if not len(times):
        return np.full((len(first), values.shape[1]), np.nan)
    if measure == "value":
        return np.asarray(values[intervals.nearest(times, centres)])
    low, high = np.searchsorted(times, first), np.searchsorted(times, last)
    low = np.where(low == high, np.maximum(low - 1, 0), low)
    if measure in ("max", "min"):
        extreme = np.fmax if measure == "max" else np.fmin
        padded = np.pad(values, ((0, 1), (0, 0)), constant_values=np.nan)
        found = extreme.reduceat(padded, np.column_stack([low, high]).ravel())[::2]
        return np.where((high > low)[:, None], found, np.nan)
    known = np.isfinite(values)
    origin = values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)  # keeps the running sums precise
    centred = np.where(known, values - origin, 0.0)

    def total(terms: Array) -> Floats:
        running = np.concatenate([np.zeros((1, terms.shape[1])), np.cumsum(terms, axis=0)])
        return np.asarray(running[high] - running[low])

    count = total(known)
    count[count == 0] = np.nan
    mean = total(centred) / count
    return np.asarray(
        mean + origin if measure == "mean" else np.sqrt(np.maximum(total(centred**2) / count - mean**2, 0))
    )


def _of_rows(track: Track, measure: Measure, first: Floats, last: Floats, centres: Floats, duration: float) -> Floats:
    if measure in ("starts", "ends", "count"):
        times = np.sort(track.stops) if measure == "ends" else track.starts
        count = (np.searchsorted(times, last) - np.searchsorted(times, first)).astype(float)
        return count if measure == "count" else np.minimum(count, 1.0)
    if measure == "share":
        inside = np.maximum(np.clip(last, 0, duration) - np.clip(first, 0, duration), NUDGE)
        covered = intervals.covered(intervals.union(track.starts, track.stops), first, last)
        return np.minimum(covered / inside, 1.0).round(6)
    windows, rows = _overlaps(track, first, last)
    count = np.bincount(windows, minlength=len(first))
    values = _values(track)[rows]

    def extreme(pick: np.ufunc, terms: Floats) -> Floats:
        result = np.full(len(first), np.nan)
        pick.at(result, windows, terms)
        return result

    gaps = np.abs(track.starts[rows] - centres[windows])
    match measure:
        case "present":
            return np.asarray(count > 0, dtype=float)
        case "distance":  # as far as the window reaches, when nothing starts in it
            gaps = np.where(track.starts[rows] >= first[windows], gaps, np.nan)
            return np.asarray(np.fmin(extreme(np.fmin, gaps), np.maximum(last - centres, centres - first)))
        case "longest":
            found = extreme(np.fmax, (track.stops - track.starts)[rows])
        case "value":
            found = extreme(np.fmax, np.where(gaps == extreme(np.fmin, gaps)[windows], values, np.nan))
        case "max" | "min":
            found = extreme(np.fmax if measure == "max" else np.fmin, values)
        case _:
            found = np.bincount(windows, values, len(first)) / np.maximum(count, 1)
            if measure == "std":
                found = np.sqrt(np.bincount(windows, (values - found[windows]) ** 2, len(first)) / np.maximum(count, 1))
    return np.where(count > 0, found, 0.0)  # looked at and empty, which is not unknown


def _overlaps(track: Track, first: Floats, last: Floats) -> tuple[Array, Array]:
    """Every pair of a window and a row that overlap, as two arrays of indices."""
    low = np.searchsorted(np.maximum.accumulate(last), track.starts, side="right")
    high = np.searchsorted(np.minimum.accumulate(first[::-1])[::-1], track.stops, side="right")
    sizes = np.maximum(high - low, 0)
    rows = np.repeat(np.arange(len(track)), sizes)
    windows = np.arange(sizes.sum()) + np.repeat(low - np.cumsum(sizes) + sizes, sizes)
    # A span that ends where the window opens is not in it, but a point there is.
    reach = np.maximum(track.stops - 2 * NUDGE, track.starts)
    real = (track.starts[rows] < last[windows]) & (reach[rows] >= first[windows])
    return windows[real], rows[real]
