"""Turns labelled recordings into examples: their labels are all checked first, and then their tracks extracted."""

import logging
import os
from collections.abc import Iterable
from functools import partial
from typing import TypeAlias

from cuefuse.base.errors import CuefuseError
from cuefuse.config.config import Config
from cuefuse.extraction.batch.workers import BatchError, Workers
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.labels import labels_of
from cuefuse.io.recordings.dataset import Dataset, as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.corrections import checked_parts
from cuefuse.timeline.scores import Example
from cuefuse.timeline.segments import UNKNOWN, Segments
from cuefuse.timeline.trackset import Tracks

log = logging.getLogger(__name__)

Data: TypeAlias = str | os.PathLike[str] | Iterable[Recording | str | os.PathLike[str]]


def labelled(pipeline: Config, data: Data, *, encoding: str | None = None) -> dict[Recording, Segments]:
    """The checked parts of the labels, where there are any. Raises BatchError, listing every faulty one."""
    recordings = Dataset(*as_inputs(data), encoding=encoding, registry=pipeline.registry)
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
    found = {
        recording: labels
        for recording, labels in found.items()
        if any(s.label != UNKNOWN or s.start_checked or s.dismissed for s in labels)
    }
    if all(segment.label == UNKNOWN for labels in found.values() for segment in labels):
        checked = "only single places are" if found else "nothing is"
        raise CuefuseError(f"{checked} checked in these recordings' labels. Check some segments in `cuefuse review`.")
    if unlabelled := [recording.id for recording in recordings if recording not in found]:
        log.warning("Left out %d recordings with no checked labels, such as %s.", len(unlabelled), unlabelled[0])
    return found


def _tracks(pipeline: Config, recording: Recording, cache: Cache) -> Tracks:
    return pipeline.extraction(cache).run(recording, pipeline.extracted_tracks())


def examples_of(pipeline: Config, labels: dict[Recording, Segments], workers: Workers | None) -> list[Example]:
    tracks = (workers or Workers()).gather(partial(_tracks, pipeline), list(labels), registry=pipeline.registry)
    return [Example(r.id, r.group, found, labels[r]) for r, found in zip(labels, tracks, strict=True)]
