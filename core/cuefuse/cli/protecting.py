"""Lists the files that a command reads, so that none is written over."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from cuefuse.cli.options import Shared
from cuefuse.io.recordings.index import INDEX_NAME
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.loading import load_pipeline
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import DEFAULT_PRESET
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.wants import Sidecar


def files_read(
    shared: Shared,
    recordings: Iterable[Recording],
    pipelines: Iterable[Pipeline | str] = (),
    extractors: Iterable[Extractor] = (),
) -> Iterator[Path]:
    """Of these recordings and pipelines; by default, of the pipeline or model that -p or -m names.

    It is a generator, so that the list is worked out only when an output exists already.
    """
    extractors = list(extractors)
    # Only extractors name files, and a model that is to be adapted would refuse some other settings.
    reading = {path: value for path, value in shared.setup["overrides"].items() if path.startswith("extractors")}
    for source in pipelines or [shared.model or shared.pipeline or DEFAULT_PRESET]:
        pipeline = (
            source
            if isinstance(source, Pipeline)
            else load_pipeline(source, overrides=reading, registry=shared.registry)
        )
        yield from pipeline.files
        extractors += pipeline.extractors()
    sidecars = {want.suffix for extractor in extractors for want in extractor.wants() if isinstance(want, Sidecar)}
    for recording in recordings:
        yield from recording.files
        yield from filter(None, map(recording.sidecar, sidecars))
        yield from (folder / INDEX_NAME for folder in recording.path.parents[: recording.id.count("/") + 1])
