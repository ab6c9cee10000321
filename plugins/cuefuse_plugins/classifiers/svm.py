"""Support vector machines."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from cuefuse import Array, Classifier, Floats, State


class Svm(Classifier):
    """A soft-margin support vector machine."""

    name = "svm"
    kernel: Literal["rbf"] = Field(default="rbf", description="The kernel.")
    C: float = Field(default=1.0, gt=0, le=1e6, description="The cost of a row inside the margin.")
    gamma: Annotated[float, Field(gt=0, le=1e6)] | Literal["scale"] = Field(default="scale", description="Width.")

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.svm import SVC

        gamma = 1 / (X.shape[1] * (float(X.var()) or 1)) if self.gamma == "scale" else self.gamma
        fitted = SVC(C=self.C, gamma=gamma).fit(X, y)
        return {"vectors": fitted.support_vectors_, "w": fitted.dual_coef_[0], "b": fitted.intercept_, "gamma": gamma}

    def decide(self, state: State, X: Floats) -> Floats:
        V = state["vectors"]
        squared = (X**2).sum(axis=1)[:, None] + (V**2).sum(axis=1) - 2 * X @ V.T
        return np.exp(-state["gamma"] * squared) @ state["w"] + state["b"]
