"""Turns labelled recordings into examples: their labels are all checked first, and then their tracks extracted."""

import logging
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.batch.workers import BatchError, Workers
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.labels import labels_of
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.corrections import checked_parts
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN, Segments
from cuefuse.timeline.trackset import Tracks

if TYPE_CHECKING:
    from cuefuse.model.pipeline import Pipeline

log = logging.getLogger(__name__)


def labelled(pipeline: "Pipeline", recordings: Sequence[Recording]) -> dict[Recording, Segments]:
    """The checked parts of the labels, where there are any. Raises BatchError, listing every faulty one."""
    found, failures, extraction = {}, {}, pipeline.extraction()
    for recording in recordings:
        try:
            source = extraction.source(recording)
            if labels := labels_of(source, registry=pipeline.registry, may_overlap=pipeline.spec.detects):
                found[recording] = checked_parts(labels)
        except CuefuseError as error:
            failures[recording.id] = str(error)
    if failures:
        raise BatchError(failures, total=len(recordings))
    if not found:
        example = recordings[0].beside(".chapters.csv") if recordings else "talk.chapters.csv"
        raise CuefuseError(f"no recording has labels. Put them beside each recording, as in {example}.")
    found = {r: labels for r, labels in found.items() if {segment.label for segment in labels} != {UNKNOWN}}
    if not found:
        raise CuefuseError("nothing is checked in these recordings' labels. Check some segments in `cuefuse review`.")
    if unlabelled := [recording.id for recording in recordings if recording not in found]:
        log.warning("Left out %d recordings with no checked labels, such as %s.", len(unlabelled), unlabelled[0])
    return found


def _tracks(pipeline: "Pipeline", recording: Recording, cache: Cache) -> Tracks:
    return pipeline.extraction(cache).run(recording, pipeline.extracted_tracks())


def examples_of(pipeline: "Pipeline", labels: dict[Recording, Segments], workers: Workers) -> list[Example]:
    tracks = workers.gather(partial(_tracks, pipeline), list(labels), registry=pipeline.registry)
    return [Example(r.id, r.group, found, labels[r]) for r, found in zip(labels, tracks, strict=True)]
