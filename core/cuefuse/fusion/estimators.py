"""Early and late fusion as scikit-learn classifiers, on arrays, sparse matrices and data frames."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, clone
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from cuefuse.base.arrays import Array, Floats
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.fusion import odds
from cuefuse.fusion.adapter import SettingsEstimator, as_estimator
from cuefuse.fusion.base import Fusion
from cuefuse.fusion.early import Early
from cuefuse.fusion.late import Late
from cuefuse.fusion.settings import EarlySettings, LateSettings
from cuefuse.plugin.choice import DEFAULT


class FusionEstimator(ClassifierMixin, SettingsEstimator):
    """NaN is a missing value. A row with no value at all gets the classes' frequencies."""

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Inner folds keep each of `groups` on one side."""
        check_consistent_length(y, groups)
        X, y = self._checked(X, y, reset=True, allow_nan=True)
        numbers = self._class_numbers(y)
        self.fusion_ = self._fusion(np.arange(X.shape[1]), self._column_names())
        self.state_ = self.fusion_.fit(X, numbers, groups)
        return self

    def predict_log_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        logs = self.fusion_.log_probabilities(self.state_, self._checked(X, reset=False, allow_nan=True))
        return np.where(np.isnan(logs), self.state_["prior"], logs)

    def predict_proba(self, X: Any) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def decision_function(self, X: Any) -> Floats:
        """Calibrated log-odds."""
        return odds.log_odds(self.predict_log_proba(X))

    def predict(self, X: Any) -> Array:
        best = self.predict_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def describe(self, columns: Sequence[str] | None = None) -> list[str]:
        """What was learned, as lines of text. `columns` says what each column measures."""
        check_is_fitted(self)
        return self.fusion_.describe(self.state_, self._column_names(columns))

    def shares(self, X: Any) -> dict[str, Floats]:
        """How far each modality or branch moves each row's log-odds; NaN where it is missing."""
        check_is_fitted(self)
        return self.fusion_.shares(self.state_, self._checked(X, reset=False, allow_nan=True))

    def set_params(self, **params: Any) -> Self:
        """`classifier__C` also reaches a plugin that was given by name."""
        super().set_params(**{key: value for key, value in params.items() if "__" not in key})
        nested = {key: value for key, value in params.items() if "__" in key}
        for name in {key.partition("__")[0] for key in nested} & {"binarizer", "classifier", "combiner"}:
            if not hasattr(value := getattr(self, name, None), "set_params") and value is not None:
                setattr(self, name, _named_plugin(name, value))
        super().set_params(**nested)
        return self

    def _fusion(self, within: Array, names: Sequence[str]) -> Fusion:
        """The fusion that sees the columns `within` X, which have these `names`."""
        raise NotImplementedError

    def as_section(self, reads: Sequence[Any] = ()) -> dict[str, Any]:
        """The `fusion:` section of a pipeline, where tracks stand for columns. It `reads` these if it names none."""
        raise NotImplementedError

    def _given_settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._schema.model_fields}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        return tags


class EarlyFusion(FusionEstimator):
    """One classifier over the columns of every modality.

    `modalities` maps each name to its columns: positions, a slice, a mask, or a data frame's names. By default all
    the columns are one modality. The other parameters are those of `early:` in a pipeline; a plugin may be a name, a
    mapping such as `{"svm": {"C": 3}}` or what `cuefuse.create` returns, and `classifier` any scikit-learn classifier.
    """

    _schema = EarlySettings
    _leading: ClassVar[Mapping[str, Any]] = {"modalities": None}

    def _fusion(self, within: Array, names: Sequence[str]) -> Fusion:
        modalities = _by_name(self.modalities, "modalities")
        columns = {name: within[_positions(name, chosen, names)] for name, chosen in modalities.items()}
        labels = [name for name, own in columns.items() for _ in own]
        return Early(self._settings(), np.concatenate(list(columns.values())).tolist(), labels)

    def as_section(self, reads: Sequence[Any] = ()) -> dict[str, Any]:
        parts = self.modalities.values() if isinstance(self.modalities, Mapping) else [self.modalities or reads]
        read = [each for part in parts for each in _listed(part)]
        tracks, columns = [r for r in read if not isinstance(r, Mapping)], [r for r in read if isinstance(r, Mapping)]
        return {"early": self._given_settings() | {"tracks": tracks, "columns": columns}}


