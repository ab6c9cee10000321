"""The table: a row for each candidate, a column for each measurement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.features.candidates import Candidates
from cuefuse.features.measuring import measure_each
from cuefuse.features.predicates import Column, Combination, Declared, Measure, Measurement, Window
from cuefuse.features.sections import Branch, FusionSection
from cuefuse.fusion.components import WIDE
from cuefuse.fusion.matrices import blocks
from cuefuse.plugin.wants import Gives
from cuefuse.timeline.intervals import nearest
from cuefuse.timeline.tracks import Series, Spans
from cuefuse.timeline.trackset import Tracks
from cuefuse.toolkit.targets import LEFT_OUT

if TYPE_CHECKING:
    import pandas

MAX_COLUMNS = 20_000
MAX_CELLS = 250_000_000
MIXED = "together"
"""The modality of a column that reads tracks of several."""


@dataclass(frozen=True, eq=False)
class Table:
    """`values` is float32, NaN where unknown. `columns` says in words what each column measures."""

    starts: Floats
    ends: Floats
    values: Floats
    columns: Sequence[str] = ()
    modalities: Sequence[str] = ()

    def to_frame(self) -> "pandas.DataFrame":
        import pandas

        index = pandas.MultiIndex.from_arrays([self.starts, self.ends], names=["start", "end"])
        return pandas.DataFrame(self.values, index=index, columns=list(self.columns))


@dataclass(frozen=True)
class _Slot:
    column: Column
    candidates: Candidates | None
    reach: float


class Layout:
    """The columns that a fusion reads, and that fusion wired to them. `series` names each series' columns.

    A branch with candidates of its own is measured at those. Each row of the table then holds the nearest one's
    measurements, so that every branch's log-odds meet on the pipeline's candidates.
    """

    def __init__(
        self, candidates: Candidates, fusion: FusionSection, declared: Declared, series: Mapping[str, Sequence[str]]
    ) -> None:
        self._candidates, self._declared, self._series = candidates, declared, series
        self._slots: dict[_Slot, int] = {}
        self.fusion = fusion.build(self._select)
        self.measured = [slot.column for slot in self._slots]
        self.columns = [column.sentence(declared) for column in self.measured]
        self.modalities = list(map(self._modality, self.measured))

    def _select(self, branch: Branch) -> tuple[list[int], list[str], list[str]]:
        of_spans = (branch.candidates or self._candidates).are_spans
        asked: list[Column] = list(branch.columns)
        for name in branch.tracks:
            width = len(self._series.get(name, ()))
            asked += _standard_columns(self._declared.require(name), branch.windows, of_spans=of_spans, width=width)
        columns: list[Column] = []
        for column in asked:
            columns += self._for_each_series_column(column)
            if len(columns) + len(self._slots) > MAX_COLUMNS:
                raise CuefuseError(f"the pipeline asks for more than the limit of {MAX_COLUMNS:,} columns.")
        slots = [_Slot(column, branch.candidates, branch.reach) for column in columns]
        indices = [self._slots.setdefault(slot, len(self._slots)) for slot in slots]
        return indices, list(map(self._modality, columns)), [column.tracks()[0] for column in columns]

    def _for_each_series_column(self, column: Column) -> Sequence[Column]:
        if isinstance(column, Combination) or not (names := self._series.get(column.track)):
            return [column]
        if column.column is not None and column.column not in names:
            raise CuefuseError(f"{column.track!r} has no column {column.column!r}. {suggestion(column.column, names)}")
        if column.column or len(names) == 1:
            return [column]
        return [column.model_copy(update={"column": name}) for name in names]

    def _modality(self, column: Column) -> str:
        if isinstance(column, Measurement):
            return self._declared.require(column.track).modality
        modalities = set(map(self._modality, column.parts))
        return modalities.pop() if len(modalities) == 1 else MIXED

    @cached_property
    def _alike(self) -> dict[_Slot, tuple[list[str | None], list[int]]]:
        """Slots that differ only in their series' column, which are measured at once: its names, and their places."""
        alike: dict[_Slot, tuple[list[str | None], list[int]]] = {}
        for slot, index in self._slots.items():
            name = getattr(slot.column, "column", None)
            shared = replace(slot, column=slot.column.model_copy(update={"column": None})) if name else slot
            names, indices = alike.setdefault(shared, ([], []))
            names.append(name)
            indices.append(index)
        return alike

    def table(self, tracks: Tracks) -> Table:
        rows = self._candidates.find(tracks)
        if len(rows) * len(self._slots) > MAX_CELLS:
            raise CuefuseError(
                f"{len(rows):,} candidates by {len(self._slots):,} columns is past the limit of {MAX_CELLS:,} values."
            )
        values = np.full((len(rows), len(self._slots)), np.nan, dtype=np.float32)
        own = {slot.candidates for slot in self._alike}
        matches = {candidates: _match(rows, candidates.find(tracks)) for candidates in own if candidates}
        for slot, (names, indices) in self._alike.items():
            found, picks, gaps = matches[slot.candidates] if slot.candidates else (rows, None, None)
            for block in blocks(len(names), round(tracks.duration)):
                measured = measure_each(slot.column, names[block], tracks, found)
                if picks is None or gaps is None:
                    values[:, indices[block]] = measured
                else:
                    near = gaps <= slot.reach
                    values[np.flatnonzero(near)[:, None], indices[block]] = measured[picks[near]]
        return Table(rows.starts, rows.ends, values, self.columns, self.modalities)

    def fit(
        self,
        tables: Sequence[Table],
        targets: Sequence[Array],
        groups: Sequence[str],
        *,
        start: State | None = None,
        only_adapt: bool = False,
    ) -> State | None:
        """The fusion's state, from each recording's table, targets and group; `start` when the rows are of one class.

        Classifiers that can be adapted go on from `start`. With `only_adapt`, the rest of it is kept as it is.
        """
        y = np.concatenate(targets)
        if len(np.unique(y[y != LEFT_OUT])) < 2:
            return start
        X = np.concatenate([table.values for table in tables])
        if start and only_adapt:
            return self.fusion.adapted(start, X, y)
        numbers = np.unique(groups, return_inverse=True)[1]
        return self.fusion.fit(X, y, np.repeat(numbers, list(map(len, targets))), start=start)


