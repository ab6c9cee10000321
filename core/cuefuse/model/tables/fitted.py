"""What a pipeline learns from a feature table, and how it judges rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.config.config import Config
from cuefuse.config.spec import Spec
from cuefuse.config.table_section import TableSource
from cuefuse.features.sections import Branch
from cuefuse.fusion.base import MOST_CLASSES, Fusion
from cuefuse.model.tables.features import Feature
from cuefuse.model.tables.sequence import context_names, count_transitions, run_lengths, smoothed
from cuefuse.model.tables.sheets import Paths
from cuefuse.model.tables.table import FeatureTable, class_key
from cuefuse.plugin.guard import as_plugin_error


class _Stored(BaseModel, defer_build=True):
    features: list[tuple[str, str, str]] = Field(min_length=1)
    classes: list[str] = Field(min_length=2, max_length=MOST_CLASSES)
    kinds: list[int] = Field(min_length=2, max_length=MOST_CLASSES)
    """The class of each of the kinds that fusion tells apart."""
    fusion: State
    transitions: Any = None


@dataclass(frozen=True, eq=False)
class FittedTable:
    """A table pipeline's settings, and the state that its model file holds."""

    spec: Spec
    state: State

    @classmethod
    def fit(cls, spec: Spec, table: FeatureTable) -> "FittedTable":
        table = table.take(table.labelled())
        classes = table.classes()
        if not 2 <= len(classes) <= MOST_CLASSES:
            raise CuefuseError(f"{table.files[0]}: training takes 2 to {MOST_CLASSES} classes, not {len(classes):,}.")
        y = class_numbers(table.labels, classes)
        fitted = cls(spec, {"features": [list(feature) for feature in table.features], "classes": classes})
        is_long = run_lengths(y, table.opens) > (fitted.source.long_run or len(y))
        kinds, y = np.unique(y + len(classes) * is_long, return_inverse=True)
        fitted.state["kinds"] = (kinds % len(classes)).tolist()
        with as_plugin_error("fusion"):
            fitted.state["fusion"] = fitted.fusion.fit(table.X, y, table.groups)
        if fitted.source.smoothing:
            fitted.state["transitions"] = count_transitions(y, table.opens, len(kinds))
        return fitted

    @classmethod
    def restored(cls, pipeline: Config, stored: State | None) -> "FittedTable":
        try:
            return cls(pipeline.spec, dict(_Stored.model_validate(stored)))
        except ValidationError as error:
            raise CuefuseError(f"{pipeline.name}: what it learned from its table is missing or damaged.") from error

    @property
    def source(self) -> TableSource:
        assert self.spec.table is not None
        return self.spec.table

    @property
    def classes(self) -> list[str]:
        return list(self.state["classes"])

    @cached_property
    def features(self) -> list[Feature]:
        return [Feature(*feature) for feature in self.state["features"]]

    @property
    def columns(self) -> list[str]:
        """What each column of a table's X measures."""
        names = [f"{feature.file} {feature.name}".strip() for feature in self.features]
        return context_names(names, self.source.windows)

    @property
    def modalities(self) -> list[str]:
        """The modality of each column of a table's X."""
        return [feature.modality for feature in self.features] * (1 + 2 * len(self.source.windows))

    @cached_property
    def fusion(self) -> Fusion:
        assert self.spec.fusion is not None
        return self.spec.fusion.build(self._select)

    def _select(self, branch: Branch) -> tuple[list[int], list[str]]:
        modalities = self.modalities
        if branch.columns or branch.candidates:
            raise CuefuseError(
                "A branch of a table pipeline takes `tracks`, its modalities, and no columns or candidates."
            )
        if unknown := [name for name in branch.tracks if name not in modalities]:
            raise CuefuseError(f"The table has no modality {unknown[0]!r}. {suggestion(unknown[0], modalities)}")
        columns = [column for column, name in enumerate(modalities) if name in (branch.tracks or [name])]
        return columns, [modalities[column] for column in columns]

    def describe(self) -> list[str]:
        """What fusion learned, after a line that names the classes that it knows by number."""
        kinds = [self.classes[number] for number in self.state["kinds"]]
        names = [f"{name!r} in long runs" if name in kinds[:place] else repr(name) for place, name in enumerate(kinds)]
        key = f"weights above 0 favour {names[1]}" if len(names) == 2 else f"classes, from 0: {', '.join(names)}"
        return [key, *self.fusion.describe(self.state["fusion"], self.columns)]

    def read(self, paths: Paths, *, encoding: str | None = None) -> FeatureTable:
        """The columns that were trained on, from other files, with their labels spelled as in training."""
        table = FeatureTable.read(self.source, paths, features=self.features, encoding=encoding)
        spellings = {class_key(name): name for name in self.classes}
        labels, each = np.unique(table.labels, return_inverse=True)
        return replace(table, labels=np.array([spellings.get(class_key(label), label) for label in labels])[each])

    def probabilities(self, table: FeatureTable) -> Floats:
        """Shape (rows, classes). A row with no evidence at all has NaN, unless smoothing gives it its neighbours'."""
        with as_plugin_error("fusion"):
            kinds = np.exp(self.fusion.log_probabilities(self.state["fusion"], table.X))
            if smoothing := self.source.smoothing:
                kinds = smoothed(kinds, table.opens, self.state["transitions"], rows_per_observation=smoothing)
            return np.asarray(kinds @ np.eye(len(self.classes))[self.state["kinds"]])


def class_numbers(labels: Array, classes: Sequence[str]) -> Array:
    """Each label's place among the classes."""
    numbers = {name: number for number, name in enumerate(classes)}
    return np.array([numbers[label] for label in labels], dtype=int)
