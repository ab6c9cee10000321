"""Any scikit-learn classifier, in the place of a classifier plugin."""

from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.fusion import odds
from cuefuse.plugin.tabular import Classifier


class Foreign(Classifier):
    """Its state holds the fitted estimator itself, which is why it cannot be saved."""

    takes_compact = True
    estimator: Any

    def fit(self, X: Floats, y: Array) -> State:
        from sklearn.base import clone

        return {"estimator": clone(self.estimator).fit(X, y), "classes": int(y.max()) + 1}

    def decide(self, state: State, X: Floats) -> Floats:
        fitted = state["estimator"]
        if hasattr(fitted, "decision_function") and getattr(fitted, "decision_function_shape", None) != "ovo":
            return np.asarray(fitted.decision_function(X), dtype=float)
        if hasattr(fitted, "predict_proba"):
            # Forests and neighbours say exactly 0, which is no ground for boundless confidence.
            return odds.as_decisions(np.log(fitted.predict_proba(X) + 1e-3))
        return odds.as_decisions(np.eye(state["classes"])[fitted.predict(X)])


def as_classifier(chosen: Any) -> Classifier:
    return chosen if isinstance(chosen, Classifier) else Foreign(estimator=chosen)
