"""Links the segments that tell one story, and groups them by average linkage, so that stories do not form chains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from cuefuse.apps.retrieval.ranking import Ranker
from cuefuse.apps.retrieval.terms import TermIndex
from cuefuse.base.arrays import Array, Floats

NEIGHBOURS = 20
"""How many of a segment's nearest, in each view, may be of the same story."""
BLOCK_CELLS = 2**21
DENSITY = 0.5
"""The share of the pairs between two groups that must be linked. One link never joins two groups of several."""


def links(
    ranker: Ranker, among: Array, aired: Floats, *, longest: float, looseness: float
) -> Iterator[tuple[int, int, float]]:
    """Pairs of segments of different recordings that are likely one story, each with its score.

    `among` masks the segments that take part, and two that `aired` more than `longest` apart are not linked.
    Likeness is absolute here: two stories are not one because the rest of a small folder is less alike still.
    """
    views, count = ranker.views.of("cluster"), len(ranker.owners)
    same = {name: view.same for name, view in views.items() if view.same is not None}
    indexes = [(name, index) for name in same for index in ranker.indexes(name).values()]
    for said in (ranker.sizes(name) for name in same if not (views[name].distance or views[name].optional)):
        # Music amid talk has a vector too, which is like that of any other music.
        among = among & ((said > 0) | (np.bincount(ranker.owners, said) == 0)[ranker.owners])
    step = max(1, BLOCK_CELLS // count)
    for first in range(0, count, step):
        block = slice(first, first + step)
        eligible = (ranker.owners[block, None] != ranker.owners) & among[block, None] & among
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
        weights = {name: views[name].similar or 1 for name in same}
        fused = ranker.fused({name: margin[near] for name, margin in margins.items()}, weights, len(rows))
        linked = fused > 0.5
        for name, view in views.items() if len(rows) else ():
            if view.apart is not None and isinstance(terms := ranker.indexes(name).get(""), TermIndex):
                linked &= ~(terms.paired(rows + first, others) <= view.apart)
        yield from zip((rows[linked] + first).tolist(), others[linked].tolist(), fused[linked].tolist(), strict=True)


def _reach(same: float) -> float:
    """The scale of a view's likeness: how far `same` lies from no likeness or from identity, whichever is nearer."""
    return min(same, 1 - same) if same > 0 else 1 - same


def linked_groups(
    links: Iterable[tuple[int, int, float]], owners: Array, aired: Floats, *, longest: float
) -> list[dict[int, float]]:
    """Groups of two or more, largest first. Each maps its members, best linked first, to their mean link inside it.

    `owners` gives each segment's recording. The members with an air time lie within `longest` of one another.
    """
    scores: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for one, other, score in links:
        scores[one][other] = scores[other][one] = score
    group_of = {node: node for node in scores}
    members = {node: [node] for node in scores}
    crossing = {node: Counter(dict.fromkeys(scores[node], 1)) for node in scores}
    for _, one, other in sorted((-score, a, b) for a in scores for b, score in scores[a].items() if a < b):
        small, large = sorted((group_of[one], group_of[other]), key=lambda group: len(members[group]))
        if small == large:
            continue
        # Two segments of one recording are never linked, and that must not keep a story's repeats apart.
        linkable = np.count_nonzero(owners[members[small], None] != owners[members[large]])
        times = aired[members[small] + members[large]]
        needed = max(DENSITY * linkable, min(len(members[small]), 2))
        if crossing[small][large] < needed or np.fmax.reduce(times) - np.fmin.reduce(times) > longest:
            continue
        for neighbour, count in crossing.pop(small).items():
            del crossing[neighbour][small]
            if neighbour != large:
                crossing[neighbour][large] += count
                crossing[large][neighbour] += count
        group_of |= dict.fromkeys(members[small], large)
        members[large] += members.pop(small)

    def ranked(group: int) -> dict[int, float]:
        inside = {node: [s for other, s in scores[node].items() if group_of[other] == group] for node in members[group]}
        order = sorted(inside, key=lambda node: (-sum(inside[node]), node))
        return {node: sum(inside[node]) / len(inside[node]) for node in order}

    return sorted((ranked(group) for group in members if len(members[group]) > 1), key=len, reverse=True)
