"""A pipeline: which tracks are read, how they are fused, and how the scores are decoded."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.config import saving
from cuefuse.config.checking import check
from cuefuse.config.layers import Layer, load_layers, merged, strings_in
from cuefuse.config.spec import plugins_in
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.engine import Extraction
from cuefuse.features.table import Layout
from cuefuse.fusion.sample_size import few_samples_warnings
from cuefuse.io import outputs
from cuefuse.io.recordings.dataset import Dataset, as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.choosing import chosen_for, reachable
from cuefuse.model.examples import examples_of, labelled
from cuefuse.model.learning import learners_behind
from cuefuse.model.model import Model
from cuefuse.model.model_file import SUFFIX
from cuefuse.model.training import fit_examples
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.scores import Example, Scores
from cuefuse.timeline.trackset import Tracks

log = logging.getLogger(__name__)

Data: TypeAlias = "str | os.PathLike[str] | Iterable[Recording | str | os.PathLike[str]]"


class Pipeline:
    """Takes the settings of a pipeline file as keywords, with plugin objects wherever it would name a plugin.

    It is checked whole when it is made, and raises PipelineError with every problem.
    """

    def __init__(
        self, *, extends: str | os.PathLike[str] | None = None, registry: Registry | None = None, **settings: Any
    ) -> None:
        registry = registry or Registry.installed()
        base = load_layers(extends, registry) if extends else []
        self._settle([*base, Layer.of(settings, "Pipeline")], registry)

    def _settle(self, layers: list[Layer], registry: Registry) -> None:
        self.registry = registry.including(type(p) for layer in layers for p in plugins_in(layer.document.data))
        self.layers = layers
        self.spec, self.offer = check(layers, self.registry)
        self._variants: dict[str, Pipeline] = {}

    @classmethod
    def from_layers(cls, layers: list[Layer], registry: Registry) -> Self:
        pipeline = cls.__new__(cls)
        pipeline._settle(layers, registry)
        return pipeline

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

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_layers, (self.layers, self.registry)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pipeline) and self.to_data() == other.to_data()

    def __repr__(self) -> str:
        return f"<Pipeline {self.name}>"

    def changed(self, overrides: Mapping[str, Any]) -> Self:
        """This pipeline with other settings, by dotted path."""
        return self.from_layers(self.layers + Layer.of_overrides(overrides), self.registry) if overrides else self

    def fast(self) -> Self:
        """This pipeline with its `fast` settings applied."""
        return self.from_layers([*self.layers, Layer.of({}, "--fast", fast=True)], self.registry)

    @property
    def preset(self) -> str | None:
        """The preset that this pipeline is, or extends."""
        return next((layer.preset for layer in reversed(self.layers) if layer.preset), None)

    @property
    def name(self) -> str:
        files = (Path(layer.document.name).name for layer in reversed(self.layers) if layer.folder)
        return next(files, self.preset or "pipeline")

    def to_data(self, *, extractors: bool = False) -> dict[str, Any]:
        """Every setting, as JSON values. With `extractors`, also those of the extractors that it does not name."""
        used = self.extractors() if extractors else []
        return saving.as_data(self.spec, self.registry, fast=merged(self.layers, self.registry).get("fast"), more=used)

    def to_yaml(self) -> str:
        self.require_saveable()
        return saving.as_yaml(self.to_data())

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        outputs.save("pipeline", path, self.to_yaml(), self.files, overwrite)

    @property
    def files(self) -> list[Path]:
        """What it was read from, and its plugin files and local weights: nothing may be written over these."""
        layers = [Path(layer.document.name) for layer in self.layers if layer.folder or layer.preset]
        plugins = [plugin for plugin in self.registry.plugins if isinstance(plugin, Path)]
        weights = [file for name in strings_in(self.spec) if Path(name).is_absolute() for file in Path(name).glob("*")]
        return [*layers, *plugins, *self.registry.catalogues, *weights]

    def foreign(self) -> list[str]:
        """The scikit-learn objects that stand in for plugins."""
        return self.spec.fusion.build(lambda branch: ([], [])).foreign() if self.spec.fusion else []

    def require_saveable(self) -> None:
        if foreign := self.foreign():
            raise CuefuseError(
                f"{', '.join(foreign)} cannot be saved, as a model file holds no pickles. Use a classifier plugin."
            )

    def fused_tracks(self) -> list[str]:
        branches = self.spec.fusion.leaves() if self.spec.fusion and not self.spec.table else ()
        return list(dict.fromkeys(name for branch in branches for name in branch.read_tracks()))

    def extracted_tracks(self) -> list[str]:
        """The extractors' tracks that the pipeline reads."""
        spec = self.spec
        names = [*(spec.candidates.tracks() if spec.candidates else ()), *self.fused_tracks(), *self.offer.learned]
        names += [need.track for plugin in (spec.decoder, *spec.titlers) if plugin for need in plugin.wants()]
        return learners_behind(spec.learners, names)[1]

    def extraction(self, cache: Cache | None = None) -> Extraction:
        return Extraction(self.offer.providers, cache or Cache(), self.spec.without)

    def layout(self, series: Mapping[str, Sequence[str]]) -> Layout | None:
        spec = self.spec
        return Layout(spec.candidates, spec.fusion, self.offer, series) if spec.candidates and spec.fusion else None

    def unscored(self, tracks: Tracks) -> Scores:
        """What a decoder gets from a pipeline that has no fusion."""
        found = self.spec.candidates.find(tracks) if self.spec.candidates else None
        starts, ends = (found.starts, found.ends) if found else (np.empty(0), np.empty(0))
        return Scores(starts, ends, np.full((len(starts), 1), np.nan))

    def variant(self, preset: str | None) -> "Pipeline":
        """Another preset with the user's own settings carried along."""
        if preset is None or preset == self.preset:
            return self
        if preset not in self.registry.presets:
            raise CuefuseError(f"choose: unknown preset {preset!r}. {suggestion(preset, self.registry.presets)}")
        if preset not in self._variants:
            own = [layer.without("choose") for layer in self.layers if not layer.preset]
            self._variants[preset] = self.from_layers(load_layers(preset, self.registry) + own, self.registry)
        return self._variants[preset]

    def for_recording(self, recording: Recording, cache: Cache | None = None) -> "Pipeline":
        """The pipeline that `choose` hands this recording to, which may be this one."""
        return chosen_for(self, recording, cache)

    def for_data(self, data: Data, *, workers: Workers | None = None) -> "Pipeline":
        """The pipeline that `choose` hands most of these recordings to."""
        if not self.spec.choose:
            return self
        recordings = self.recordings(data)
        presets = (workers or Workers()).gather(partial(_chosen, self), recordings, registry=self.registry)
        return self.variant(Counter(presets).most_common(1)[0][0])

    def download(self) -> None:
        """Fetch the weights that this pipeline, and any that it may hand over to, would fetch on first use."""
        for pipeline in reachable(self):
            for plugin in pipeline.plugins() + (pipeline.fast().plugins() if pipeline.spec.fast else []):
                plugin.download()

    def extractors(self) -> list[Extractor]:
        """Every extractor that may run."""
        return self.offer.providers.behind(
            self.extracted_tracks() + ([self.spec.choose.by] if self.spec.choose else [])
        )

    def plugins(self) -> list[Plugin]:
        spec = self.spec
        return [*self.extractors(), *plugins_in([spec.learners, spec.fusion, spec.decoder, spec.titlers])]

    def recordings(self, data: Data) -> Sequence[Recording]:
        inputs = as_inputs(data)
        return Dataset(*inputs, registry=self.registry)

    def examples(self, data: Data, *, workers: Workers | None = None) -> list[Example]:
        """The labelled recordings with the tracks that this pipeline reads, to fit on many times."""
        return examples_of(self, labelled(self, self.recordings(data)), workers or Workers())

    def fit(self, data: "Data | Iterable[Example]", *, workers: Workers | None = None) -> Model:
        """Train on a Dataset, folders or examples; or on CSV files, if the pipeline reads a table."""
        items = as_inputs(data)
        if self.spec.table:
            from cuefuse.model.tables.training import fit_table

            return fit_table(self, items)
        if items and isinstance(items[0], Example):
            return fit_examples(self, items)
        labels = labelled(self, self.recordings(items))
        pipeline = self.for_data(labels, workers=workers)
        model = fit_examples(pipeline, examples_of(pipeline, labels, workers or Workers()))
        for warning in few_samples_warnings(model.trained_on["samples"], model.layout.fusion) if model.layout else ():
            log.warning("%s", warning)
        return model

    @cached_property
    def model(self) -> Model:
        """The model that needs no training: the preset's fitted one, or else one of given weights."""
        fitted = self.registry.presets[self.preset].with_suffix(SUFFIX) if self.preset else None
        if fitted and fitted.exists():
            return Model.load(fitted, registry=self.registry).under(self)
        return Model.untrained(self)


def _chosen(pipeline: Pipeline, recording: Recording, cache: Cache) -> str | None:
    return pipeline.for_recording(recording, cache).preset
