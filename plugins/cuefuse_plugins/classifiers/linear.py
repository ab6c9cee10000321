"""Classifiers whose decision is a weighted sum of the columns."""

import warnings
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State, matrices


def weight_lines(weights: Floats, columns: Sequence[str]) -> list[str]:
    """A line for each column that counts, the strongest first, from weights of shape (scores, columns)."""
    strongest = np.abs(weights).max(axis=0)
    order = [index for index in np.argsort(-strongest, kind="stable") if strongest[index]]
    return [f"weight {' '.join(f'{weight:+.4f}' for weight in weights[:, i])}  {columns[i]}" for i in order]


class Linear(Classifier):
    """The state holds `weights` of shape (scores, columns) and `bias`; two classes need one score."""

    gives_log_odds = True

    def decide(self, state: State, X: Floats) -> Floats:
        matrices.check_size(X.shape[0], len(state["weights"]), what="The table of scores")
        scores: Floats = X @ np.reshape(state["weights"], (len(state["weights"]), X.shape[1])).T
        scores += np.ravel(state["bias"])
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return weight_lines(state["weights"], columns)


class Logistic(Linear):
    """Logistic regression with an L2 penalty."""

    name = "logistic"
    takes_compact = True
    C: float = Field(default=1.0, gt=0, le=1e9, description="The inverse of the penalty: smaller is smoother.")
    iterations: int = Field(default=300, ge=1, le=100_000, description="The most steps that the solver takes.")

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), matrices.solver_threads(X):
            # scikit-learn 1.10 replaced C with its inverse.
            strength = {"alpha": 1 / self.C} if hasattr(LogisticRegression(), "alpha") else {"C": self.C}
            fitted = LogisticRegression(**strength, max_iter=self.iterations).fit(X, y)
        return {"weights": fitted.coef_.astype(float), "bias": fitted.intercept_.astype(float)}

    def is_calibrated(self) -> bool:
        return True


class LinearDiscriminant(Linear):
    """Linear discriminant: Gaussian classes that share one covariance."""

    name = "lda"
    shrinkage: float = Field(default=0.01, ge=0, le=1, description="How far the covariance is drawn toward a sphere.")

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

        # A class with one row adds nothing to the covariance, which is right and needs no warning.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            fitted = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=self.shrinkage).fit(X, y)
        return {"weights": fitted.coef_.astype(float), "bias": fitted.intercept_.astype(float)}
