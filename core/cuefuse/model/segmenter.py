"""What a user chose to segment with: a model, a pipeline, or nothing at all."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import astuple, replace
from functools import partial
from typing import Any

from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache, NotCached
from cuefuse.io.recordings.dataset import Dataset, as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.describing import described
from cuefuse.model.examples import Data
from cuefuse.model.finished import Finished
from cuefuse.model.llm_branch import with_llm_branch
from cuefuse.model.loading import Loadable, load, load_as_model, load_pipeline
from cuefuse.model.model import Model
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segment, Segments

DEFAULT_PRESET = "auto"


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
        if pipeline is not None and model is not None:
            raise CuefuseError("give a pipeline or a model, not both.")
        opened = load_as_model if model else load
        loaded = opened(model or pipeline or DEFAULT_PRESET, overrides=overrides, registry=registry)
        self.pipeline = load_pipeline(loaded).fast() if fast else load_pipeline(loaded)
        self.model = loaded.under(self.pipeline) if isinstance(loaded, Model) else None
        if not self.model and (not self.pipeline.spec.choose or self.pipeline.preset != DEFAULT_PRESET):
            _ = self.pipeline.model  # one that needs training says so now, before any decoding
        self._finished = Finished(self.pipeline, self.model)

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

        stored = self._finished.remember(recording, asked.model_dump(), cache, analyse)
        return Segments((Segment(*row) for row in stored["segments"]), meta=stored["meta"])

    def each(
        self, data: Data, *, controls: Controls | None = None, workers: Workers | None = None
    ) -> Iterator[Outcome[Segments]]:
        """Segment files and folders in parallel. Each outcome has its `recording`, and a `result` or an `error`."""
        registry = self.pipeline.registry
        recordings = Dataset(*as_inputs(data), registry=registry, index=False)
        outcomes = (workers or Workers()).each(partial(self._found, controls=controls), recordings, registry=registry)
        return (o if o.error else replace(o, result=self._described(o.result, o.recording, Cache())) for o in outcomes)
