"""What the index keeps of a recording: its segments, and each one's words or a few numbers."""

import json
import logging
from collections.abc import Mapping

import numpy as np

from cuefuse.apps.retrieval.terms import count_terms, plain_words
from cuefuse.apps.retrieval.vectors import pool_rows
from cuefuse.apps.retrieval.views import EARLY, TITLES, Job, View
from cuefuse.base.arrays import Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.labels import ROUNDING, labels_of
from cuefuse.io.recordings.broadcast import tagged
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
from cuefuse.timeline.corrections import whole_segmentation
from cuefuse.timeline.intervals import complement, union
from cuefuse.timeline.segments import UNKNOWN, Segment, Segments
from cuefuse.timeline.tracks import Series, Text, Track

log = logging.getLogger(__name__)


def describe(
    views: Mapping[str, View],
    pipeline: Pipeline,
    recording: Recording,
    stretches: Floats,
    cache: Cache | None = None,
    *,
    job: Job = "similar",
    titles: Text | None = None,
) -> dict[str, State]:
    """The stretches in each view. Only descriptions of one `space` can be compared. A failed view is left out."""
    read, extraction = pipeline.extracted_tracks(), pipeline.extraction(cache)
    wanted = [v for v in views.values() if v.track != TITLES and (not v.only_if_read or v.track in read)]
    tracks: dict[str, Track | None] = {TITLES: titles}
    tracks |= extraction.run(recording, dict.fromkeys(view.track for view in wanted if not view.optional))
    failed = set()
    for name in dict.fromkeys(view.track for view in wanted if view.optional):
        try:
            tracks |= extraction.run(recording, [name])
        except CuefuseError as error:
            log.warning("%s It is compared without its %s.", error, name)
            failed.add(name)
    described = {}
    for name, view in views.items():
        if (track := tracks.get(view.track)) is not None:
            space = _space(pipeline, view.track) if isinstance(track, Series) else ""
            described[name] = _pooled(view, track, stretches - EARLY, job) | {"space": space}
        elif view.track not in failed:
            described[name] = {"space": ""}
    return described


def _space(pipeline: Pipeline, track: str) -> str:
    """The extractors' names, versions and settings, from which a query can make them again."""
    registry, extractors = pipeline.registry, pipeline.track_index.providers.of(track)
    context = {"registry": registry}
    return json.dumps(
        [(registry.name_of(e), e.version, e.model_dump(mode="json", context=context)) for e in extractors]
    )


def _pooled(view: View, track: Track, stretches: Floats, job: Job) -> State:
    if view.first:
        # Counted from the first row, since a segment may open on music.
        opening = np.r_[track.starts, np.inf][np.searchsorted(track.starts, stretches[:, 0])]
        stretches = np.column_stack([stretches[:, 0], np.minimum(stretches[:, 1], opening + view.first)])
    if isinstance(track, Series):
        return pool_rows(track, stretches, view)
    assert isinstance(track, Text)
    rows = [slice(first, after) for first, after in np.searchsorted(track.starts, stretches).tolist()]
    if view.track == TITLES:  # labels may overlap, and each has its own title alone
        rows = [slice(number, number + 1) for number in range(len(track))]
    if job != "search":
        return count_terms(" ".join(track.texts[each]) for each in rows)
    words = [plain_words(" ".join(track.texts[each])) for each in rows]
    timed = list(zip(track.starts.round(3).tolist(), track.texts, strict=True))
    return {
        "sizes": np.array(list(map(len, words)), np.int64),
        "texts": [(" ".join(said), timed[each]) for said, each in zip(words, rows, strict=True)],
    }


def summary(segmenter: Segmenter, views: Mapping[str, View], job: Job, recording: Recording, cache: Cache) -> State:
    """The recording's `segments` as rows, their descriptions in the `views`, its `tags` and the `preset` used.

    It takes the extractors that `segment` would use for the recording, so that their cached tracks serve.
    """
    pipeline = segmenter.pipeline if segmenter.model else segmenter.pipeline.for_recording(recording, cache)
    tags, source = tagged(recording), pipeline.extraction(cache).source(recording)
    try:
        labels = labels_of(source, registry=pipeline.registry, may_overlap=True)
    except CuefuseError as error:
        if recording.labels or not recording.media:
            raise
        labels = None  # a file that was cut short still lists all its chapters, and nobody can correct those
        log.warning("%s Its own chapters are not used.", error)
    segments = whole_segmentation(labels, lambda: segmenter.quickly_titled(recording, cache))
    if labels is not None:  # what is said outside them is mentioned all the same
        gaps = complement(union([s.start for s in segments], [s.end for s in segments]), 0, source.info.duration)
        segments = Segments([*segments, *(Segment(a, b, UNKNOWN) for a, b in gaps.tolist() if b - a >= ROUNDING)])
    stretches = np.reshape([(segment.start, segment.end) for segment in segments], (-1, 2))
    given = {(label.start, label.title) for label in labels or ()}
    titles = Text(stretches[:, 0], stretches[:, 1], [s.title if (s.start, s.title) in given else "" for s in segments])
    return {
        "preset": pipeline.preset,
        "is_modelled": labels is None or any(label.label == UNKNOWN for label in labels),
        "tags": tags,
        "segments": [[segment.start, segment.end, segment.label, segment.title] for segment in segments],
        "views": describe(views, pipeline, recording, stretches, cache, job=job, titles=titles),
    }
