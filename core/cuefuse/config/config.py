"""A pipeline's checked settings, and what follows from them without any training."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.config import saving
from cuefuse.config.checking import check
from cuefuse.config.layers import Layer, PipelineError, load_layers
from cuefuse.config.normalising import estimators_in, plugins_in, strings_in
from cuefuse.config.wiring import learners_behind
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.engine import Extraction
from cuefuse.features.table import Layout
from cuefuse.io import outputs
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.problems import Problem
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.scores import Scores
from cuefuse.timeline.trackset import Tracks

MODALITIES = ("picture", "sound", "words")
"""Those that `without` may name even where the pipeline reads nothing of them."""


class Config:
    """All that a model needs to know of its pipeline. `Pipeline` adds the ways from it to a model."""

    def _settle(self, layers: list[Layer], registry: Registry, fast: bool = False) -> None:
        self.registry = registry.including(type(p) for layer in layers for p in plugins_in(layer.document.data))
        self.layers, self._is_fast = layers, fast
        self.spec, self.track_index = check(layers, self.registry, fast=fast)
        self._variants: dict[str, Self] = {}
        if unusual := [name for name in self.spec.without if name not in MODALITIES]:
            extractors = [*self.extractors(), *filter(None, self.spec.extractors.values())]
            known = {*MODALITIES, *(gives.modality for extractor in extractors for gives in extractor.provides())}
            if causes := [f"no modality is called {n!r}. {suggestion(n, known)}" for n in unusual if n not in known]:
                raise PipelineError.listing([Problem(("without",), cause) for cause in causes], layers)

    @classmethod
    def from_layers(cls, layers: list[Layer], registry: Registry, fast: bool = False) -> Self:
        config = cls.__new__(cls)
        config._settle(layers, registry, fast)
        return config

    @classmethod
    def of(cls, other: "Config") -> Self:
        """The same settings as an object of this class."""
        return other if isinstance(other, cls) else cls.from_layers(other.layers, other.registry, other._is_fast)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_layers, (self.layers, self.registry, self._is_fast)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Config) and self.to_data() == other.to_data()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def changed(self, overrides: Mapping[str, Any]) -> Self:
        """This pipeline with other settings, by dotted path."""
        layers = self.layers + Layer.of_overrides(overrides)
        return self.from_layers(layers, self.registry, self._is_fast) if overrides else self

    def fast(self) -> Self:
        """This pipeline with its `fast` settings applied."""
        return self.from_layers(self.layers, self.registry, fast=True)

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
        return saving.as_data(self.spec, self.registry, more=self.extractors() if extractors else [])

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
        local = [path for path in map(Path, strings_in(self.spec)) if path.is_absolute()]
        weights = [file for path in local for file in (path.glob("*") if path.is_dir() else [path])]
        return [*layers, *plugins, *self.registry.catalogues, *weights]

    def require_saveable(self) -> None:
        if foreign := list(map(repr, estimators_in(self.spec))):
            raise CuefuseError(
                f"{', '.join(foreign)} cannot be saved, as a model file holds no pickles. Use a classifier plugin."
            )

    def fused_tracks(self) -> list[str]:
        branches = self.spec.fusion.leaves() if self.spec.fusion and not self.spec.table else ()
        return list(dict.fromkeys(name for branch in branches for name in branch.read_tracks()))

    def extracted_tracks(self) -> list[str]:
        """The extractors' tracks that the pipeline reads."""
        spec = self.spec
        names = [*(spec.candidates.tracks() if spec.candidates else ()), *self.fused_tracks()]
        names += self.track_index.learned
        names += [need.track for plugin in (spec.decoder, *spec.titlers) if plugin for need in plugin.wants()]
        return learners_behind(spec.learners, names)[1]

    def extraction(self, cache: Cache | None = None) -> Extraction:
        return Extraction(self.track_index.providers, cache or Cache(), self.spec.without)

    def layout(self, series: Mapping[str, Sequence[str]]) -> Layout | None:
        candidates, fusion = self.spec.candidates, self.spec.fusion
        return Layout(candidates, fusion, self.track_index, series) if candidates and fusion else None

    def unscored(self, tracks: Tracks) -> Scores:
        """What a decoder gets from a pipeline that has no fusion."""
        found = self.spec.candidates.find(tracks) if self.spec.candidates else None
        starts, ends = (found.starts, found.ends) if found else (np.empty(0), np.empty(0))
        return Scores(starts, ends, np.full((len(starts), 1), np.nan))

    def variant(self, preset: str | None) -> Self:
        """Another preset with the user's own settings carried along."""
        if preset is None or preset == self.preset:
            return self
        if preset not in self.registry.presets:
            raise CuefuseError(f"choose: unknown preset {preset!r}. {suggestion(preset, self.registry.presets)}")
        if preset not in self._variants:
            own = [layer.without("choose") for layer in self.layers if not layer.preset]
            layers = load_layers(preset, self.registry) + own
            self._variants[preset] = self.from_layers(layers, self.registry, self._is_fast)
        return self._variants[preset]

    def choices(self) -> list[Self]:
        """The pipelines that its `choose` section may hand a recording to."""
        return list(map(self.variant, self.spec.choose.presets.values())) if self.spec.choose else []

    def download(self) -> None:
        """Fetch the weights that this pipeline, and any that it may hand over to, would fetch on first use."""
        found = [self]
        for each in found:
            found += [other for other in each.choices() if other.preset not in [known.preset for known in found]]
            for plugin in each.plugins() + (each.fast().plugins() if each.spec.fast else []):
                plugin.download()

    def extractors(self) -> list[Extractor]:
        """Every extractor that may run."""
        choosing = [self.spec.choose.by] if self.spec.choose else []
        return self.track_index.providers.behind(self.extracted_tracks() + choosing)

    def plugins(self) -> list[Plugin]:
        spec = self.spec
        return [*self.extractors(), *plugins_in([spec.learners, spec.fusion, spec.decoder, spec.titlers])]
