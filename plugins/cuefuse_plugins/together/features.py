"""Users' own timed features, from a CSV or NPY file beside the recording."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from cuefuse import (
    CuefuseError,
    Extractor,
    Floats,
    Gives,
    Inputs,
    Points,
    Series,
    Sheet,
    Sidecar,
    Spans,
    Track,
    TrackName,
    Want,
    read_sheet,
)

STARTS = ("time", "start", "start_time", "begin", "onset", "timestamp", "seconds", "t", "frametime")
ENDS = ("end", "end_time", "stop", "offset")
KINDS: dict[str, type[Track]] = {"series": Series, "points": Points, "spans": Spans}
MAX_VALUES = 50_000_000
LARGEST = float(np.finfo(np.float32).max)


def _times(sheet: Sheet, names: Sequence[str]) -> Floats:
    times = sheet.times(sheet.column(*names))
    if len(bad := np.flatnonzero(~(times >= 0))):
        raise CuefuseError(f"{sheet.path}, line {sheet.lines[bad[0]]}: the {names[0]} is missing or below zero.")
    return times


def _load(path: Path) -> Floats:
    """A matrix. It is mapped first, so that a header cannot ask for more memory than the file holds."""
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, OverflowError) as error:
        raise CuefuseError(f"{path}: not a NumPy array of numbers ({error}).") from error
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or not 0 < array.size <= MAX_VALUES:
        raise CuefuseError(
            f"{path}: holds {array.dtype} of shape {array.shape}. It must be rows of numbers, {MAX_VALUES:,} at most."
        )
    return np.array(array, dtype=float).reshape(len(array), -1)


class Features(Extractor):
    """Your own timed features, from `talk.FILE.csv` or `talk.FILE.npy` beside the recording.

    A CSV has a header: `time` and a column for each feature; or, for points and spans, `start`, `end`, and perhaps
    `value` and `label`. An array has the same numeric columns in that order. With `rate`, neither needs times.
    """

    name = "features"
    file: TrackName = Field("features", description="The part of the file's name between the stem and the suffix.")
    track: TrackName | None = Field(None, description="The track's name; by default the same as `file`.")
    holds: Literal["series", "points", "spans"] = Field("series", description="The kind of track.")
    modality: TrackName = Field("own", description="The modality that it counts as, such as sound or picture.")
    rate: float | None = Field(None, ge=1e-6, le=1e6, description="Rows a second, for a series that has no times.")

    def provides(self) -> Sequence[Gives]:
        return [Gives(self.track or self.file, KINDS[self.holds], self.modality)]

    def wants(self) -> Sequence[Want]:
        return [Sidecar(f".{self.file}.{suffix}", optional=True) for suffix in ("csv", "npy")]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        table, array = (inputs.sidecar(f".{self.file}.{suffix}") for suffix in ("csv", "npy"))
        if table and array:
            raise CuefuseError(f"{table} and {array.name} both claim to be this track. Keep one.")
        if table:
            return self._track(table, *self._from_sheet(read_sheet(table, expect=STARTS, encoding=inputs.encoding)))
        return self._track(array, _load(array), [], []) if array else {}

    @property
    def _time_columns(self) -> int:
        return 2 if self.holds == "spans" else 0 if self.rate and self.holds == "series" else 1

    def _from_sheet(self, sheet: Sheet) -> tuple[Floats, list[str], list[str]]:
        """The numeric columns as an array would hold them, the features' names, and each row's label."""
        times = [_times(sheet, names) for names in (STARTS, ENDS)[: self._time_columns]]
        if self.holds == "series":
            timing = (sheet.find(*STARTS), sheet.find(*ENDS), sheet.find("label", "name"))
            # A column with no name is the row index that pandas writes.
            read = [index for index, name in enumerate(sheet.header) if name and index not in timing]
        else:
            read = [index for index in [sheet.find("value", "score", "confidence")] if index is not None]
        matrix = np.column_stack([np.empty((len(sheet.rows), 0)), *times, *map(sheet.numbers, read)])
        return matrix, [sheet.header[index] for index in read], sheet.texts(sheet.find("label", "name"))

    def _track(self, path: Path, matrix: Floats, names: list[str], labels: list[str]) -> Mapping[str, Track]:
        times, values = np.hsplit(matrix, [self._time_columns])
        if times.shape[1] < self._time_columns or (self.holds == "series" and not values.shape[1]):
            raise CuefuseError(f"{path}: too few columns. Times come first; for a series with none, set `rate`.")
        if self.rate and not times.shape[1]:
            times = np.arange(len(values))[:, None] / self.rate
        wrong = ~(np.isfinite(times) & (times >= 0)).all(axis=1) | (times[:, -1] < times[:, 0])
        if len(rows := np.flatnonzero(wrong | (np.abs(values) > LARGEST).any(axis=1))):
            raise CuefuseError(f"{path}: row {rows[0] + 1} has an impossible time or value, or ends before it starts.")
        if path.suffix == ".npy" and self.holds == "series" and (np.diff(times[:, 0]) < 0).any():
            raise CuefuseError(f"{path}: its first column does not rise, as times do. If it has no times, set `rate`.")
        order = np.argsort(times[:, 0], kind="stable")
        times, values = times[order], values[order]
        track: Track
        if self.holds == "series":
            track = Series(times[:, 0], values, names)
        else:
            first = values[:, 0] if values.shape[1] else np.ones(len(times))
            said = [labels[row] for row in order] if labels else []
            track = (
                Points(times[:, 0], first, said)
                if self.holds == "points"
                else Spans(times[:, 0], times[:, 1], first, said)
            )
        return {self.track or self.file: track}
