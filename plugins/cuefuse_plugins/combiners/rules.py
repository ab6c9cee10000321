"""Fixed rules. Each looks only at the branches that a row has."""

import numpy as np

from cuefuse import Array, Combiner, Floats, State, odds


class Mean(Combiner):
    """The mean of the branches' probabilities."""

    name = "mean"

    def combine(self, state: State, scores: Floats) -> Floats:
        return odds.log(np.nanmean(np.exp(scores), axis=1))


class Product(Combiner):
    """Multiplies the branches' evidence, as if they were independent. The prior counts once."""

    name = "product"

    def fit(self, scores: Floats, y: Array) -> State:
        return {"prior": odds.log_prior(y, scores.shape[2])}

    def unlabelled(self, scores: Floats) -> State:
        return {"prior": np.zeros(scores.shape[2])}

    def combine(self, state: State, scores: Floats) -> Floats:
        prior = np.reshape(state["prior"], scores.shape[2])
        combined: Floats = prior + np.nansum(scores - prior, axis=1)
        return combined


class Minimum(Combiner):
    """Each class gets the lowest probability that any branch gives it."""

    name = "min"

    def combine(self, state: State, scores: Floats) -> Floats:
        return _with_complement(np.nanmin(scores, axis=1))


class Maximum(Combiner):
    """Each class gets the highest probability that any branch gives it."""

    name = "max"

    def combine(self, state: State, scores: Floats) -> Floats:
        return _with_complement(np.nanmax(scores, axis=1))


class Vote(Combiner):
    """Each branch votes for its likeliest class. The mean probability breaks ties."""

    name = "vote"

    def combine(self, state: State, scores: Floats) -> Floats:
        votes = (scores == scores.max(axis=2, keepdims=True)).sum(axis=1)
        return odds.log(votes + np.nanmean(np.exp(scores), axis=1) / 2)


def _with_complement(scores: Floats) -> Floats:
    """With two classes a rule applies to class 1 alone: applied to both, min and max would decide alike."""
    if scores.shape[1] > 2:
        return scores
    return np.column_stack([odds.log(-np.expm1(scores[:, 1])), scores[:, 1]])
