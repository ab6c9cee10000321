"""The four kinds of track. Times are seconds on the recording's clock, and spans are half-open."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import TrackError
from cuefuse.timeline import display
from cuefuse.timeline.intervals import union
from cuefuse.timeline.segments import clock

if TYPE_CHECKING:
    import pandas


class About(TypedDict, total=False):
    """The keywords that every track takes."""

    examined: ArrayLike | None
    meta: Mapping[str, Any]
    modality: str


def _frozen(values: ArrayLike, dtype: DTypeLike = np.float64) -> Floats:
    array = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def _numbers(values: ArrayLike | None, starts: ArrayLike) -> Floats:
    return _frozen(np.ones(np.size(starts)) if values is None else np.ravel(values))


def _strings(strings: Iterable[str], starts: ArrayLike) -> tuple[str, ...]:
    return tuple(map(str, strings)) or ("",) * np.size(starts)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Track:
    """Rows in order of their start. Lists are accepted for arrays, and everything is copied and made read-only.

    `examined` holds the stretches, shape (n, 2), that were looked at; None means the whole recording. Outside them
    the track is unknown, not empty. `meta` holds JSON facts, such as the language. The engine sets `modality`.
    """

    starts: Floats
    examined: Floats | None
    meta: Mapping[str, Any]
    modality: str

    row_fields: ClassVar[tuple[str, ...]]
    """The fields that hold one entry a row."""

    def __init_subclass__(cls) -> None:
        if cls.__module__ != __name__:
            raise TrackError(
                f"{cls.__name__}: there can be no new kind of track, since the cache, the measures and the writers "
                "know only Points, Spans, Series and Text. Use one of those, with `meta` for whatever else there is."
            )

    def _set_fields(self, starts: ArrayLike, about: About, **rows: Floats | tuple[str, ...]) -> None:
        kind, times, examined = type(self).__name__, _frozen(starts), about.get("examined")
        if unknown := about.keys() - About.__annotations__.keys():
            raise TrackError(f"{kind} takes no {', '.join(unknown)}.")
        if times.ndim != 1 or any(len(row) != len(times) for row in rows.values()):
            raise TrackError(f"{kind}: starts, {', '.join(rows)} must each have one entry a row.")
        looked_at = None if examined is None else _frozen(union(*np.reshape(examined, (-1, 2)).T))
        vars(self).update(rows, starts=times, examined=looked_at)
        vars(self).update(meta=dict(about.get("meta", {})), modality=about.get("modality", ""))
        if not np.isfinite(times).all() or (np.diff(times) < 0).any():
            raise TrackError(f"{kind}: the starts must be finite and in order.")
        if not np.isfinite(self.stops).all() or (self.stops < times).any():
            raise TrackError(f"{kind}: every end must be finite, and not before its start.")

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
        if isinstance(self, Series):
            return display.frame([("start", self.starts), *zip(self.columns, self.values.T, strict=True)])
        unused = "labels" if isinstance(self, Text) and not any(self.labels) else None
        return display.frame([(n.removesuffix("s"), getattr(self, n)) for n in self.row_fields if n != unused])

    def _repr_html_(self) -> str:
        length = float(self.stops.max(initial=0)) or 1
        if isinstance(self, Series):
            shapes = [display.curve(self.starts, self.values[:, 0], length)]
        else:
            shapes = display.bars(self.starts, self.stops, length)
        caption = f"{type(self).__name__}: {len(self)} rows" + (f" up to {clock(length)}" if len(self) else "")
        return display.figure(caption, shapes, self.to_frame(), shown=8)


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Points(Track):
    """Instants, each with a value (1 by default) and a label."""

    values: Floats
    labels: Sequence[str]
    row_fields = ("starts", "values", "labels")

    def __init__(
        self, starts: ArrayLike, values: ArrayLike | None = None, labels: Iterable[str] = (), **about: Unpack[About]
    ) -> None:
        self._set_fields(starts, about, values=_numbers(values, starts), labels=_strings(labels, starts))


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Spans(Track):
    """Stretches, which may overlap, each with a value (1 by default) and a label."""

    ends: Floats
    values: Floats
    labels: Sequence[str]
    row_fields = ("starts", "ends", "values", "labels")

    def __init__(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        values: ArrayLike | None = None,
        labels: Iterable[str] = (),
        **about: Unpack[About],
    ) -> None:
        self._set_fields(
            starts, about, ends=_frozen(ends), values=_numbers(values, starts), labels=_strings(labels, starts)
        )


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Series(Track):
    """Samples at regular or irregular times. `values` is float32 of shape (rows, columns), NaN where unknown."""

    values: Floats
    columns: Sequence[str]
    row_fields = ("starts", "values")

    def __init__(
        self, starts: ArrayLike, values: ArrayLike, columns: Sequence[str] = (), **about: Unpack[About]
    ) -> None:
        samples = _frozen(values, np.float32)
        if samples.ndim == 1:
            samples = samples.reshape(len(samples), 1 if len(samples) else len(columns) or 1)
        if samples.ndim != 2 or len(columns) not in (0, samples.shape[1]):
            raise TrackError(f"Series: values of shape {samples.shape} do not fit {len(columns)} columns.")
        vars(self)["columns"] = tuple(columns) or tuple(map(str, range(samples.shape[1])))
        self._set_fields(starts, about, values=samples)

    def column(self, name: str) -> Floats:
        return self.values[:, self.columns.index(name)]


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Text(Track):
    """Timed text: words, caption cues or sentences, each with its speaker and a label where those are known."""

    ends: Floats
    texts: Sequence[str]
    speakers: Sequence[str]
    labels: Sequence[str]
    row_fields = ("starts", "ends", "texts", "speakers", "labels")

    def __init__(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        texts: Iterable[str],
        speakers: Iterable[str] = (),
        labels: Iterable[str] = (),
        **about: Unpack[About],
    ) -> None:
        self._set_fields(
            starts,
            about,
            ends=_frozen(ends),
            texts=tuple(map(str, texts)),
            speakers=_strings(speakers, starts),
            labels=_strings(labels, starts),
        )


TRACK_KINDS: dict[str, type[Track]] = {kind.__name__: kind for kind in (Points, Spans, Series, Text)}
