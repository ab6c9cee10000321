"""Scores all the segments of an archive, view by view, and fuses the views."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    """Segments are numbered through the recordings, in order. `parts` has each view of each recording."""

    def __init__(self, views: Views, sizes: Sequence[int], parts: Mapping[str, Sequence[State | None]]) -> None:
        self._views, self._sizes, self.parts = views, sizes, parts
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        """For each segment, the number of its recording."""
        self.firsts = np.cumsum(sizes, dtype=np.int64) - sizes
        """For each recording, the number of its first segment."""
        self.index, self.sizes, self.ids = cache(self._index), cache(self._sizes_in), cache(self._ids)

    def spaces(self, name: str) -> list[str]:
        return sorted({part["space"] for part in self.parts[name] if part and "sizes" in part})

    def _ids(self, name: str) -> Array:
        """The ids of a view's parts in order, and below each the number of its recording."""
        return np.array(sorted((part["id"], owner) for owner, part in enumerate(self.parts[name]) if part)).T

    def _sizes_in(self, name: str) -> Array:
        """How much each segment has in a view."""
        pairs = zip(self.parts[name], self._sizes, strict=True)
        return np.concatenate([part["sizes"] if part and "sizes" in part else np.zeros(n, int) for part, n in pairs])

    def _index(self, name: str, space: str) -> TermIndex | VectorIndex | None:
        """None if no segment has anything in this view and space."""
        view = self._views.views[name]
        blank = {} if view.distance else count_terms([])
        parts = [
            part if part and "sizes" in part and part["space"] == space else blank | {"sizes": np.zeros(size, np.int64)}
            for part, size in zip(self.parts[name], self._sizes, strict=True)
        ]
        if not any(part["sizes"].any() for part in parts):
            return None
        return VectorIndex(parts, view.distance, centred=view.centred) if view.distance else TermIndex(parts)

    def resembling(self, example: Query, *, leaving_out: Array) -> Floats:
        columns = [
            (name, np.where(leaving_out, np.nan, index.resembling(described)))
            for name, described in example
            if described["sizes"].any() and (index := self.index(name, described["space"]))
        ]
        return self.scores(columns, "similar", ~leaving_out)

    def scores(self, columns: Iterable[tuple[str, Floats]], job: Literal["search", "similar"], among: Array) -> Floats:
        """Fuses views' scores: from 0 to 1, with 0.5 for an average match. Segments not `among` them get NaN."""
        weights = {name: getattr(view, job) for name, view in self._views.of(job).items()}
        standard: dict[str, Floats] = {}
        for name, column in columns:
            standard[name] = np.fmax(standard.get(name, np.nan), _standardised(column) / SOFTNESS)
        fused = np.full(len(among), np.nan)
        fused[among] = self._fused({name: column[among] for name, column in standard.items()}, weights, among.sum())
        return fused

    def _fused(self, columns: Mapping[str, Floats], weights: Mapping[str, float], rows: int) -> Floats:
        """Every view with a weight is a branch of the combiner, so that it has the same branches for every query."""
        total = sum(weights[name] for name in columns)
        if not (total and rows):
            return np.full(rows, np.nan)
        odds = [columns.get(name, np.full(rows, np.nan)) * weight / total for name, weight in weights.items()]
        return fuse_scores(np.column_stack(odds), combiner=self._views.combiner, normalisation="none")

    def links(
        self, among: Array, aired: Floats, *, longest: float, looseness: float
    ) -> Iterator[tuple[int, int, float]]:
        """Pairs of segments of different recordings that are likely one story, each with its score.

        `among` masks the segments that take part, and two that `aired` more than `longest` apart are not linked.
        Likeness is absolute here: two stories are not one because the rest of a small folder is less alike still.
        """
        views = self._views.views
        same = {name: view.same for name, view in views.items() if view.same is not None and view.similar}
        indexes = [(name, index) for name in same for space in self.spaces(name) if (index := self.index(name, space))]
        vetoes = [(view.apart, self.index(name, "")) for name, view in views.items() if view.apart is not None]
        count = len(self.owners)
        step = max(1, BLOCK_CELLS // max(count, 1))
        for first in range(0, count if indexes else 0, step):
            block = slice(first, first + step)
            eligible = (self.owners[block, None] != self.owners) & among[block, None] & among
            eligible &= ~(np.abs(aired[block, None] - aired) > longest)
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
            for apart, terms in vetoes if len(rows) else ():
                linked &= ~(terms.paired(rows + first, others) <= apart) if isinstance(terms, TermIndex) else True
            yield from zip(
                (rows[linked] + first).tolist(), others[linked].tolist(), fused[linked].tolist(), strict=True
            )


def _reach(same: float) -> float:
    """The scale of a view's likeness: how far `same` lies from no likeness or from identity, whichever is nearer."""
    return min(same, 1 - same) if same > 0 else 1 - same


def _standardised(scores: Floats) -> Floats:
    known = scores[~np.isnan(scores)]
    return np.asarray((scores - known.mean()) / (known.std() or 1)) if len(known) else scores
