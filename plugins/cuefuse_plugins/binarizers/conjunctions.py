"""Predicates that join others with "and".

A literal is a predicate's position p, or p + predicates for its negation. A conjunction is false if any of its
literals is, and otherwise unknown if any of them is.
"""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Binarizer, Floats, State, Use, matrices

_POOL = 200
"""How many of the most telling predicates are tried together."""


class Conjunctions(Binarizer):
    """Adds the conjunctions of predicates, or of their negations, that tell more about the class than their parts."""

    name = "conjunctions"
    needs_labels = True
    of: Use[Binarizer] = Field(
        default="quantiles", validate_default=True, description="Makes the predicates, which are kept too."
    )
    count: int = Field(default=50, ge=1, le=5000, description="The most conjunctions of each size.")
    size: int = Field(default=2, ge=2, le=4, description="The most predicates in a conjunction.")

    def fit(self, X: Floats, y: Array) -> State:
        inner = self.of.fit(X, y)
        sample = slice(None, None, len(y) // 100_000 + 1)
        bits, y = self.of.transform(inner, X[sample]), y[sample]
        counts = np.array([(bits[y == label] == 1).sum(axis=0) for label in np.unique(y)])
        pool = np.sort(np.argsort(-_information(counts, y), kind="stable")[:_POOL])
        literals = np.hstack([bits[:, pool] == 1, bits[:, pool] == 0])
        numbers = np.concatenate([pool, pool + bits.shape[1]])
        terms, found = np.arange(len(numbers))[:, None], []
        for _ in range(self.size - 1):
            terms = _best_extensions(terms, literals, y, self.count)
            # Repeating a literal changes nothing, and gives every term the same length.
            found.append(np.pad(numbers[terms], ((0, 0), (0, self.size - terms.shape[1])), mode="edge"))
        return {"of": inner, "terms": np.vstack(found)}

    def transform(self, state: State, X: Floats) -> Floats:
        bits = self.of.transform(state["of"], X)
        terms = np.reshape(state["terms"], (-1, self.size))
        matrices.check_size(len(X), bits.shape[1] + len(terms), what="The table of predicates")
        joined = np.empty((len(X), len(terms)), dtype=np.float32)
        for block in matrices.blocks(len(X), terms.size + 2 * bits.shape[1]):
            parts = np.hstack([bits[block], 1 - bits[block]])[:, terms.T]
            joined[block] = np.where((parts == 0).any(axis=1), 0, parts.min(axis=1))
        return np.hstack([bits, joined])

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        plain = self.of.describe(state["of"], columns)
        literals = [*plain, *(f"it is not so that {sentence}" for sentence in plain)]
        return [*plain, *(", and ".join(literals[part] for part in dict.fromkeys(term)) for term in state["terms"])]


def _information(counts: Array, y: Array) -> Floats:
    """Nats that bits tell about `y`, in all, from how often each is true in each class (the first axis)."""
    totals = np.unique(y, return_counts=True)[1].reshape(-1, *[1] * (counts.ndim - 1))

    def entropy(sizes: Array) -> Floats:
        sizes = sizes.astype(float)
        nats: Floats = -(sizes * np.log(np.maximum(sizes, 1) / np.maximum(sizes.sum(axis=0), 1))).sum(axis=0)
        return nats

    return entropy(totals) - entropy(counts) - entropy(totals - counts)


def _best_extensions(terms: Array, literals: Array, y: Array, count: int) -> Array:
    """The terms, each with one more literal, that gain most over both the term and the literal."""
    holds = np.asarray(literals[:, terms].all(axis=2))
    classes = [y == label for label in np.unique(y)]
    together = np.array([holds[rows].T.astype(np.float32) @ literals[rows].astype(np.float32) for rows in classes])
    of_terms, of_literals = (
        _information(np.array([bits[rows].sum(axis=0) for rows in classes]), y) for bits in (holds, literals)
    )
    gains = _information(together, y) - np.maximum(of_terms[:, None], of_literals)
    best: dict[tuple[int, ...], None] = {}
    for term, literal in zip(*np.unravel_index(np.argsort(-gains, axis=None, kind="stable"), gains.shape), strict=True):
        if len(best) == count or gains[term, literal] < 1e-6:
            break
        best[tuple(sorted([*terms[term], literal]))] = None
    return np.array(list(best), dtype=int).reshape(-1, terms.shape[1] + 1)
