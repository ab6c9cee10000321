"""Follows a pipeline's `choose` section from one preset to the next."""

from typing import TYPE_CHECKING

from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.recording import Recording

if TYPE_CHECKING:
    from cuefuse.model.pipeline import Pipeline

MAX_HANDOVERS = 4


def chosen_for(pipeline: "Pipeline", recording: Recording, cache: Cache | None) -> "Pipeline":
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


def reachable(pipeline: "Pipeline") -> "list[Pipeline]":
    """The pipeline, and every one that it may hand over to."""
    found = [pipeline]
    for each in found:
        found += [other for other in _next(each) if other.preset not in [known.preset for known in found]]
    return found


def _next(pipeline: "Pipeline") -> "list[Pipeline]":
    return list(map(pipeline.variant, pipeline.spec.choose.presets.values())) if pipeline.spec.choose else []


def _read_in_any_case(pipeline: "Pipeline") -> set[str]:
    """Tracks that need not wait for the choice, and so keep other cores busy while it is made."""

    def undisputed(each: "Pipeline") -> set[str]:
        # Variants differ in the modality that decides between them.
        deciding = each.spec.choose and each.offer.require(each.spec.choose.by).modality
        declared = filter(None, map(each.offer.declared, each.extracted_tracks()))
        return {gives.track for gives in declared if gives.modality != deciding}

    outcomes = [pipeline] if pipeline.spec.decoder else _next(pipeline) or [pipeline]
    return set.intersection(*map(undisputed, outcomes))
