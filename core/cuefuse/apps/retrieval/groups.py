"""Average linkage on sparse links: groups join only if they are linked throughout, so stories do not form chains."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

DENSITY = 0.34
"""The share of the pairs between two groups that must be linked: just too much for one link to join one to three."""


def linked_groups(
    links: Iterable[tuple[int, int, float]], times: Mapping[int, float] | None = None, *, longest: float = math.inf
) -> list[dict[int, float]]:
    """Groups of two or more, largest first. Each maps its members, best linked first, to their mean link inside it.

    Those of a group's members that have `times` lie within `longest` of one another.
    """
    scores: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for one, other, score in links:
        scores[one][other] = scores[other][one] = score
    group_of = {node: node for node in scores}
    members = {node: [node] for node in scores}
    spans = {node: [times[node]] if times and node in times else [] for node in scores}
    crossing = {node: Counter(dict.fromkeys(scores[node], 1)) for node in scores}
    for _, one, other in sorted((-score, a, b) for a in scores for b, score in scores[a].items() if a < b):
        small, large = sorted((group_of[one], group_of[other]), key=lambda group: len(members[group]))
        if small == large or crossing[small][large] < DENSITY * len(members[small]) * len(members[large]):
            continue
        if (both := spans[small] + spans[large]) and max(both) - min(both) > longest:
            continue
        spans[large] = both and [min(both), max(both)]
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
