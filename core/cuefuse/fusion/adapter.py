"""Any classifier, binarizer or transform plugin as a scikit-learn estimator."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, TransformerMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.fusion import odds
from cuefuse.fusion.matrices import dense
from cuefuse.fusion.parameters import SettingsEstimator
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.tabular import Binarizer, Classifier, Reshaper


class PluginEstimator(SettingsEstimator):
    """Its parameters are the plugin's settings. Once fitted, `state_` holds what the plugin learned."""

    _schema: ClassVar[Any]

    @property
    def plugin(self) -> Any:
        return self._settings()

    def __reduce__(self) -> tuple[Any, ...]:
        # The class is made at run time, so it has no name to be pickled by.
        return _blank_estimator, (self._schema,), vars(self)


class ClassifierEstimator(ClassifierMixin, PluginEstimator):
    """With published weights it predicts before any fit, for the classes 0 and 1."""

    def fit(self, X: Any, y: Any) -> Self:
        plugin = self.plugin
        X, y = self._checked(X, y, reset=True, allow_nan=plugin.takes_missing)
        self.state_: State = plugin.fit(X if plugin.takes_compact else dense(X), self._class_numbers(y))
        return self

    def decision_function(self, X: Any) -> Floats:
        plugin = self.plugin
        state = self._state(X)
        X = self._checked(X, reset=False, allow_nan=plugin.takes_missing)
        return np.asarray(plugin.decide(state, X if plugin.takes_compact else dense(X)), dtype=float)

    def predict(self, X: Any) -> Array:
        best = odds.per_class(self.decision_function(X)).argmax(axis=1)
        labels: Array = getattr(self, "classes_", np.arange(2))[best]
        return labels

    @available_if(lambda self: self._schema.gives_log_odds)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return np.exp(odds.normalised(odds.per_class(self.decision_function(X))))

    def describe(self, columns: Sequence[str] | None = None) -> list[str]:
        """What was learned, as lines of text. `columns` says what each column measures."""
        check_is_fitted(self)
        return list(self.plugin.describe(self.state_, self._column_names(columns)))

    def _state(self, X: Any) -> State:
        if not hasattr(self, "state_") and (given := self.plugin.given(np.shape(X)[-1])) is not None:
            return dict(given)
        check_is_fitted(self)
        return self.state_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = self._schema.takes_missing
        return tags


class ReshaperEstimator(TransformerMixin, PluginEstimator):
    """The names of its output columns are the plugin's sentences."""

    def fit(self, X: Any, y: Any = None) -> Self:
        allow_nan = issubclass(self._schema, Binarizer)
        if self._schema.needs_labels:
            X, y = self._checked(X, y, reset=True, allow_nan=allow_nan)
            numbers = np.unique(y, return_inverse=True)[1]
        else:
            X = self._checked(X, reset=True, allow_nan=allow_nan)
            numbers = np.zeros(X.shape[0], dtype=int) if y is None else np.unique(np.asarray(y), return_inverse=True)[1]
        self.state_: State = self.plugin.fit(dense(X), numbers)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = self._checked(X, reset=False, allow_nan=issubclass(self._schema, Binarizer))
        return np.asarray(self.plugin.transform(self.state_, dense(X)))

    def get_feature_names_out(self, input_features: Sequence[str] | None = None) -> Array:
        check_is_fitted(self)
        return np.array(self.plugin.describe(self.state_, self._column_names(input_features)), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = issubclass(self._schema, Binarizer)
        tags.target_tags.required = self._schema.needs_labels
        tags.transformer_tags.preserves_dtype = []
        return tags


@cache
def _estimator_class(plugin: type[Plugin]) -> Any:
    kinds = ((Classifier, ClassifierEstimator), (Reshaper, ReshaperEstimator), (Plugin, PluginEstimator))
    base = next(estimator for kind, estimator in kinds if issubclass(plugin, kind))
    return type(plugin.__name__, (base,), {"_schema": plugin, "__doc__": plugin.__doc__, "__module__": __name__})


def _blank_estimator(plugin: type[Plugin]) -> Any:
    return object.__new__(_estimator_class(plugin))


def as_estimator(plugin: Plugin) -> Any:
    """A scikit-learn estimator whose parameters are the plugin's settings, and whose `plugin` gives it back."""
    settings = {name: as_estimator(value) if isinstance(value, Plugin) else value for name, value in plugin}
    return _estimator_class(type(plugin))(**settings)
