"""What is kept of a recording for retrieval: its segments, and a few numbers for each. A query loads no more."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuefuse.apps.retrieval.terms import count_terms
from cuefuse.apps.retrieval.vectors import pool_rows
from cuefuse.apps.retrieval.views import View, Views
from cuefuse.base import bundle
from cuefuse.base.arrays import Floats, State
from cuefuse.base.version import __version__
from cuefuse.config.normalising import plugins_in
from cuefuse.extraction.cache import Cache, key_of
from cuefuse.extraction.fingerprint import file_digest, plugin_identity
from cuefuse.extraction.labels import labels_of
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model_file import SUFFIX
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.wants import Sidecar
from cuefuse.timeline.corrections import whole_segmentation
from cuefuse.timeline.tracks import Series, Text, Track

EARLY = 0.05
"""A row that starts so many seconds before a segment is the segment's: label files round their times."""


def describe(
    views: Mapping[str, View], pipeline: Pipeline, recording: Recording, stretches: Floats, cache: Cache | None = None
) -> dict[str, State]:
    """The stretches in each view whose track is present. Only descriptions of one `space` can be compared."""
    read = pipeline.extracted_tracks()
    names = dict.fromkeys(view.track for view in views.values() if not view.only_if_read or view.track in read)
    tracks = pipeline.extraction(cache).run(recording, names)
    described = {}
    for name, view in views.items():
        if (track := tracks.get(view.track)) is not None:
            makers = [plugin_identity(maker, pipeline.registry) for maker in pipeline.offer.providers.of(view.track)]
            space = key_of(makers, track.columns) if isinstance(track, Series) else ""
            described[name] = _pooled(view, track, stretches - EARLY) | {"space": space}
    return described


def _pooled(view: View, track: Track, stretches: Floats) -> State:
    if view.first:
        # Counted from the first row, since a segment may open on music.
        opening = np.r_[track.starts, np.inf][np.searchsorted(track.starts, stretches[:, 0])]
        stretches = np.column_stack([stretches[:, 0], np.minimum(stretches[:, 1], opening + view.first)])
    if isinstance(track, Series):
        return pool_rows(track, stretches, each=view.rows == "each")
    assert isinstance(track, Text)
    return count_terms(" ".join(track.texts[first:after]) for first, after in np.searchsorted(track.starts, stretches))


@dataclass(frozen=True)
class Summariser:
    """Uses the extractors that `segment` would use for the recording, so that their cached tracks serve."""

    segmenter: Segmenter
    views: Views

    def pipeline_for(self, recording: Recording, cache: Cache | None = None) -> Pipeline:
        pipeline = self.segmenter.pipeline
        return pipeline if self.segmenter.model else pipeline.for_recording(recording, cache)

    @cached_property
    def _extractors(self) -> list[Extractor]:
        pipeline = self.segmenter.pipeline
        viewed = [view.track for view in self.views.views.values()]
        return pipeline.offer.providers.behind([*viewed, *pipeline.extracted_tracks()])

    def _presets(self, suffix: str) -> list[str]:
        files = (path.with_suffix(suffix) for path in self.segmenter.pipeline.registry.presets.values())
        return [file_digest(file, Cache()) for file in files if file.exists()]

    @cached_property
    def _recipe(self) -> str:
        """The settings that a summary depends on, known without opening a track or choosing a preset."""
        pipeline, pooling = self.segmenter.pipeline, {"track", "first", "rows", "only_if_read"}
        return key_of(
            __version__,
            {name: view.model_dump(include=pooling) for name, view in self.views.views.items()},
            pipeline.to_data(),
            self._presets(".yaml"),
            [plugin_identity(plugin, pipeline.registry) for plugin in (*self._extractors, *plugins_in(pipeline.spec))],
        )

    @cached_property
    def _fitted(self) -> str:
        """Stands for what the model learned, which decides the segments wherever no label file does."""
        model = self.segmenter.model
        return hashlib.sha256(bundle.pack(model.state)).hexdigest() if model else key_of(self._presets(SUFFIX))

    def summary(self, recording: Recording, cache: Cache) -> State:
        """The recording's `segments` as rows, their descriptions in each of the `views`, and the `preset` used."""
        source = self.segmenter.pipeline.extraction(cache).source(recording)
        sidecars = [want for each in self._extractors for want in each.wants() if isinstance(want, Sidecar)]
        labels = recording.labels
        segments = (file_digest(labels, cache), labels.suffix, recording.encoding) if labels else None
        files = [source.media_key, source.transcript_key, segments, self._fitted, *map(source.key_for, sidecars)]
        return cache.remember("tracks", key_of("summary", self._recipe, files), lambda: self._made(recording, cache))

    def _made(self, recording: Recording, cache: Cache) -> State:
        pipeline = self.pipeline_for(recording, cache)
        labels = labels_of(pipeline.extraction(cache).source(recording), registry=pipeline.registry, may_overlap=True)
        segments = whole_segmentation(labels, lambda: self.segmenter.segment(recording, cache))
        stretches = np.reshape([(segment.start, segment.end) for segment in segments], (-1, 2))
        return {
            "preset": pipeline.preset,
            "segments": [[segment.start, segment.end, segment.label, segment.title] for segment in segments],
            "views": describe(self.views.views, pipeline, recording, stretches, cache),
        }
