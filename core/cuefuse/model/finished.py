"""Remembers finished results, so that a rerun need not open a recording even if its tracks were dropped."""

from collections.abc import Callable, Iterable

from cuefuse.base import bundle
from cuefuse.base.arrays import State
from cuefuse.base.digests import key_of
from cuefuse.config.config import Config
from cuefuse.config.normalising import plugins_in
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.keys import installation_key, plugin_key
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model import Model
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.wants import Chat, Package, Sidecar


class Finished:
    """The results of one choice of pipeline and model. Those of a model that cannot be saved are not remembered.

    `also_using` names any extractors that the results depend on besides the pipeline's.
    """

    def __init__(self, pipeline: Config, model: Model | None, also_using: Iterable[Extractor] = ()) -> None:
        self._pipeline = pipeline
        self._plugins = [*plugins_in(pipeline.spec), *pipeline.extractors(), *also_using]
        self.key: str | None = None
        if not pipeline.foreign():
            self.key = key_of(
                installation_key(pipeline.registry),
                [(model or pipeline).name, pipeline.preset, pipeline.to_data(), model and bundle.pack(model.state)],
                [plugin_key(plugin, pipeline.registry, Cache()) for plugin in self._plugins],
            )

    def remember(self, recording: Recording, asked: object, cache: Cache, compute: Callable[[], State]) -> State:
        """`asked` is whatever else the result depends on, as JSON values."""
        if self.key is None:
            return compute()
        extraction = self._pipeline.extraction(cache)
        source = extraction.source(recording)
        # A preset that is chosen later may read what an extra brings, once that is installed.
        of_extras = [track for e in self._pipeline.registry.entries if e.extra for track in e.provides or ()]
        plugins = [*self._plugins, *(extractor for track in of_extras for extractor in extraction.providers.of(track))]
        wants = [want for plugin in plugins if isinstance(plugin, Extractor) for want in plugin.wants()]
        sidecars = [source.key_for(want) for want in wants if isinstance(want, Sidecar | Package)]
        files = recording.id, str(recording.media), source.media_key, source.transcript_key, sidecars
        notes = source.info.notes  # asking for them says them, on a rerun too
        return cache.remember("facts", key_of(self.key, asked, files, notes, source.key_for(Chat())), compute)
