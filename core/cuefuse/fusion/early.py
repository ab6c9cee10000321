"""Early fusion: every modality's columns go to one classifier."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.fusion import components, missing, odds
from cuefuse.fusion.base import Fusion, HeldOut
from cuefuse.fusion.calibration import best_alternative, fit_calibration, is_wanted, rescaled
from cuefuse.fusion.folds import held_out_folds
from cuefuse.fusion.foreign import as_classifier
from cuefuse.fusion.matrices import MOST_CELLS, blocks, dense, is_sparse, known_cells
from cuefuse.fusion.settings import EarlySettings
from cuefuse.plugin.tabular import Classifier

_SMALL_ENOUGH_TO_EXPAND = 50_000_000


class Early(Fusion):
    """Columns, then principal components, a binarizer, filling in, transforms, a classifier and calibration.

    `columns` are indices into X, `modalities` names the modality of each, and `sources` its track.
    """

    def __init__(
        self,
        settings: EarlySettings,
        columns: Sequence[int],
        modalities: Sequence[str],
        sources: Sequence[str] = (),
        *,
        presence_counts: bool = False,
    ) -> None:
        self.settings = settings
        self.presence_counts = presence_counts
        self.columns = list(columns)
        self.modalities = np.array(modalities, dtype=str)
        self.classifier = as_classifier(settings.classifier)
        self.sources = np.array(sources or modalities, dtype=str)
        self.reads_sequences = self.classifier.reads_sequences
        self.is_tuned = len(self.classifier.alternatives(1, len(self.columns) or 1)) > 1
        # A network reuses its weights, and a tuned classifier is regularised to suit its rows.
        self.dimensions = 0 if self.reads_sequences or self.is_tuned else len(self.columns)

    def learn(
        self, X: Floats, y: Array, groups: Array | None, classes: int, held_out: HeldOut, start: State
    ) -> tuple[State | None, Floats]:
        compact = self._stays_compact(X)
        all_scores = np.full((len(y), classes), np.nan)
        X, rows = self._training_rows(X, y, compact=compact)
        labelled = y[rows] >= 0
        seen = np.unique(y[rows][labelled])
        if len(seen) < 2:
            return None, all_scores
        labels = np.where(labelled, np.searchsorted(seen, y[rows]), -1)

        def fit_steps(X: Floats, y: Array, classifiers: Sequence[Classifier]) -> list[State]:
            if adapted := self._adapted_steps(start, X, y, seen):
                return [adapted] * len(classifiers)
            steps, X, y = self._fit_preparation(X, y, compact=compact)
            return [steps | {"classifier": classifier.fit(X, y)} for classifier in classifiers]

        calibrating = is_wanted(self.settings.calibration, already_calibrated=self.classifier.is_calibrated())
        alternatives = self.classifier.alternatives(len(rows), X.shape[1])
        tried = np.full((len(alternatives), len(rows), len(seen)), np.nan)
        if calibrating or held_out != "none" or len(alternatives) > 1:
            own_groups = None if groups is None else groups[rows][labelled]
            for fold in held_out_folds(labels[labelled], own_groups, self.settings.folds, stop_early=held_out != "all"):
                held = labelled.copy()
                held[labelled] = fold
                if self.reads_sequences:  # a fold need not be a stretch, so only its classes are withheld
                    fitted = fit_steps(X, np.where(held, -1, labels), alternatives)
                    tried[:, held] = [self._decide(steps, X, len(seen))[held] for steps in fitted]
                else:
                    fitted = fit_steps(X[~held], labels[~held], alternatives)
                    tried[:, held] = [self._decide(steps, X[held], len(seen)) for steps in fitted]
        scores = tried[best := best_alternative(tried, labels)]
        state = {
            "prior": odds.log_prior(y[rows], classes),
            "seen": seen,
            "steps": fit_steps(X, labels, [alternatives[best]])[0],
            "calibration": fit_calibration(self.settings.calibration, scores, labels) if calibrating else {},
        }
        all_scores[rows] = _over_all_classes(state, scores)
        return state, all_scores

    def adapted(self, state: State, X: Floats, y: Array) -> State:
        X, rows = self._training_rows(X, y, compact=False)
        steps = self._adapted_steps(state, X, y[rows], np.unique(y[rows][y[rows] >= 0]))
        return state | {"steps": steps} if steps else state

    def _training_rows(self, X: Floats, y: Array, *, compact: bool) -> tuple[Floats, Array]:
        """This fusion's columns in the rows that it can learn from, and the numbers of those rows."""
        X = self._own_columns(X, compact=compact)
        rows = np.flatnonzero(known_cells(X, axis=1) & ((y >= 0) | self.reads_sequences))
        return X if len(rows) == len(y) else X[rows], rows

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

    def _stays_compact(self, X: Any) -> bool:
        """A large table of bytes, or a large sparse one, goes to the classifier as it is if the classifier can."""
        settings = self.settings
        direct = self.classifier.takes_compact and not (
            settings.binarizer or settings.transforms or settings.components
        )
        complete = not np.isnan(X.data).any() if is_sparse(X) else X.dtype.itemsize == 1
        return bool(direct and complete and X.shape[0] * len(self.columns) > _SMALL_ENOUGH_TO_EXPAND)

    def _own_columns(self, X: Any, *, compact: bool) -> Floats:
        own: Floats = X if self.columns == list(range(X.shape[1])) else X[:, self.columns]
        if compact:
            return own
        own = dense(own)
        infinite = np.isinf(own)
        return np.where(infinite, np.nan, own) if infinite.any() else own

    def _fit_preparation(self, X: Floats, y: Array, *, compact: bool) -> tuple[State, Floats, Array]:
        """The steps before the classifier, and the rows and classes that they leave it."""
        settings = self.settings
        known = known_cells(X, axis=0) | self.classifier.weighs_unseen_columns
        steps: State = {"known": known, "compact": compact, "filling": None, "transforms": []}
        if not compact:
            steps["sources"] = self.sources.tolist()
            steps["reductions"] = components.fit_components(X, self.sources, settings.components)
            X = self._reduced(steps, self._hiding_unknown(steps, X))
            if settings.binarizer is not None:
                steps["binarizer"] = settings.binarizer.fit(X[y >= 0], y[y >= 0])
            X, y = self._with_dropout(steps, X, y)
            if settings.binarizer is not None:
                X = settings.binarizer.transform(steps["binarizer"], X)
            if settings.transforms or not self.classifier.takes_missing:
                steps["filling"] = missing.fit_filling(X, deviations=self._deviations(steps))
                if self.is_tuned and settings.binarizer is None and not steps["reductions"]:
                    wide = components.wide_columns(self.sources)
                    steps["filling"] = missing.with_pooled_scales(steps["filling"], wide, X)
                X = missing.filled(steps["filling"], X)
            for transform in settings.transforms:
                steps["transforms"].append(transform.fit(X[y >= 0], y[y >= 0]))
                X = transform.transform(steps["transforms"][-1], X)
        return steps, X, y

    def _adapted_steps(self, start: State, X: Floats, y: Array, seen: Array) -> State | None:
        """The steps of `start` with its classifier trained further, if it can be and the columns and classes agree."""
        steps = start.get("steps", {})
        if steps.get("sources") != self.sources.tolist() or not np.array_equal(start["seen"], seen):
            return None
        if self.settings.binarizer or self.settings.transforms or not steps["filling"]:
            return None
        X, y = self._with_dropout(steps, self._reduced(steps, self._hiding_unknown(steps, X)), y)
        classifier = self.classifier.adapt(steps["classifier"], self._prepare(steps, X), y)
        return steps | {"classifier": classifier} if classifier else None

    def _reduced(self, steps: State, X: Floats) -> Floats:
        return components.reduced(steps.get("reductions", ()), X)

    def _origins(self, steps: State) -> Array:
        return components.origins(steps.get("reductions", ()), len(self.columns))

    def _with_dropout(self, steps: State, X: Floats, y: Array) -> tuple[Floats, Array]:
        settings, origins = self.settings, self._origins(steps)
        modalities = self.modalities[origins]
        if settings.unreliable:
            parts = self.sources[origins] == np.array(settings.unreliable)[:, None]
        elif self.reads_sequences:
            parts = (modalities == np.unique(modalities)[:, None]) & (len(set(modalities)) > 1)
        else:
            return missing.with_modalities_dropped(X, y, modalities, share=settings.dropout, seed=settings.seed)
        return missing.with_parts_hidden(X, y, parts, share=settings.dropout, seed=settings.seed)

    def _deviations(self, steps: State) -> Floats | None:
        if self.settings.binarizer is not None or not self.settings.standardise:
            return None
        deviations = missing.balanced_deviations(self.modalities[self._origins(steps)], self.settings.balance)
        return np.where(components.are_components(steps["reductions"], len(self.columns)), np.nan, deviations)

    def _hiding_unknown(self, steps: State, X: Floats) -> Floats:
        """A column that training never had says nothing, whatever it holds later."""
        known = np.reshape(steps["known"], len(self.columns))
        return X if known.all() else np.where(known, X, np.nan)

    def _decide(self, steps: State, X: Floats, classes: int) -> Floats:
        """Uncalibrated scores of shape (rows, classes), NaN where a row has nothing that training had."""
        scores = np.full((X.shape[0], classes), np.nan)
        for block in blocks(X.shape[0], 1, cells=MOST_CELLS if self.reads_sequences else 20_000):
            part = self._hiding_unknown(steps, X[block])
            rows = np.flatnonzero(known_cells(part, axis=1))
            if rows.size:
                prepared = self._prepare(steps, self._reduced(steps, part[rows]))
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
        steps = state["steps"]
        are_components = components.are_components(steps.get("reductions", ()), len(self.columns))
        names = [
            f"a principal component of {self.sources[origin]}" if is_component else columns[self.columns[origin]]
            for origin, is_component in zip(self._origins(steps), are_components, strict=True)
        ]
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
