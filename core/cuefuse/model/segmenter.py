"""What a user chose to segment with: a model, a pipeline, or nothing at all."""

import os
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.batch.outcome import Outcome
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.dataset import Dataset, as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.finished import Finished
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Data, Pipeline
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segments

DEFAULT_PRESET = "auto"


def as_pipeline(
    pipeline: str | os.PathLike[str] | Pipeline,
    *,
    overrides: Mapping[str, Any] | None = None,
    registry: Registry | None = None,
) -> Pipeline:
    if isinstance(pipeline, Pipeline):
        return pipeline.changed(overrides or {})
    return Pipeline.load(pipeline, overrides=overrides, registry=registry)


class Segmenter:
    """Finds the model for each recording. Make one to segment many recordings with the same choices."""

    def __init__(
        self,
        *,
        pipeline: str | os.PathLike[str] | Pipeline | None = None,
        model: str | os.PathLike[str] | Model | None = None,
        fast: bool = False,
        overrides: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> None:
        if pipeline is not None and model is not None:
            raise CuefuseError("give a pipeline or a model, not both.")
        self.model: Model | None = None
        if model is None:
            chosen = as_pipeline(pipeline or DEFAULT_PRESET, overrides=overrides, registry=registry)
        elif isinstance(model, Model):
            chosen = model.pipeline.changed(overrides or {})
        else:
            model = Model.load(model, overrides=overrides, registry=registry)
            chosen = model.pipeline
        self.pipeline = chosen.fast() if fast else chosen
        if model is not None:
            self.model = model.under(self.pipeline)
        elif not self.pipeline.spec.choose or self.pipeline.preset != DEFAULT_PRESET:
            _ = self.pipeline.model  # one that needs training says so now, before any decoding
        self._finished = Finished(self.pipeline, self.model)

    def model_for(self, recording: Recording, cache: Cache | None = None) -> Model:
        return self.model or self.pipeline.for_recording(recording, cache).model

    def segment(
        self,
        recording: str | os.PathLike[str] | Recording,
        cache: Cache | None = None,
        *,
        controls: Controls | None = None,
    ) -> Segments:
        recording = Recording.from_path(recording, registry=self.pipeline.registry)
        asked, cache = controls or Controls(), cache or Cache()

        def analyse() -> Segments:
            return self.model_for(recording, cache).analyse(recording, asked, cache=cache).segments

        return self._finished.remember(recording, asked, cache, analyse)

    def each(
        self, data: Data, *, controls: Controls | None = None, workers: Workers | None = None
    ) -> Iterator[Outcome[Segments]]:
        """Segment files and folders in parallel. Each outcome has its `recording`, and a `result` or an `error`."""
        registry = self.pipeline.registry
        recordings = Dataset(*as_inputs(data), registry=registry, index=False)
        return (workers or Workers()).each(partial(self.segment, controls=controls), recordings, registry=registry)