class LateFusion(FusionEstimator):
    """A classifier for each branch, and a combiner over the branches that a row has.

    `branches` maps each name to its columns, which `classifier` then judges; or to a pair (classifier, columns); or to
    another fusion, alone or in such a pair. Searches reach a branch's estimator as `name__parameter`. The other
    parameters are those of `late:` in a pipeline.
    """

    _schema = LateSettings
    _leading: ClassVar[Mapping[str, Any]] = {"branches": None, "classifier": DEFAULT}

    def _fusion(self, within: Array, names: Sequence[str]) -> Fusion:
        branches: dict[str, Fusion] = {}
        for name, (fusion, chosen) in self._branches().items():
            own = _positions(name, chosen, names)
            branches[name] = fusion._fusion(within[own], [names[index] for index in own])
        return Late(self._settings(), branches)

    def as_section(self, reads: Sequence[Any] = ()) -> dict[str, Any]:
        sections = {name: fusion.as_section(_listed(own) or reads) for name, (fusion, own) in self._branches().items()}
        branches = {name: section.get("early", section) for name, section in sections.items()}
        return {"late": self._given_settings() | {"branches": branches}}

    def _branches(self) -> dict[str, tuple[FusionEstimator, Any]]:
        """Each branch's fusion, and the columns that it is given."""
        branches = {}
        for name, branch in _by_name(self.branches, "branches").items():
            judge, chosen = _judge_and_columns(branch)
            judge = self.classifier if judge is None else judge
            branches[name] = judge if isinstance(judge, FusionEstimator) else EarlyFusion(classifier=judge), chosen
        return branches

    def _judges(self) -> dict[str, Any]:
        branches = self.branches if isinstance(self.branches, Mapping) else {}
        return {name: _judge_and_columns(branch)[0] for name, branch in branches.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep)
        for name, judge in self._judges().items():
            if deep and hasattr(judge, "get_params"):
                params |= {f"{name}__{key}": value for key, value in judge.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        self.branches: Any = params.pop("branches", self.branches)
        for name, judge in self._judges().items():
            own = {key.partition("__")[2]: params.pop(key) for key in list(params) if key.startswith(f"{name}__")}
            if own:
                judge = self.classifier if judge is None else judge
                judge = clone(judge) if hasattr(judge, "set_params") else _named_plugin("classifier", judge)
                columns = _judge_and_columns(self.branches[name])[1]
                self.branches = {**self.branches, name: (judge.set_params(**own), columns)}
        return super().set_params(**params)


def _named_plugin(setting: str, value: Any) -> Any:
    schema = LateSettings if setting == "combiner" else EarlySettings
    return as_estimator(getattr(schema.model_validate({setting: value}), setting))


def _by_name(parts: Any, what: str) -> Mapping[str, Any]:
    if parts is None:
        return {"all": slice(None)}
    if not isinstance(parts, Mapping) or not parts:
        raise CuefuseError(f'`{what}` maps names to columns, as in {{"sound": [0, 1], "picture": [2, 3]}}.')
    return parts


def _listed(chosen: Any) -> list[Any]:
    """What a modality or a branch reads in a pipeline: names of tracks, and columns as a pipeline file writes them."""
    if isinstance(chosen, list | tuple):
        return list(chosen)
    return [] if chosen == slice(None) else [chosen]


def _judge_and_columns(branch: Any) -> tuple[Any, Any]:
    if hasattr(branch, "fit"):
        return branch, slice(None)
    if isinstance(branch, tuple) and len(branch) == 2 and not np.isscalar(branch[1]):
        return branch[0], branch[1]
    return None, branch


def _positions(part: str, chosen: Any, names: Sequence[str]) -> Array:
    """The positions of the columns that a modality or a branch asks for."""
    if not isinstance(chosen, slice):
        chosen = np.atleast_1d(chosen).tolist()
        position = {name: index for index, name in enumerate(names)}
        for name in chosen:
            if isinstance(name, str) and name not in position:
                raise CuefuseError(f"{part!r} asks for the unknown column {name!r}. {suggestion(name, names)}")
        chosen = [position.get(column, column) for column in chosen]
    try:
        positions: Array = np.arange(len(names))[chosen]
    except (IndexError, TypeError):
        raise CuefuseError(f"{part!r} asks for the columns {chosen}, but there are {len(names)}.") from None
    if not positions.size:
        raise CuefuseError(f"{part!r} has no columns.")
    return positions
