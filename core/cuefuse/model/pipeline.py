"""A pipeline: which tracks are read, how they are fused, and how the scores are decoded."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.config.layers import Layer, load_layers
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.choosing import chosen_for
from cuefuse.model.examples import Data, examples_of, labelled
from cuefuse.model.model import Model, model_class
from cuefuse.model.model_file import SUFFIX
from cuefuse.model.training import FusionFitting, fit_learners
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN
from cuefuse.toolkit.targets import LEFT_OUT

if TYPE_CHECKING:
    import pandas


class Pipeline(Config):
    """Takes the settings of a pipeline file as keywords, with plugin objects wherever it would name a plugin.

    It is checked whole when it is made, and raises PipelineError with every problem.
    """

    def __init__(
        self, *, extends: str | os.PathLike[str] | None = None, registry: Registry | None = None, **settings: Any
    ) -> None:
        registry = registry or Registry.installed()
        base = load_layers(extends, registry) if extends else []
        self._settle([*base, Layer.of(settings, "Pipeline")], registry)

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str],
        *,
        overrides: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> Self:
        """A preset or a YAML file. `overrides` are by dotted path: {"extractors.whisper.model": "small"}."""
        registry = registry or Registry.installed()
        layers = load_layers(source, registry)
        return cls.from_layers(layers + Layer.of_overrides(overrides or {}), registry)

    def for_recording(self, recording: Recording, cache: Cache | None = None) -> Self:
        """The pipeline that `choose` hands this recording to, which may be this one."""
        return chosen_for(self, recording, cache)

    def examples(self, data: Data, *, workers: Workers | None = None) -> list[Example]:
        """The labelled recordings with the tracks that this pipeline reads, to fit on many times."""
        return examples_of(self, labelled(self, data), workers)

    def feature_table(self, data: Data, *, workers: Workers | None = None) -> "pandas.DataFrame":
        """A row for each candidate of the labelled recordings: `id`, `group`, `start`, `end`, `label`, measurements.

        No model is needed: learners' columns are out-of-fold. `attrs["modalities"]` lists each modality's columns.
        """
        _, examples = fit_learners(self.spec, self.examples(data, workers=workers), {})
        layout = self.spec.fusion and self.layout(self.spec.fusion.series_columns([e.tracks for e in examples], {}))
        if not layout:
            raise CuefuseError(f"{self.name} measures nothing in recordings: it needs `candidates` and `fusion`.")
        return _as_frame(FusionFitting(self, layout, examples, {}, keep=False))

    def fit(
        self, data: Data | Iterable[Example], *, encoding: str | None = None, workers: Workers | None = None
    ) -> Model:
        """Train on a Dataset, folders or examples; or on CSV files, if the pipeline reads a table."""
        return model_class(self).fit(self, data, encoding=encoding, workers=workers)

    @cached_property
    def model(self) -> Model:
        """The model that needs no training: the preset's fitted one, or else one of given weights."""
        fitted = self.registry.presets[self.preset].with_suffix(SUFFIX) if self.preset else None
        if fitted and fitted.exists():
            return Model.load(fitted, registry=self.registry).under(self)
        return model_class(self).untrained(self)


def _as_frame(fitting: FusionFitting) -> "pandas.DataFrame":
    import pandas

    layout, rows = fitting.layout, []
    for example, table, targets in zip(fitting.examples, fitting.tables, fitting.targets, strict=True):
        for start, end, own in zip(table.starts, table.ends, targets, strict=True):
            label = " + ".join(np.array(fitting.labels)[own == 1]) or (UNKNOWN if LEFT_OUT in own else "")
            rows.append((example.id, example.group, start, end, label))
    frame = pandas.DataFrame(rows, columns=["id", "group", "start", "end", "label"])
    measured = pandas.DataFrame(np.concatenate([table.values for table in fitting.tables]), columns=layout.columns)
    frame = pandas.concat([frame, measured.loc[:, ~measured.columns.duplicated()]], axis="columns")
    modalities = dict(zip(layout.columns, layout.modalities, strict=True))
    frame.attrs["modalities"] = {
        name: [column for column in modalities if modalities[column] == name] for name in sorted(set(layout.modalities))
    }
    return frame
