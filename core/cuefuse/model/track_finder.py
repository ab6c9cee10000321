"""One track of a recording, whoever provides it."""

import os
from collections.abc import Mapping
from typing import Any

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.loading import load_pipeline
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.tracks import Track


class TrackFinder:
    """With no pipeline or model, a track that no extractor gives is taken from the first preset that learns it."""

    def __init__(
        self,
        track: str,
        *,
        pipeline: str | os.PathLike[str] | Pipeline | None = None,
        model: str | os.PathLike[str] | Model | None = None,
        overrides: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> None:
        self.track = track
        self.segmenter: Segmenter | None = None
        if model is not None:
            self.segmenter = Segmenter(pipeline=pipeline, model=model, overrides=overrides, registry=registry)
            self.pipeline = self.segmenter.pipeline
        else:
            self.pipeline = load_pipeline(
                pipeline or Pipeline(registry=registry), overrides=overrides, registry=registry
            )
        known = set(self.pipeline.offer.learned)
        if pipeline is None and model is None and not self.pipeline.offer.declared(track):
            for preset in self.pipeline.registry.presets:
                fallback = Pipeline.load(preset, overrides=overrides, registry=registry)
                known |= set(fallback.offer.learned)
                if track in known:
                    self.pipeline = fallback
                    break
        if not self.pipeline.offer.declared(track):
            known |= self.pipeline.offer.providers.known_tracks()
            raise CuefuseError(f"nobody provides the track {track!r}. {suggestion(track, known)}")
        if track in self.pipeline.offer.learned:
            self.segmenter = self.segmenter or Segmenter(pipeline=self.pipeline)

    def extract(self, recording: str | os.PathLike[str] | Recording, cache: Cache | None = None) -> Track:
        recording = Recording.from_path(recording, registry=self.pipeline.registry)
        with recording.named_in_errors():
            if self.segmenter:
                tracks = self.segmenter.model_for(recording, cache).tracks(recording, [self.track], cache=cache)
            else:
                tracks = self.pipeline.extraction(cache).run(recording, [self.track])
            if self.track not in tracks:
                modality = self.pipeline.offer.require(self.track).modality
                raise CuefuseError(f"has no {self.track!r}: it lacks the {modality} that this track is made from.")
        return tracks[self.track]
