"""Any plugin as a scikit-learn estimator, whose parameters are the fields of its settings."""

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.fusion import odds
from cuefuse.fusion.matrices import dense
from cuefuse.plugin.base import Plugin, Settings
from cuefuse.plugin.problems import validated
from cuefuse.plugin.tabular import Binarizer, Classifier, Reshaper


class SettingsEstimator(BaseEstimator):
    """As scikit-learn asks, parameters are stored as they come, and checked when they are used."""

    _schema: ClassVar[type[Settings]]
    _leading: ClassVar[Mapping[str, Any]] = {}
    """Parameters that are not settings, with their defaults. Only these may be given by position."""

    def __init__(self, *leading: Any, **settings: Any) -> None:
        arguments = inspect.signature(self.__init__).bind(*leading, **settings)  # type: ignore[misc]
        arguments.apply_defaults()
        for name, value in arguments.arguments.items():
            setattr(self, name, value)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_schema" not in vars(cls):
            return
        Parameter = inspect.Parameter
        parameters = [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
        parameters += [Parameter(n, Parameter.POSITIONAL_OR_KEYWORD, default=d) for n, d in cls._leading.items()]
        for name, field in cls._schema.model_fields.items():
            default = Parameter.empty if field.is_required() else field.get_default(call_default_factory=True)
            parameters.append(Parameter(name, Parameter.KEYWORD_ONLY, default=default))

        def initialise(self: SettingsEstimator, *leading: Any, **settings: Any) -> None:
            SettingsEstimator.__init__(self, *leading, **settings)

        # scikit-learn reads an estimator's parameters from this signature.
        initialise.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        cls.__init__ = initialise  # type: ignore[method-assign]

    def _settings(self) -> Any:
        given = {name: _plain(getattr(self, name)) for name in self._schema.model_fields}
        return validated(self._schema, given, prefix=f"{type(self).__name__}: ")

    def _checked(self, X: Any, y: Any = "no_validation", *, reset: bool, allow_nan: bool) -> Any:
        finite = "allow-nan" if allow_nan else True
        return validate_data(self, X, y, reset=reset, accept_sparse=("csr", "csc"), ensure_all_finite=finite)

    def _class_numbers(self, y: Array) -> Array:
        """Sets `classes_`."""
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise CuefuseError("Training needs two classes or more, but the labels hold only one class.")
        return numbers

    def _column_names(self, names: Any = None) -> list[str]:
        if names is None:
            names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(self.n_features_in_)])
        return [str(name) for name in names]


def _plain(value: Any) -> Any:
    """Searches draw their values from numpy."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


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
        return np.asarray(getattr(self, "classes_", np.arange(2))[best])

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
