"""Measures what each cue adds to a fusion's log-odds, by setting it to its usual values and scoring again."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.evaluation.explanation.wording import contrast_text, pattern_text, predicate_text
from cuefuse.features.predicates import Declared, Measurement
from cuefuse.features.table import Layout
from cuefuse.fusion.shares import spread_rows

STANDS_OUT = 1.0
"""Standard deviations from the usual. A network reads other rows too, so a smaller contrast may be no cause."""


@dataclass(frozen=True)
class CueEffect:
    """For each place in question, the log-odds that the cue adds there, and what it showed, in words."""

    track: str
    modality: str
    effects: Floats
    texts: list[str]


@dataclass(frozen=True)
class Places:
    """The places in question. Each is one row of a table or, for a stretch of time, several."""

    groups: Sequence[Array]

    @cached_property
    def rows(self) -> Array:
        return np.concatenate(self.groups)

    def means(self, values: Floats) -> Floats:
        """`values` has an entry for each of `rows`. A place with none that is known gets NaN."""
        firsts = np.cumsum([0, *map(len, self.groups)])[:-1]
        counts = np.add.reduceat(np.isfinite(values).astype(int), firsts)
        return np.where(counts, np.add.reduceat(np.nan_to_num(values), firsts) / np.maximum(counts, 1), np.nan)

    def usual(self, values: Floats) -> Floats:
        """Each column's median, or NaN where it has no value. Stretches are held against the rest of the recording."""
        is_apart = any(len(group) > 1 for group in self.groups) and len(self.rows) < len(values)
        rows = spread_rows(np.delete(values, self.rows, axis=0) if is_apart else values)
        known = ~np.isnan(rows).all(axis=0)
        return np.where(known, np.nanmedian(np.where(known, rows, 0), axis=0), np.nan)


@dataclass(frozen=True)
class Ablation:
    """One fitted fusion, which answers for one `label`, and its table for one recording."""

    layout: Layout
    state: State
    table: Floats
    places: Places
    label: str
    declared: Declared

    def cues(self, *, passing_over: Container[str] = ()) -> Iterator[CueEffect]:
        """A predicate is a cue, as is a column with a stated weight.

        The other measurements of a track, or of tracks with one noun, are one cue, since they stand in for each other.
        """
        cues: dict[str | int, list[int]] = {}
        for index, column in enumerate(self.layout.measured):
            if column.weight is not None or not isinstance(column, Measurement) or column.is_predicate:
                cues[index] = [index]
            elif column.track not in passing_over:
                cues.setdefault(self.declared.require(column.track).noun or column.track, []).append(index)
        for indices in cues.values():
            own = self.table[:, indices]
            values, usual = self.places.means(own[self.places.rows]), self.places.usual(own)
            if np.isnan(values).all():
                continue
            changed = self.table.copy()
            changed[:, indices] = np.where(np.isnan(own) | np.isnan(usual), own, usual)
            effects = self.effects(changed)
            track = self.layout.measured[indices[0]].tracks()[0]
            modality = self.declared.require(track).modality
            yield CueEffect(track, modality, effects, self._texts(indices, values, usual, effects))

    def effects(self, changed: Floats) -> Floats:
        """What each place would lose if the table were this one."""
        return self.places.means(self._whole - self._log_odds(changed))

    @cached_property
    def _whole(self) -> Floats:
        return self._log_odds(self.table)

    def _log_odds(self, table: Floats) -> Floats:
        fusion, rows = self.layout.fusion, self.places.rows
        if fusion.reads_sequences:
            return fusion.log_odds(self.state, table)[rows]
        return fusion.log_odds(self.state, table[rows])

    def _texts(self, indices: list[int], values: Floats, usual: Floats, effects: Floats) -> list[str]:
        """For each place, the column that is most unusual there."""
        first = self.layout.measured[indices[0]]
        if not isinstance(first, Measurement) or first.is_predicate:
            texts = [predicate_text(first, self.declared, holds=holds) for holds in (False, True)]
            return [texts[int(value > usual[0] or value == 1)] for value in values[:, 0]]
        spread = np.ma.masked_invalid(spread_rows(self.table[:, indices])).std(axis=0).filled(1) + 1e-6
        oddness = np.nan_to_num(np.abs(values - usual) / spread)
        enough = STANDS_OUT if self.layout.fusion.reads_sequences else 0
        texts = []
        for row, effect, oddest, odd in zip(values, effects, oddness.argmax(axis=1), oddness.max(axis=1), strict=True):
            column = self.layout.measured[indices[oddest]]
            assert isinstance(column, Measurement)
            if odd > enough and not (column.column or "").isdigit():  # a numbered column means nothing alone
                texts.append(contrast_text(column, self.declared, value=row[oddest], usual=usual[oddest]))
            else:
                texts.append(pattern_text(self.declared.require(column.track), self.label, supports=effect > 0))
        return texts
