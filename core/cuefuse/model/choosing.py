"""Follows a pipeline's `choose` section from one preset to the next."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from typing import TypeVar

from cuefuse.config.config import Config
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording

C = TypeVar("C", bound=Config)

MAX_HANDOVERS = 4


def chosen_for(pipeline: C, recording: Recording, cache: Cache | None) -> C:
    for _ in range(MAX_HANDOVERS):
        if not (choice := pipeline.spec.choose):
            break
        meanwhile = sorted(_read_in_any_case(pipeline)) if recording.media else []
        track = pipeline.extraction(cache).run(recording, [choice.by, *meanwhile]).get(choice.by)
        label = next(iter(getattr(track, "labels", ())), None)
        chosen = pipeline.variant(choice.presets.get(label, choice.presets.get("*")) if label else None)
        if chosen is pipeline:
            break
        pipeline = chosen
    return pipeline


def chosen_for_most(pipeline: C, recordings: Iterable[Recording], workers: Workers | None) -> C:
    if not pipeline.spec.choose:
        return pipeline
    presets = (workers or Workers()).gather(partial(_preset, pipeline), list(recordings), registry=pipeline.registry)
    return pipeline.variant(Counter(presets).most_common(1)[0][0])


def _preset(pipeline: Config, recording: Recording, cache: Cache) -> str | None:
    return chosen_for(pipeline, recording, cache).preset


def _read_in_any_case(pipeline: Config) -> set[str]:
    """Tracks that need not wait for the choice, and so keep other cores busy while it is made."""

    def undisputed(each: Config) -> set[str]:
        # Variants differ in the modality that decides between them.
        deciding = each.spec.choose and each.track_index.require(each.spec.choose.by).modality
        declared = filter(None, map(each.track_index.declared, each.extracted_tracks()))
        return {gives.track for gives in declared if gives.modality != deciding}

    outcomes = [pipeline] if pipeline.spec.decoder else pipeline.choices() or [pipeline]
    return set.intersection(*map(undisputed, outcomes))
