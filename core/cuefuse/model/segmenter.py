"""What a user chose to segment with: a model, a pipeline, or nothing at all."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from functools import cached_property, partial
from itertools import chain
from typing import Any

from cuefuse.base import bundle
from cuefuse.base.arrays import State
from cuefuse.base.digests import key_of
from cuefuse.config.config import Config
from cuefuse.config.normalising import estimators_in, plugins_in
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache, NotCached
from cuefuse.extraction.keys import installation_key, plugin_key
from cuefuse.io.recordings.dataset import Dataset, as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.describing import described
from cuefuse.model.examples import Data
from cuefuse.model.llm_branch import with_llm_branch
from cuefuse.model.loading import Loadable, load, load_pipeline, one_of
from cuefuse.model.model import Model
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.wants import Chat, Package, Sidecar
from cuefuse.timeline.segments import Segment, Segments

DEFAULT_PRESET = "auto"


class ResultCache:
    """Finished results, kept so that a rerun need not open a recording even if its tracks were dropped.

    `key` stands for the pipeline, the model and any extractors that the results are `also_using`. A model that cannot
    be saved has none, and its results are not kept.
    """

    def __init__(self, pipeline: Config, model: Model | None, also_using: Iterable[Extractor] = ()) -> None:
        self._pipeline = pipeline
        self._plugins = [*plugins_in(pipeline.spec), *pipeline.extractors(), *also_using]
        self.key: str | None = None
        if not estimators_in(pipeline.spec):
            self.key = key_of(
                installation_key(pipeline.registry),
                [(model or pipeline).name, pipeline.preset, pipeline.to_data(), model and bundle.pack(model.state)],
                [plugin_key(plugin, pipeline.registry, Cache()) for plugin in self._plugins],
            )

    @cached_property
    def _outside_wants(self) -> list[Sidecar | Package]:
        # A preset that is chosen later may read what an extra brings, once that is installed.
        of_extras = [track for e in self._pipeline.registry.entries if e.extra for track in e.provides or ()]
        plugins = [*self._plugins, *chain.from_iterable(map(self._pipeline.track_index.providers.of, of_extras))]
        wants = (want for plugin in plugins if isinstance(plugin, Extractor) for want in plugin.wants())
        return list(dict.fromkeys(want for want in wants if isinstance(want, Sidecar | Package)))

    def remember(self, recording: Recording, asked: object, cache: Cache, compute: Callable[[], State]) -> State:
        """`asked` is whatever else the result depends on, as JSON values."""
        if self.key is None:
            return compute()
        source = self._pipeline.extraction(cache).source(recording)
        outside = list(map(source.key_for, [*self._outside_wants, Chat()]))
        files = recording.id, str(recording.media), source.media_key, source.transcript_key
        notes = source.info.notes  # asking for them says them, on a rerun too
        return cache.remember("facts", key_of(self.key, asked, files, outside, notes), compute)


class Segmenter:
    """Finds the model for each recording. Make one to segment many recordings with the same choices."""

    def __init__(
        self,
        *,
        pipeline: Loadable | None = None,
        model: Loadable | None = None,
        fast: bool = False,
        overrides: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> None:
        loaded = load(one_of(pipeline, model) or DEFAULT_PRESET, overrides=overrides, registry=registry)
        self.pipeline = load_pipeline(loaded).fast() if fast else load_pipeline(loaded)
        self.model = loaded.under(self.pipeline) if isinstance(loaded, Model) else None
        if not self.model and (not self.pipeline.spec.choose or self.pipeline.preset != DEFAULT_PRESET):
            _ = self.pipeline.model  # one that needs training says so now, before any decoding
        self._results = ResultCache(self.pipeline, self.model)

    def model_for(self, recording: Recording, cache: Cache | None = None) -> Model:
        model = self.model or self.pipeline.for_recording(recording, cache).model
        return with_llm_branch(model) if recording.llm else model

    def segment(
        self,
        recording: str | os.PathLike[str] | Recording,
        cache: Cache | None = None,
        *,
        controls: Controls | None = None,
    ) -> Segments:
        recording = Recording.from_path(recording, registry=self.pipeline.registry)
        cache = cache or Cache()
        return self._described(self._found(recording, cache, controls), recording, cache)

    def quickly_titled(self, recording: Recording, cache: Cache) -> Segments:
        """The result of `segment` if that is known already, or else the same segments under quick titlers' titles."""
        with suppress(NotCached):
            return self._found(recording, replace(cache, only_look=True), None)
        model = self.model_for(recording, cache)
        if (quick := [titler.quick() for titler in model.pipeline.spec.titlers]) == list(model.pipeline.spec.titlers):
            return self._found(recording, cache, None)
        return model.under(model.pipeline.changed({"titlers": quick})).analyse(recording, cache=cache).segments

    def _described(self, segments: Segments, recording: Recording, cache: Cache) -> Segments:
        return described(segments, recording, partial(self.model_for, recording, cache), cache, self.pipeline.registry)

    def _found(self, recording: Recording, cache: Cache, controls: Controls | None) -> Segments:
        asked = controls or Controls()

        def analyse() -> State:
            segments = self.model_for(recording, cache).analyse(recording, asked, cache=cache).segments
            return {"segments": list(map(astuple, segments)), "meta": segments.meta}

        stored = self._results.remember(recording, asked.model_dump(), cache, analyse)
        return Segments((Segment(*row) for row in stored["segments"]), meta=stored["meta"])

    def each(
        self, data: Data, *, controls: Controls | None = None, workers: Workers | None = None
    ) -> Iterator[Outcome[Segments]]:
        """Segment files and folders in parallel. Each outcome has its `recording`, and a `result` or an `error`."""
        registry = self.pipeline.registry
        recordings = Dataset(*as_inputs(data), registry=registry, index=False)
        outcomes = (workers or Workers()).each(partial(self._found, controls=controls), recordings, registry=registry)
        return (o if o.error else replace(o, result=self._described(o.result, o.recording, Cache())) for o in outcomes)
