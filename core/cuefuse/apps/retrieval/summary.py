"""What is kept of a recording for retrieval: its segments, and a few numbers for each. A query loads no more."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cuefuse.apps.retrieval.terms import count_terms
from cuefuse.apps.retrieval.vectors import pool_rows
from cuefuse.apps.retrieval.views import View, Views
from cuefuse.base.arrays import Floats, State
from cuefuse.base.digests import key_of
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.keys import file_digest, plugin_key
from cuefuse.extraction.labels import labels_of
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.finished import Finished
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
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
            providers = pipeline.track_index.providers.of(view.track)
            makers = [plugin_key(provider, pipeline.registry, cache or Cache()) for provider in providers]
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
    def _finished(self) -> Finished:
        pipeline, viewed = self.segmenter.pipeline, [view.track for view in self.views.views.values()]
        return Finished(pipeline, self.segmenter.model, pipeline.track_index.providers.behind(viewed))

    def summary(self, recording: Recording, cache: Cache) -> State:
        """The recording's `segments` as rows, their descriptions in each of the `views`, and the `preset` used."""
        pooling = {"track", "first", "rows", "only_if_read"}
        views = {name: view.model_dump(include=pooling) for name, view in self.views.views.items()}
        labels = recording.labels and (
            file_digest(recording.labels, cache),
            recording.labels.suffix,
            recording.encoding,
        )
        return self._finished.remember(recording, (views, labels), cache, lambda: self._made(recording, cache))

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
