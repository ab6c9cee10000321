"""Runs one plugin on a real recording."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from cuefuse.base.cores import available_cores
from cuefuse.demo import BULLETIN
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.engine import Extraction
from cuefuse.extraction.job import Job
from cuefuse.extraction.passes import run_pass
from cuefuse.extraction.providers import Providers
from cuefuse.extraction.source import Source
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.wants import Needs, Sidecar, Want
from cuefuse.timeline.tracks import Track


def run_extractor(
    extractor: Extractor, recording: str | os.PathLike[str] | Recording = BULLETIN, *, registry: Registry | None = None
) -> Mapping[str, Track]:
    """The extractor's own tracks, computed afresh; none where the recording lacks what it wants.

    The tracks that it needs come from their usual extractors and the cache.
    """
    registry = registry or Registry.installed()
    return run_with(extractor, extractor.wants(), Recording.from_path(recording, registry=registry), registry)


def run_with(extractor: Extractor, wants: Sequence[Want], recording: Recording, registry: Registry) -> dict[str, Track]:
    """As `run_extractor`, as if the recording lacked whatever is not among these of the extractor's wants."""
    extraction = Extraction(Providers(registry))
    source = _PartialSource(recording, extraction.cache, registry)
    source.kept = wants
    tracks = extraction.run(recording, [want.track for want in wants if isinstance(want, Needs)])
    met = (
        want.track in tracks if isinstance(want, Needs) else source.key_for(want) for want in wants if not want.optional
    )
    if not all(met):
        return {}
    with TemporaryDirectory() as folder:
        job = Job(extractor, "fresh", tracks, source, Cache(Path(folder)), available_cores())
        (stored,) = run_pass([job], Event())
    return {name: Track.from_state(state) for name, state in stored.state.items()}


class _PartialSource(Source):
    kept: Sequence[Want]

    def key_for(self, want: Want) -> str | None:
        return super().key_for(want) if want in self.kept else None

    def sidecar(self, suffix: str) -> Path | None:
        is_kept = any(isinstance(want, Sidecar) and want.suffix == suffix for want in self.kept)
        return super().sidecar(suffix) if is_kept else None
