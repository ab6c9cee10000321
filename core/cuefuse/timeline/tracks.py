"""The four kinds of track. Times are seconds on the recording's clock, and spans are half-open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cuefuse.arrays import Array, Floats, State
from cuefuse.errors import TrackError
from cuefuse.timeline.intervals import union

if TYPE_CHECKING:
    import pandas


def _frozen(values: ArrayLike, dtype: DTypeLike = np.float64) -> Floats:
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Track:
    """Rows in order of their start. Lists are accepted for arrays, and everything is copied and made read-only.

    `examined` holds the stretches, shape (n, 2), that were looked at; None means the whole recording. Outside them
    the track is unknown, not empty. `meta` holds JSON facts, such as the language. The engine sets `modality`.
    """

    starts: Floats
    examined: Floats | None = field(default=None, kw_only=True)
    meta: Mapping[str, Any] = field(default_factory=dict, kw_only=True)
    modality: str = field(default="", kw_only=True)

    row_fields: ClassVar[tuple[str, ...]]
    """The fields that hold one entry a row."""

    def _settle(self, **rows: Floats | tuple[str, ...]) -> None:
        rows["starts"] = starts = _frozen(self.starts)
        kind = type(self).__name__
        if starts.ndim != 1 or any(np.isscalar(row) or len(row) != len(starts) for row in rows.values()):
            raise TrackError(f"{kind}: {', '.join(rows)} must each have one entry a row.")
        for name, row in rows.items():
            object.__setattr__(self, name, row)
        if not np.isfinite(starts).all() or (np.diff(starts) < 0).any():
            raise TrackError(f"{kind}: the starts must be finite and in order.")
        if not np.isfinite(self.stops).all() or (self.stops < starts).any():
            raise TrackError(f"{kind}: every end must be finite, and not before its start.")
        if self.examined is not None:
            object.__setattr__(self, "examined", _frozen(union(*np.reshape(self.examined, (-1, 2)).T)))

    def _numbers(self, values: ArrayLike | None) -> Floats:
        return _frozen(np.ones(np.size(self.starts)) if values is None else values)

    def _strings(self, strings: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(str, strings)) or ("",) * np.size(self.starts)

    @property
    def stops(self) -> Floats:
        """Where each row ends, for any kind: a point or a sample ends where it starts."""
        return getattr(self, "ends", self.starts)

    def __len__(self) -> int:
        return len(self.starts)

    def __bool__(self) -> bool:
        return True  # an empty track is present: something looked, and found nothing

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self)} rows>"

    def __eq__(self, other: object) -> bool:
        def same(mine: Any, theirs: Any) -> bool:
            if isinstance(mine, np.ndarray) and isinstance(theirs, np.ndarray):
                return np.array_equal(mine, theirs, equal_nan=True)
            return type(mine) is type(theirs) and bool(mine == theirs)

        return type(other) is type(self) and all(same(value, getattr(other, k)) for k, value in vars(self).items())

    def take(self, rows: Array) -> Self:
        """The rows picked by a boolean mask or by ascending indices."""
        indices = np.arange(len(self))[rows]
        picked: dict[str, Any] = {}
        for name in self.row_fields:
            column = getattr(self, name)
            picked[name] = column[indices] if isinstance(column, np.ndarray) else [column[i] for i in indices]
        return replace(self, **picked)

    def between(self, start: float, end: float) -> Self:
        """The rows that start in this stretch."""
        return self.take(np.arange(*np.searchsorted(self.starts, [start, end])))

    def shifted(self, seconds: float) -> Self:
        """The same track, later by so many seconds."""
        timed = {name: getattr(self, name, None) for name in ("starts", "ends", "examined")}
        return replace(self, **{name: times + seconds for name, times in timed.items() if times is not None})

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One track from parts that follow one another. All but its rows comes from the first."""
        joined: dict[str, Any] = {}
        for name in parts[0].row_fields:
            columns = [getattr(part, name) for part in parts]
            is_array = isinstance(columns[0], np.ndarray)
            joined[name] = np.concatenate(columns) if is_array else [entry for column in columns for entry in column]
        return replace(parts[0], **joined)

    def to_state(self) -> State:
        return {"kind": type(self).__name__, **{f.name: getattr(self, f.name) for f in fields(self)}}

    @staticmethod
    def from_state(state: State) -> "Track":
        return TRACK_KINDS[state["kind"]](**{name: value for name, value in state.items() if name != "kind"})

    def to_frame(self) -> "pandas.DataFrame":
        """A data frame with a row for each row of the track."""
        from cuefuse.timeline.display import track_frame

        return track_frame(self)

    def _repr_html_(self) -> str:
        from cuefuse.timeline.display import track_html

        return track_html(self)


@dataclass(frozen=True, eq=False, repr=False)
class Points(Track):
    """Instants, each with a value (1 by default) and a label."""

    values: Floats = None  # type: ignore[assignment]
    labels: Sequence[str] = ()
    row_fields = ("starts", "values", "labels")

    def __post_init__(self) -> None:
        self._settle(values=self._numbers(self.values), labels=self._strings(self.labels))


@dataclass(frozen=True, eq=False, repr=False)
class Spans(Track):
    """Stretches, which may overlap, each with a value (1 by default) and a label."""

    ends: Floats
    values: Floats = None  # type: ignore[assignment]
    labels: Sequence[str] = ()
    row_fields = ("starts", "ends", "values", "labels")

    def __post_init__(self) -> None:
        self._settle(ends=_frozen(self.ends), values=self._numbers(self.values), labels=self._strings(self.labels))


@dataclass(frozen=True, eq=False, repr=False)
class Series(Track):
    """Samples at regular or irregular times. `values` is float32 of shape (rows, columns), NaN where unknown."""

    values: Floats
    columns: Sequence[str] = ()
    row_fields = ("starts", "values")

    def __post_init__(self) -> None:
        values = _frozen(self.values, np.float32)
        if values.ndim == 1:
            values = values.reshape(len(values), 1 if len(values) else len(self.columns) or 1)
        if values.ndim != 2 or len(self.columns) not in (0, values.shape[1]):
            raise TrackError(f"Series: values of shape {values.shape} do not fit {len(self.columns)} columns.")
        object.__setattr__(self, "columns", tuple(self.columns) or tuple(map(str, range(values.shape[1]))))
        self._settle(values=values)

    def column(self, name: str) -> Floats:
        return self.values[:, self.columns.index(name)]


@dataclass(frozen=True, eq=False, repr=False)
class Text(Track):
    """Timed text: words, caption cues or sentences, each with its speaker where that is known."""

    ends: Floats
    texts: Sequence[str]
    speakers: Sequence[str] = ()
    row_fields = ("starts", "ends", "texts", "speakers")

    def __post_init__(self) -> None:
        self._settle(ends=_frozen(self.ends), texts=tuple(map(str, self.texts)), speakers=self._strings(self.speakers))


TRACK_KINDS: dict[str, type[Track]] = {kind.__name__: kind for kind in (Points, Spans, Series, Text)}