def _match(rows: Spans, own: Spans) -> tuple[Spans, Array, Floats]:
    """For each row, the nearest of a branch's own candidates and the seconds between them."""
    if not len(own):
        return own, np.zeros(len(rows), dtype=int), np.full(len(rows), np.inf)
    centres = (rows.starts + rows.ends) / 2
    picks = nearest(np.maximum.accumulate((own.starts + own.ends) / 2), centres)
    return own, picks, np.maximum(own.starts[picks] - centres, centres - own.ends[picks])


def _standard_columns(track: Gives, windows: Sequence[float], *, of_spans: bool, width: int) -> list[Measurement]:
    """What is measured of a track that is named alone. `width` is a series' number of columns."""
    here, near, far = Window(), Window(around=min(windows)), Window(around=max(windows))
    sides = [side for seconds in windows for side in (Window(before=seconds), Window(after=seconds))]
    arounds = [Window(around=seconds) for seconds in windows]
    wanted: list[tuple[Measure, Sequence[Window]]]
    if track.kind is Series and width > WIDE:
        wanted = [("mean" if of_spans else "value", [here])]
    elif track.kind is Series and of_spans:
        wanted = [("mean", [here, *arounds]), ("std", [here, near]), ("max", [here])]
    elif track.kind is Series:
        wanted = [("value", [here]), ("mean", sides), ("change", arounds)]
    else:
        at, spread = (here, [here, *arounds]) if of_spans else (near, sides)
        wanted = [("count", spread), ("distance", [far])]
        wanted += [("share", spread), ("longest", [at])] if "ends" in track.kind.row_fields else []
        wanted += [("max", [at])] if "values" in track.kind.row_fields else []
    return [Measurement(track=track.track, measure=measure, window=w) for measure, places in wanted for w in places]
