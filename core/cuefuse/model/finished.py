"""Remembers finished segmentations, so that a rerun need not open a recording even if its tracks were dropped."""

import hashlib
from collections.abc import Callable
from dataclasses import astuple

from cuefuse.base import bundle
from cuefuse.base.arrays import State
from cuefuse.extraction.cache import Cache, key_of
from cuefuse.extraction.fingerprint import installation_key
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.learner import Controls
from cuefuse.plugin.wants import Sidecar
from cuefuse.timeline.segments import Segment, Segments


class Finished:
    """The results of one choice of pipeline and model. Those of a model that cannot be saved are not remembered."""

    def __init__(self, pipeline: Pipeline, model: Model | None) -> None:
        self._pipeline = pipeline
        self._key: str | None = None
        if not pipeline.foreign():
            state = model and hashlib.sha256(bundle.pack(model.state)).hexdigest()
            names = (model or pipeline).name, pipeline.preset
            self._key = key_of(installation_key(pipeline.registry), pipeline.to_data(), names, state)

    def remember(
        self, recording: Recording, controls: Controls, cache: Cache, segment: Callable[[], Segments]
    ) -> Segments:
        if self._key is None:
            return segment()
        source = self._pipeline.extraction(cache).source(recording)
        extractors = [*self._pipeline.spec.extractors.values(), *self._pipeline.extractors()]
        sidecars = [source.key_for(want) for e in extractors if e for want in e.wants() if isinstance(want, Sidecar)]
        files = recording.id, str(recording.media), source.media_key, source.transcript_key, sidecars

        def compute() -> State:
            segments = segment()
            return {"segments": list(map(astuple, segments)), "meta": segments.meta}

        stored = cache.remember("facts", key_of("segments", self._key, controls.model_dump(), files), compute)
        return Segments((Segment(*row) for row in stored["segments"]), meta=stored["meta"])
