"""Early fusion: every modality's columns go to one classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.fusion import missing, odds
from cuefuse.fusion.base import Fusion, HeldOut
from cuefuse.fusion.calibration import fit_calibration, is_wanted, rescaled
from cuefuse.fusion.folds import held_out_folds
from cuefuse.fusion.foreign import Foreign, as_classifier
from cuefuse.fusion.matrices import blocks, dense, is_sparse, known_cells
from cuefuse.fusion.settings import EarlySettings

_SMALL_ENOUGH_TO_EXPAND = 50_000_000


class Early(Fusion):
    """Columns, then a binarizer, filling in, transforms, a classifier and calibration.

    `columns` are indices into X, and `modalities` names the modality of each of them.
    """

    def __init__(
        self,
        settings: EarlySettings,
        columns: Sequence[int],
        modalities: Sequence[str],
        *,
        presence_counts: bool = False,
    ) -> None:
        self.settings = settings
        self.presence_counts = presence_counts
        self.columns = list(columns)
        self.modalities = np.array(modalities, dtype=str)
        self.classifier = as_classifier(settings.classifier)

    def learn(
        self, X: Floats, y: Array, groups: Array | None, classes: int, held_out: HeldOut
    ) -> tuple[State | None, Floats]:
        compact = self._stays_compact(X)
        X = self._own_columns(X, compact=compact)
        rows = np.flatnonzero(known_cells(X, axis=1))
        seen, labels = np.unique(y[rows], return_inverse=True)
        all_scores = np.full((len(y), classes), np.nan)
        if len(seen) < 2:
            return None, all_scores
        if len(rows) < len(y):
            X, groups = X[rows], None if groups is None else groups[rows]

        calibrating = is_wanted(self.settings.calibration, already_calibrated=self.classifier.is_calibrated())
        scores = np.full((len(rows), len(seen)), np.nan)
        if calibrating or held_out != "none":
            for held in held_out_folds(labels, groups, self.settings.folds, stop_early=held_out != "all"):
                steps = self._fit_steps(X[~held], labels[~held], compact=compact)
                scores[held] = self._decide(steps, X[held], len(seen))
        state = {
            "prior": odds.log_prior(y[rows], classes),
            "seen": seen,
            "steps": self._fit_steps(X, labels, compact=compact),
            "calibration": fit_calibration(self.settings.calibration, scores, labels) if calibrating else {},
        }
        all_scores[rows] = _over_all_classes(state, scores)
        return state, all_scores

    def given(self) -> State | None:
        width, binarizer = len(self.columns), self.settings.binarizer
        if self.settings.transforms:
            return None
        steps: State = {"known": np.ones(width, dtype=bool), "compact": False, "filling": None, "transforms": []}
        if binarizer is not None:
            steps["binarizer"] = binarizer.given(width)
            if steps["binarizer"] is None:
                return None
            width = binarizer.transform(steps["binarizer"], np.zeros((1, width))).shape[1]
        steps["classifier"] = self.classifier.given(width)
        if steps["classifier"] is None:
            return None
        return {"prior": np.log([0.5, 0.5]), "seen": np.arange(2), "steps": steps, "calibration": {}}

    def has_evidence(self, X: Floats) -> Array:
        return known_cells(self._own_columns(X, compact=self._stays_compact(X)), axis=1)

    def foreign(self) -> list[str]:
        return [repr(self.classifier.estimator)] if isinstance(self.classifier, Foreign) else []

    def _stays_compact(self, X: Any) -> bool:
        """A large table of bytes, or a large sparse one, goes to the classifier as it is if the classifier can."""
        settings = self.settings
        direct = self.classifier.takes_compact and settings.binarizer is None and not settings.transforms
        complete = not np.isnan(X.data).any() if is_sparse(X) else X.dtype.itemsize == 1
        return bool(direct and complete and X.shape[0] * len(self.columns) > _SMALL_ENOUGH_TO_EXPAND)

    def _own_columns(self, X: Any, *, compact: bool) -> Floats:
        own: Floats = X if self.columns == list(range(X.shape[1])) else X[:, self.columns]
        if compact:
            return own
        own = dense(own)
        infinite = np.isinf(own)
        return np.where(infinite, np.nan, own) if infinite.any() else own

    def _fit_steps(self, X: Floats, y: Array, *, compact: bool) -> State:
        settings = self.settings
        known = known_cells(X, axis=0) | self.classifier.weighs_unseen_columns
        steps: State = {"known": known, "compact": compact, "filling": None, "transforms": []}
        if not compact:
            X = self._hiding_unknown(steps, X)
            if settings.binarizer is not None:
                steps["binarizer"] = settings.binarizer.fit(X, y)
            X, y = missing.with_modalities_dropped(X, y, self.modalities, share=settings.dropout, seed=settings.seed)
            if settings.binarizer is not None:
                X = settings.binarizer.transform(steps["binarizer"], X)
            if settings.transforms or not self.classifier.takes_missing:
                steps["filling"] = missing.fit_filling(X, deviations=self._deviations())
                X = missing.filled(steps["filling"], X)
            for transform in settings.transforms:
                steps["transforms"].append(transform.fit(X, y))
                X = transform.transform(steps["transforms"][-1], X)
        return steps | {"classifier": self.classifier.fit(X, y)}

    def _deviations(self) -> Floats | None:
        if self.settings.binarizer is not None or not self.settings.standardise:
            return None
        return missing.balanced_deviations(self.modalities, self.settings.balance)

    def _hiding_unknown(self, steps: State, X: Floats) -> Floats:
        """A column that training never had says nothing, whatever it holds later."""
        known = np.reshape(steps["known"], len(self.columns))
        return X if known.all() else np.where(known, X, np.nan)

    def _decide(self, steps: State, X: Floats, classes: int) -> Floats:
        """Uncalibrated scores of shape (rows, classes), NaN where a row has nothing that training had."""
        scores = np.full((X.shape[0], classes), np.nan)
        for block in blocks(X.shape[0], 1, cells=20_000):
            part = self._hiding_unknown(steps, X[block])
            rows = np.flatnonzero(known_cells(part, axis=1))
            if rows.size:
                prepared = self._prepare(steps, part[rows])
                decisions = odds.per_class(self.classifier.decide(steps["classifier"], prepared))
                if decisions.shape != (len(rows), classes):
                    raise CuefuseError(f"The classifier gave {decisions.shape[1]} scores a row for {classes} classes.")
                scores[block][rows] = decisions
        return scores

    def _prepare(self, steps: State, X: Floats) -> Floats:
        if self.settings.binarizer is not None:
            X = self.settings.binarizer.transform(steps["binarizer"], X)
        if steps["filling"] is not None:
            X = missing.filled(steps["filling"], X)
        for transform, state in zip(self.settings.transforms, steps["transforms"], strict=True):
            X = transform.transform(state, X)
        return X

    def _log_probabilities(self, state: State, X: Floats) -> Floats:
        own = self._own_columns(X, compact=state["steps"]["compact"])
        classes = min(len(state["seen"]), len(state["prior"]))
        return _over_all_classes(state, self._decide(state["steps"], own, classes))

    def _describe(self, state: State, columns: Sequence[str]) -> list[str]:
        steps, names = state["steps"], [columns[index] for index in self.columns]
        if self.settings.binarizer is not None:
            names = self.settings.binarizer.describe(steps["binarizer"], names)
        if steps["filling"] is not None:
            names = missing.describe_filled(steps["filling"], names)
        for transform, fitted in zip(self.settings.transforms, steps["transforms"], strict=True):
            names = transform.describe(fitted, names)
        return self.classifier.describe(steps["classifier"], names)

    def _without_each(self, state: State, X: Floats) -> dict[str, tuple[Array, Floats]]:
        own, found = self._own_columns(X, compact=False), {}
        for name in dict.fromkeys(self.modalities.tolist()):
            hidden = self.modalities == name
            scores = self._decide(state["steps"], np.where(hidden, np.nan, own), len(state["seen"]))
            found[name] = known_cells(own[:, hidden], axis=1), _over_all_classes(state, scores)
        return found


def _over_all_classes(state: State, scores: Floats) -> Floats:
    """Calibrated log-probabilities, in which a class that training lacked keeps its small prior."""
    logs = np.tile(np.ravel(state["prior"]), (len(scores), 1))
    logs[:, state["seen"]] = rescaled(state["calibration"], scores)
    return odds.normalised(logs)
