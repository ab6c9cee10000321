"""One track of a recording, whoever provides it."""

import os
from collections.abc import Mapping
from typing import Any

from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.loading import Loadable, load, load_pipeline, one_of
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.tracks import Track


class TrackFinder:
    """With no pipeline or model, a track that no extractor gives is taken from the first preset that learns it.

    An extractor stands for the first track that it provides.
    """

    def __init__(
        self,
        track: str | Extractor,
        *,
        pipeline: Loadable | None = None,
        model: Loadable | None = None,
        overrides: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
    ) -> None:
        loaded = load(one_of(pipeline, model) or Pipeline(registry=registry), overrides=overrides, registry=registry)
        self.pipeline = load_pipeline(loaded)
        if isinstance(track, Extractor):
            extractor, track = track, track.provides()[0].track
            self.pipeline = _giving_by(extractor, track, self.pipeline)
        self.track = track
        known = set(self.pipeline.track_index.learned)
        if pipeline is None and model is None and not self.pipeline.track_index.declared(track):
            for preset in self.pipeline.registry.presets:
                fallback = Pipeline.load(preset, overrides=overrides, registry=registry)
                known |= set(fallback.track_index.learned)
                if track in known:
                    self.pipeline = fallback
                    break
        if not self.pipeline.track_index.declared(track):
            known |= self.pipeline.track_index.providers.known_tracks()
            raise CuefuseError(f"nobody provides the track {track!r}. {suggestion(track, known)}")
        self.segmenter: Segmenter | None = None
        if track in self.pipeline.track_index.learned:
            self.segmenter = Segmenter(model=loaded) if isinstance(loaded, Model) else Segmenter(pipeline=self.pipeline)

    def extract(self, recording: str | os.PathLike[str] | Recording, cache: Cache | None = None) -> Track:
        recording = Recording.from_path(recording, registry=self.pipeline.registry)
        with recording.named_in_errors():
            if self.segmenter:
                tracks = self.segmenter.model_for(recording, cache).tracks(recording, [self.track], cache=cache)
            else:
                tracks = self.pipeline.extraction(cache).run(recording, [self.track])
            if self.track not in tracks:
                modality = self.pipeline.track_index.require(self.track).modality
                raise CuefuseError(f"has no {self.track!r}: it lacks the {modality} that this track is made from.")
        return tracks[self.track]


def _giving_by(extractor: Extractor, track: str, pipeline: Pipeline) -> Pipeline:
    """The pipeline with this extractor, and with the track's other providers turned off."""
    pipeline = pipeline.changed({"extractors": [extractor]})
    rivals = [each for each in pipeline.track_index.providers.of(track) if type(each) is not type(extractor)]
    return pipeline.changed({"extractors": {pipeline.registry.name_of(rival): False for rival in rivals}})
