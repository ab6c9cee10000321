"""Maximum entropy over predicates."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, CuefuseError, Floats, State, matrices
from cuefuse_plugins.classifiers.agreement import Prior, log_loss, signs, solve_by_scaling, solve_fast
from cuefuse_plugins.classifiers.selection import PredicateSearch

ALWAYS = -1
"""Stands for the bias among the chosen columns: the predicate that is always true."""


class MaximumEntropy(Classifier):
    """Maximum entropy over predicates, with greedy selection.

    The log-odds are the sum of w(2g - 1) over the predicates g; an unknown one adds nothing. The state lists `models`:
    one for two classes, else one for each class against the rest. Each is a table of the `chosen` columns, their
    `weights`, and after selection their `gains` in nats a row.
    """

    name = "maxent"
    takes_missing = True
    takes_compact = True
    gives_log_odds = True
    select: int | None = Field(default=None, ge=1, le=1000, description="How many predicates to pick; by default all.")
    bias: bool = Field(default=False, description="Add a predicate that is always true.")
    solver: Literal["fast", "scaling"] = Field(
        default="fast", description="Newton's method, or iterative scaling, which reaches the same optimum slowly."
    )
    iterations: int = Field(default=10_000, ge=1, le=1_000_000, description="The most steps that the solver takes.")
    penalty: Annotated[float, Field(ge=0, le=1e6)] | Literal["auto"] = Field(
        default="auto",
        description="The L2 penalty. With auto it is 0 where the rows settle a weight (ten of each class for each "
        "predicate, and both classes seen with it true and false), and otherwise 2.",
    )
    weights: tuple[Annotated[float, Field(ge=-100, le=100)], ...] | None = Field(
        default=None,
        max_length=100_000,
        description="Published weights, one a predicate, to use with no training. Training starts from them.",
    )

    def with_stated(self, weights: Sequence[float], resting: Sequence[float]) -> Self:
        return self.model_copy(update={"weights": self.weights or tuple(weights)})

    def given(self, width: int) -> State | None:
        if self.weights is None:
            return None
        return {"models": [{"chosen": np.arange(width), "weights": self._published(width)}]}

    def fit(self, X: Floats, y: Array) -> State:
        labels = range(y.max() + 1) if y.max() > 1 else [1]
        published = self._published(X.shape[1]) if self.weights and y.max() == 1 else np.zeros(X.shape[1])
        fit_one = self._fit_all if self.select is None else self._fit_greedily
        return {"models": [fit_one(X, (y == label).astype(float), np.append(published, 0)) for label in labels]}

    def decide(self, state: State, X: Floats) -> Floats:
        matrices.check_size(X.shape[0], len(state["models"]), what="The table of scores")
        scores = np.column_stack([_log_odds(model, X) for model in state["models"]])
        return scores[:, 0] if scores.shape[1] == 1 else -np.logaddexp(0, -scores)

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        lines = []
        for label, model in enumerate(state["models"]):
            heading = f"class {label}: " if len(state["models"]) > 1 else ""
            selected = "gains" in model
            for place in range(len(model["chosen"])) if selected else np.argsort(-np.abs(model["weights"])):
                gain = f"gain {model['gains'][place]:.4f}  " if selected else ""
                sentence = "always" if model["chosen"][place] == ALWAYS else columns[model["chosen"][place]]
                lines.append(f"{heading}{gain}weight {model['weights'][place]:+.4f}  {sentence}")
        return lines

    def _published(self, width: int) -> Floats:
        if len(self.weights or ()) != width:
            raise CuefuseError(f"maxent has {len(self.weights or ())} weights for {width} predicates.")
        return np.array(self.weights)

    def _fit_all(self, X: Floats, y: Floats, centres: Floats) -> State:
        chosen = np.arange(ALWAYS if self.bias else 0, X.shape[1])
        S = _signs_of(X, chosen)
        prior = Prior(centres[chosen], self._strengths(S, y, X.shape[1]))
        return {"chosen": chosen, "weights": self._solve(S, y, prior, prior.centre)}

    def _fit_greedily(self, X: Floats, y: Floats, centres: Floats) -> State:
        wanted = min(self.select or 0, X.shape[1])
        candidates = PredicateSearch(X, y, centred=self.bias)
        S = np.ones((wanted + self.bias, len(y)), dtype=np.float32)
        chosen, gains, strengths = [], [], []
        weights: Floats = np.empty(0)
        for count in range(len(S)):
            if self.bias and count == 0:
                column, gain = ALWAYS, len(y) * np.log(2) - float(log_loss(np.log(y.sum() / (1 - y).sum()), y))
            else:
                column, S[count], gain = candidates.take_best(weights.astype(np.float32) @ S[:count])
            chosen.append(column)
            gains.append(gain / len(y))
            strengths.append(self._strengths(S[count : count + 1], y, wanted)[0])
            prior = Prior(centres[chosen], np.array(strengths))
            weights = solve_fast(S[: count + 1], y, prior, np.append(weights, 0), iterations=50, within=len(y) * 1e-6)
        start = weights if self.solver == "fast" else prior.centre
        weights = self._solve(S, y, prior, start)
        return {"chosen": np.array(chosen), "weights": weights, "gains": np.array(gains)}

    def _solve(self, S: Floats, y: Floats, prior: Prior, start: Floats) -> Floats:
        solve = solve_fast if self.solver == "fast" else solve_by_scaling
        if S.size < 10_000_000:  # a small table can afford the last digits
            S = S.astype(float, copy=False)
        return solve(S, y, prior, start, iterations=self.iterations)

    def _strengths(self, S: Floats, y: Floats, predicates: int) -> Floats:
        if self.penalty != "auto":
            return np.full(len(S), self.penalty)
        ample = min(y.sum(), len(y) - y.sum()) >= 10 * predicates
        yes = y == 1
        settled = [ample and all(part.min() < 0 < part.max() for part in (row[yes], row[~yes])) for row in S]
        return np.where(settled, 0.0, 2.0)


def _signs_of(X: Floats, chosen: Array) -> Floats:
    S = signs(X[:, chosen])
    S[chosen == ALWAYS] = 1
    return S


def _log_odds(model: State, X: Floats) -> Floats:
    chosen, weights = np.ravel(model["chosen"]), np.ravel(model["weights"])
    return np.concatenate([weights @ _signs_of(X[block], chosen) for block in matrices.blocks(X.shape[0], len(chosen))])
