"""Where runs of a repeated word start and end. Many start where a topic does, and many end just before."""

import numpy as np

from cuefuse import Array, Floats

ECHO, LINK, LAPSE = 60, 300, 600
"""Words between two uses of a word: so few that it is an echo, few enough to link them, and enough to part them."""
OPENING_SECONDS = 180
"""A recording often names its topics in advance."""


def lexical_chains(terms: Array, rows: Array, weights: Floats, starts: Floats) -> dict[str, Floats]:
    """For each sentence, the weight of its recurring words of each kind.

    `terms` numbers each word that is said, `rows` gives its sentence, and `weights` is by term.
    """
    count = len(starts)
    term, row = np.divmod(np.unique(terms * count + rows), count)
    is_first = np.diff(term, prepend=-1) > 0
    since = np.where(is_first, np.inf, np.diff(np.searchsorted(rows, row), prepend=0))
    until = np.append(since[1:], np.inf)
    weight = weights[term] * np.isfinite(np.minimum(since, until))
    in_opening = starts[row[is_first]][term] < OPENING_SECONDS
    kinds = {
        "words that start a chain": (since > LAPSE) & (until < LINK),
        "words that end a chain": (until > LAPSE) & (since < LINK),
        "words just said": since < ECHO,
        "new words": is_first,
        "words from the opening": in_opening & (since > LAPSE),
        "stray words": (since > LAPSE) & (until > LAPSE),
        "recurring words": True,
    }
    return {name: np.sqrt(np.bincount(row, weight * chosen, count)) for name, chosen in kinds.items()}
