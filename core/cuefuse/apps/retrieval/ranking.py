"""Scores all the segments of an archive, view by view, and fuses the views."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from operator import or_
from typing import Literal

import numpy as np

from cuefuse.apps.retrieval.terms import TermIndex
from cuefuse.apps.retrieval.vectors import VectorIndex
from cuefuse.apps.retrieval.views import Views
from cuefuse.base.arrays import Array, Floats, State
from cuefuse.fusion.ranking import fuse_scores

SOFTNESS = 4.0
"""Standard deviations to one unit of log-odds. A rare word lies so far out that its probability would round to 1."""


class Ranker:
    """Segments are numbered through the recordings, in order. `parts` has each view of each recording."""

    def __init__(self, views: Views, sizes: Sequence[int], parts: Mapping[str, Sequence[State]]) -> None:
        self.views = views
        blanks = [{"id": 0, "space": "", "sizes": np.zeros(size, np.int64)} for size in sizes]
        self.parts = {name: list(map(or_, blanks, each)) for name, each in parts.items()}
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        """For each segment, the number of its recording."""
        self.firsts = np.cumsum(sizes, dtype=np.int64) - sizes
        """For each recording, the number of its first segment."""
        self._joined: dict[int, State] = {}
        self.indexes, self.sizes, self.ids = cache(self._indexes), cache(self._sizes), cache(self._ids)

    def _ids(self, name: str) -> Array:
        """The ids of a view's parts in order, and below each the number of its recording."""
        return np.array(sorted((part["id"], owner) for owner, part in enumerate(self.parts[name]))).T

    def _sizes(self, name: str) -> Array:
        """How much each segment has in a view."""
        return np.concatenate([part["sizes"] for part in self.parts[name]])

    def _indexes(self, name: str) -> dict[str, TermIndex | VectorIndex]:
        """One for each space in which some segment has this view."""
        view, sizes, parts = self.views.views[name], self.sizes(name), self.parts[name]
        found: dict[str, TermIndex | VectorIndex] = {}
        for space in sorted({parts[owner]["space"] for owner in np.unique(self.owners[sizes > 0])}):
            own = [part for part in parts if part["space"] == space and part["sizes"].any()]
            if (first := own[0]["id"]) not in self._joined:  # views that keep the same in the index share it here too
                keys = [key for key, value in own[0].items() if isinstance(value, np.ndarray)]
                self._joined[first] = {key: np.concatenate([part[key] for part in own]) for key in keys}
            is_own = np.array([part["space"] == space for part in parts])
            joined = self._joined[first] | {"sizes": sizes * is_own[self.owners]}
            found[space] = VectorIndex(joined, view) if view.distance else TermIndex(joined)
        return found

    def scores(self, columns: Iterable[tuple[str, Floats]], job: Literal["search", "similar"], among: Array) -> Floats:
        """Fuses views' scores: from 0 to 1, with 0.5 for an average match. Segments not `among` them get NaN."""
        weights = {name: getattr(view, job) for name, view in self.views.of(job).items()}
        standard: dict[str, Floats] = {}
        for name, column in columns:
            standard[name] = np.fmax(standard.get(name, np.nan), _standardised(column) / SOFTNESS)
        fused = np.full(len(among), np.nan)
        fused[among] = self.fused({name: column[among] for name, column in standard.items()}, weights, among.sum())
        return fused

    def fused(self, columns: Mapping[str, Floats], weights: Mapping[str, float], rows: int) -> Floats:
        """Every view with a weight is a branch of the combiner, so that it has the same branches for every query."""
        total = sum(weights[name] for name in columns)
        if not (total and rows):
            return np.full(rows, np.nan)
        odds = [columns.get(name, np.full(rows, np.nan)) * weight / total for name, weight in weights.items()]
        return fuse_scores(np.column_stack(odds), combiner=self.views.combiner, normalisation="none")


def _standardised(scores: Floats) -> Floats:
    known = scores[~np.isnan(scores)]
    return np.asarray((scores - known.mean()) / (known.std() or 1)) if len(known) else scores
