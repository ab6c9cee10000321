"""Cuts a stream of sound into overlapping frames, a few seconds at a time, so that memory stays flat."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from cuefuse.base.arrays import Floats
from cuefuse.plugin.extractor import Extractor, Inputs
from cuefuse.plugin.streams import Sound
from cuefuse.plugin.wants import Want
from cuefuse.timeline import intervals
from cuefuse.timeline.tracks import Series, Spans, Track

RATE = 16_000


class Listener(Extractor):
    """An extractor of the whole sound. All read the same rate, so that one decode serves them all."""

    def wants(self) -> Sequence[Want]:
        return [Sound(rate=RATE)]


def samples(inputs: Inputs) -> Iterator[Floats]:
    return (block.samples for block in inputs.sound())


def framed(stream: Iterable[Floats], *, length: int, hop: int, lead: int | None = None) -> Iterator[Floats]:
    """Batches of shape (frames, ..., length), with one frame for every `hop` rows of the stream.

    Frame i opens `lead` rows before row i * hop; by default it is centred there. Zeros lie beyond the ends.
    """
    lead = length // 2 if lead is None else lead
    held = None
    for rows in stream:
        before = np.zeros((lead, *rows.shape[1:])) if held is None else held
        held = np.concatenate([before, rows], dtype=np.float32)
        # A frame waits for its whole hop, so that the count does not depend on how the stream was cut.
        if (ready := (len(held) - max(length, lead + hop)) // hop + 1) > 0:
            yield sliding_window_view(held, length, axis=0)[: ready * hop : hop]
            held = held[ready * hop :]
    if held is not None and (left := len(held) - lead) > 0:
        padded = np.concatenate([held, np.zeros((length, *held.shape[1:]), np.float32)])
        yield sliding_window_view(padded, length, axis=0)[:left:hop]


def sliding(values: Floats, width: int) -> Floats:
    """A view with one more axis, last: the `width` rows centred on each row. The first and last rows are repeated."""
    if not len(values):
        return np.empty((*values.shape, width), values.dtype)
    padding = [(width // 2, (width - 1) // 2)] + [(0, 0)] * (values.ndim - 1)
    return sliding_window_view(np.pad(values, padding, mode="edge"), width, axis=0)


def gathered(batches: Iterable[Floats]) -> Floats:
    """Their rows end to end. A list of small arrays would pin the freed memory between them: 40 MB an hour."""
    values, row = bytearray(), tuple[int, ...]()
    for batch in batches:
        values += np.asarray(batch, np.float32).tobytes()
        row = batch.shape[1:]
    return np.frombuffer(values, np.float32).reshape(-1, *row)


def sampled(batches: Iterable[Floats], *, step: float, columns: Sequence[str]) -> Series:
    """Batches of shape (rows, columns) as a series with a row every `step` seconds from 0."""
    values = gathered(batches).reshape(-1, len(columns))
    return Series(np.arange(len(values)) * step, values, columns)


def spans_of(edges: Floats, label: str, *, duration: float, shortest: float = 0.0) -> Spans:
    """Stretches of shape (n, 2) as spans that lie inside the recording and last longer than `shortest` seconds."""
    starts, ends = np.clip(edges, 0, duration).T
    return Spans(starts, ends, labels=[label] * len(starts)).take(ends - starts > shortest)


def spans_from(rows: Iterable[tuple[float, float, float, str]], *, duration: float) -> Spans:
    """Rows of (start, end, value, label), in any order, as spans that lie inside the recording."""
    inside = sorted(row for row in rows if row[0] < duration)
    times = np.clip(np.reshape([row[:2] for row in inside], (-1, 2)), 0, duration)
    return Spans(times[:, 0], times[:, 1], [row[2] for row in inside], [row[3] for row in inside])


def cover(track: Track) -> Floats:
    """The stretches, shape (n, 2), that the rows of a track cover."""
    return intervals.union(track.starts, track.stops)
