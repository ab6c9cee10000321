"""Generative classifiers, in which each class is a Gaussian or a mixture of them."""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State, matrices, odds


class Component(NamedTuple):
    share: float
    mean: Floats
    covariance: Floats


class Generative(Classifier):
    """Bayes' rule over Gaussian components. The state holds each one's class, weight, mean and whitener."""

    gives_log_odds = True

    @abstractmethod
    def components(self, rows: Floats, everything: Floats) -> list[Component]:
        """The density of one class, from its rows."""

    def fit(self, X: Floats, y: Array) -> State:
        X, scale = X.astype(float), matrices.spread(X)
        found = [(label, part) for label in range(y.max() + 1) for part in self.components(X[y == label], X)]
        return {
            "classes": np.array([label for label, _ in found]),
            "weights": np.array([part.share * np.mean(y == label) for label, part in found]),
            "means": np.array([part.mean for _, part in found]),
            "whiteners": np.array([matrices.whitener(part.covariance, scale, floor=1e-6) for _, part in found]),
        }

    def decide(self, state: State, X: Floats) -> Floats:
        labels, classes = np.unique(np.ravel(state["classes"]), return_inverse=True)
        matrices.check_size(len(X), len(classes), what="The table of scores")
        scores = np.full((len(X), len(labels)), -np.inf)
        means = np.reshape(state["means"], (len(classes), X.shape[1]))
        whiteners = np.reshape(state["whiteners"], (len(classes), X.shape[1], X.shape[1]))
        for label, weight, mean, matrix in zip(classes, np.ravel(state["weights"]), means, whiteners, strict=True):
            density = np.log(weight) + np.linalg.slogdet(matrix)[1] - np.square((X - mean) @ matrix).sum(axis=1) / 2
            scores[:, label] = np.logaddexp(scores[:, label], density)
        return odds.as_decisions(scores)

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return [
            f"class {label}: a Gaussian with {weight:.1%} of the rows "
            f"and an entropy of {matrices.entropy(matrix):.4f} bits"
            for label, weight, matrix in zip(state["classes"], state["weights"], state["whiteners"], strict=True)
        ]


class Gaussian(Generative):
    """One Gaussian for each class, by maximum likelihood or maximum a posteriori."""

    name = "gaussian"
    estimate: Literal["ml", "map"] = Field(default="ml", description="Maximum likelihood, or maximum a posteriori.")
    covariance: Literal["full", "diagonal"] = Field(default="full", description="Diagonal is naive Bayes.")
    prior_rows: float = Field(
        default=5.0,
        gt=0,
        le=1e9,
        description="For map: how many rows the prior is worth. It has the mean and variances of all the rows.",
    )

    def components(self, rows: Floats, everything: Floats) -> list[Component]:
        mean, matrix = rows.mean(axis=0), matrices.covariance(rows)
        if self.estimate == "map":  # the mode under a normal-inverse-Wishart prior
            pull = self.prior_rows / (self.prior_rows + len(rows))
            offset = everything.mean(axis=0) - mean
            mean = mean + pull * offset
            matrix = (1 - pull) * (matrix + pull * np.outer(offset, offset)) + pull * np.diag(everything.var(axis=0))
        return [Component(1.0, mean, matrix if self.covariance == "full" else np.diag(matrix.diagonal()))]


class QuadraticDiscriminant(Generative):
    """Quadratic discriminant: each class has its own covariance, drawn toward the columns' overall variances."""

    name = "qda"
    shrinkage: float = Field(default=0.05, ge=0, le=1, description="How far each covariance is drawn.")

    def components(self, rows: Floats, everything: Floats) -> list[Component]:
        matrix = (1 - self.shrinkage) * matrices.covariance(rows) + self.shrinkage * np.diag(everything.var(axis=0))
        return [Component(1.0, rows.mean(axis=0), matrix)]


class GaussianMixture(Generative):
    """A mixture of Gaussians for each class, by expectation-maximisation."""

    name = "gmm"
    gaussians: int = Field(default=4, ge=1, le=256, description="For each class; fewer if it has under ten rows each.")
    covariance: Literal["full", "diagonal"] = Field(default="diagonal", description="The shape of each Gaussian.")
    smoothing: float = Field(
        default=0.01, ge=1e-9, le=10, description="The share of a column's variance added to each Gaussian's."
    )
    seed: int = Field(default=0, ge=0, lt=2**32, description="Picks the starting points.")

    def components(self, rows: Floats, everything: Floats) -> list[Component]:
        from sklearn import mixture
        from sklearn.exceptions import ConvergenceWarning

        scale, full = matrices.spread(everything), self.covariance == "full"
        model = mixture.GaussianMixture(
            max(1, min(self.gaussians, len(rows) // 10)),
            covariance_type="full" if full else "diag",
            reg_covar=self.smoothing,
            random_state=self.seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(np.repeat(rows / scale, 2 if len(rows) == 1 else 1, axis=0))  # it refuses a lone row
        return [
            Component(share, mean * scale, (matrix if full else np.diag(matrix)) * np.outer(scale, scale))
            for share, mean, matrix in zip(model.weights_, model.means_, model.covariances_, strict=True)
        ]
