"""A scikit-learn estimator whose parameters are the fields of a settings class, so that they are written once."""

import inspect
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from pydantic import ValidationError
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from cuefuse.base.arrays import Array
from cuefuse.base.errors import CuefuseError
from cuefuse.plugin.base import Settings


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
        try:
            return self._schema(**{name: _plain(getattr(self, name)) for name in self._schema.model_fields})
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']} (got {e['input']!r})" for e in error.errors())
            raise CuefuseError(f"{type(self).__name__}: {'; '.join(problems)}") from None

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
