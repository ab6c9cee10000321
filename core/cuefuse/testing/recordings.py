"""Runs one plugin on a real recording."""

import os
from collections.abc import Mapping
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
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.wants import Needs
from cuefuse.timeline.tracks import Track


def run_extractor(
    extractor: Extractor, recording: str | os.PathLike[str] | Recording = BULLETIN, *, registry: Registry | None = None
) -> Mapping[str, Track]:
    """The extractor's own tracks, computed afresh; none where the recording lacks what it wants.

    The tracks that it needs come from their usual extractors and the cache.
    """
    extraction = Extraction(Providers(registry or Registry.installed()))
    recording = Recording.from_path(recording, registry=registry)
    wants, source = extractor.wants(), extraction.source(recording)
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
