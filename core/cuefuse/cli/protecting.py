"""Lists the files that a command reads, so that none is written over.

The lists are generators: they are worked out only when an output exists already.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.cli.options import Shared
from cuefuse.io.outputs import Outputs, is_stream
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
    """Of these recordings and pipelines; by default, of the pipeline or model that -p or -m names."""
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


def learning_outputs(
    shared: Shared, command: str, data: Sequence[Path], pipelines: Sequence[str], output: Path | None, *suffixes: str
) -> Outputs:
    """For a command that reads recordings or tables. Checks the output, whose name may need one of `suffixes`."""
    read = chain(_tables(data), files_read(shared, _recordings(shared, data), pipelines))
    outputs = Outputs(command, data, also_read=read, overwrite=shared.overwrite)
    if output:
        outputs.check(output)
        if suffixes and output.suffix.lower() not in suffixes and not is_stream(output):
            raise CuefuseError(f"{output}: give the output a name that ends in {suffixes[0]}.")
    return outputs


def _tables(data: Sequence[Path]) -> Iterator[Path]:
    from cuefuse.model.tables.sheets import table_paths

    for path in data:
        with suppress(CuefuseError):  # a folder of recordings
            yield from table_paths([path])


def _recordings(shared: Shared, data: Sequence[Path]) -> Iterator[Recording]:
    for path in data:
        with suppress(CuefuseError):  # a folder of tables
            yield from shared.recordings(path)
