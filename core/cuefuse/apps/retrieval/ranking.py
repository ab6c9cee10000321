"""Scores all the segments of an archive, view by view, and fuses the views."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from cuefuse.apps.retrieval.terms import TermIndex, count_terms
from cuefuse.apps.retrieval.vectors import VectorIndex
from cuefuse.apps.retrieval.views import Views
from cuefuse.base.arrays import Array, Floats, State
from cuefuse.fusion.ranking import fuse_scores

Query: TypeAlias = Sequence[tuple[str, State]]
"""Descriptions of one stretch, by the name of their view: one for each space that it was described in."""

SOFTNESS = 4.0
"""Standard deviations to one unit of log-odds. A rare word lies so far out that its probability would round to 1."""
NEIGHBOURS = 20
"""How many of a segment's nearest, in each view, may be of the same story."""
BLOCK_CELLS = 2**21


class Ranker:
    """Segments are numbered through the summaries, in order."""

    def __init__(self, views: Views, summaries: Sequence[State]) -> None:
        self._views, self._summaries = views, summaries
        self._sizes = [len(summary["segments"]) for summary in summaries]
        self.owners = np.repeat(np.arange(len(summaries)), self._sizes)
        """For each segment, the number of its recording."""
        self.index = cache(self._index)

    def _index(self, name: str, space: str) -> TermIndex | VectorIndex | None:
        """None if no segment has anything in this view and space."""
        view = self._views.views[name]
        blank = {} if view.distance else count_terms([])
        parts = [
            part if part and part["space"] == space else blank | {"sizes": np.zeros(size, np.int64)}
            for part, size in zip((summary["views"].get(name) for summary in self._summaries), self._sizes, strict=True)
        ]
        if not any(part["sizes"].any() for part in parts):
            return None
        return VectorIndex(parts, view.distance, centred=view.centred) if view.distance else TermIndex(parts)

    def scores(self, query: Query, job: Literal["search", "similar"], *, leaving_out: Array | None = None) -> Floats:
        """From 0 to 1, with 0.5 for an average match; NaN for a segment that shares no view with the query."""
        weights = {name: weight for name, view in self._views.views.items() if (weight := getattr(view, job))}
        columns: dict[str, Floats] = {}
        for name, described in query:
            if name in weights and described["sizes"].any() and (index := self.index(name, described["space"])):
                column = index.answering(described) if job == "search" else index.resembling(described)
                if leaving_out is not None:
                    column[leaving_out] = np.nan
                columns[name] = np.fmax(columns.get(name, np.nan), _standardised(column))
        return self._fused({name: column / SOFTNESS for name, column in columns.items()}, weights, len(self.owners))

    def _fused(self, columns: Mapping[str, Floats], weights: Mapping[str, float], rows: int) -> Floats:
        """Every view with a weight is a branch of the combiner, so that it has the same branches for every query."""
        total = sum(weights[name] for name in columns)
        if not total:
            return np.full(rows, np.nan)
        odds = [columns.get(name, np.full(rows, np.nan)) * weight / total for name, weight in weights.items()]
        return fuse_scores(np.column_stack(odds), combiner=self._views.combiner, normalisation="none")

    def links(self, among: Array, *, looseness: float) -> Iterator[tuple[int, int, float]]:
        """Pairs of segments of different recordings that are likely one story, each with its score.

        `among` masks the segments that take part. Likeness is absolute here: two stories are not one because the
        rest of a small folder is less alike still.
        """
        views = self._views.views
        same = {name: view.same for name, view in views.items() if view.same is not None and view.similar}
        spaces = {
            (n, part["space"]) for summary in self._summaries for n, part in summary["views"].items() if n in same
        }
        indexes = [(name, index) for name, space in sorted(spaces) if (index := self.index(name, space))]
        count = len(self.owners)
        step = max(1, BLOCK_CELLS // max(count, 1))
        for first in range(0, count if indexes else 0, step):
            block = slice(first, first + step)
            eligible = (self.owners[block, None] != self.owners) & among[block, None] & among
            margins: dict[str, Floats] = {}
            near = np.zeros_like(eligible)
            for name, index in indexes:
                margin = (index.likeness(block) - same[name]) / _reach(same[name]) + looseness / 4
                margins[name] = np.fmax(margins.get(name, np.nan), margin)
                above = np.where(eligible & (margin > 0), margin, 0)
                nearest = np.argpartition(-above, min(NEIGHBOURS, count - 1), axis=1)[:, :NEIGHBOURS]
                np.put_along_axis(near, nearest, np.take_along_axis(near | (above > 0), nearest, axis=1), axis=1)
            rows, others = np.nonzero(near)
            weights = {name: views[name].similar for name in same}
            fused = self._fused({name: margin[near] for name, margin in margins.items()}, weights, len(rows))
            linked = fused > 0.5
            yield from zip(
                (rows[linked] + first).tolist(), others[linked].tolist(), fused[linked].tolist(), strict=True
            )


def _reach(same: float) -> float:
    """The scale of a view's likeness: how far `same` lies from no likeness or from identity, whichever is nearer."""
    return min(same, 1 - same) if same > 0 else 1 - same


def _standardised(scores: Floats) -> Floats:
    known = scores[~np.isnan(scores)]
    return np.asarray((scores - known.mean()) / (known.std() or 1)) if len(known) else scores
