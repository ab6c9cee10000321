"""Scaling, principal components and whitening."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from cuefuse import Array, Floats, State, Transform, matrices


class Scale(Transform):
    """Shifts and scales each column on its own."""

    name = "scale"
    method: Literal["standard", "minmax", "robust"] = Field(
        default="standard", description="By mean and deviation, to the range 0 to 1, or by median and quartiles."
    )

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

        if self.method == "minmax":
            fitted = MinMaxScaler().fit(X)
            return {"centre": fitted.data_min_, "scale": 1 / fitted.scale_}
        if self.method == "robust":
            fitted = RobustScaler().fit(X)
            return {"centre": fitted.center_, "scale": fitted.scale_}
        fitted = StandardScaler().fit(X)
        return {"centre": fitted.mean_, "scale": fitted.scale_}

    def transform(self, state: State, X: Floats) -> Floats:
        return np.asarray((X - np.reshape(state["centre"], X.shape[1])) / np.reshape(state["scale"], X.shape[1]))

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return list(columns)


class Projection(Transform):
    """The state holds a `centre` to subtract and a `matrix` of shape (columns, new columns)."""

    def transform(self, state: State, X: Floats) -> Floats:
        matrix = np.reshape(state["matrix"], (X.shape[1], -1))
        matrices.check_size(len(X), matrix.shape[1], what="The projected table")
        return np.asarray((X - np.reshape(state["centre"], X.shape[1])) @ matrix)


class PrincipalComponents(Projection):
    """Keeps the directions in which the rows vary most."""

    name = "pca"
    components: Annotated[int, Field(ge=1, le=10_000)] | Annotated[float, Field(gt=0, lt=1)] = Field(
        default=0.95, description="How many to keep; or, under 1, the share of the variance to keep."
    )
    whiten: bool = Field(default=False, description="Give each component unit variance.")

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.decomposition import PCA

        with np.errstate(invalid="ignore", divide="ignore"):  # a constant table has no shares of variance
            fitted = PCA().fit(X)
        enough = np.searchsorted(np.cumsum(fitted.explained_variance_ratio_), self.components, side="right") + 1
        matrix = fitted.components_[: int(enough if self.components < 1 else self.components)].T
        if self.whiten:
            deviations = ((X - fitted.mean_) @ matrix).std(axis=0)
            matrix = matrix / np.maximum(deviations, 1e-5 * deviations.max() or 1.0)
        return {"centre": fitted.mean_, "matrix": np.ascontiguousarray(matrix)}

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        leading = np.abs(state["matrix"]).argmax(axis=0)
        return [f"component {number} (mostly {columns[index]})" for number, index in enumerate(leading, 1)]


class Whiten(Projection):
    """Gives the columns unit variance and no correlation, so that Euclidean distance is Mahalanobis distance."""

    name = "whiten"

    def fit(self, X: Floats, y: Array) -> State:
        return {"centre": X.mean(axis=0, dtype=float), "matrix": matrices.whitener_of(X)}

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        return [f"{column}, whitened" for column in columns]
