"""One extractor at work on one recording: what it is handed, and what becomes of its tracks."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

from cuefuse.base.digests import key_of
from cuefuse.base.errors import PluginError
from cuefuse.extraction.cache import Cache, Shelf, Stored
from cuefuse.extraction.source import Source
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.guard import as_plugin_error, checked_tracks
from cuefuse.plugin.streams import Captions, Frame, Frames, Packets, Sound, SoundBlock, Stream
from cuefuse.plugin.wants import Chat, Sidecar, Transcript, Want
from cuefuse.timeline.tracks import Series, Text, Track
from cuefuse.timeline.trackset import Tracks

T = TypeVar("T", bound=Track)


@dataclass(eq=False)
class Job:
    """The `Inputs` that an extractor sees. It is handed only what it declared, since the cache is keyed on that."""

    extractor: Extractor
    key: str
    tracks: Tracks
    source: Source
    cache: Cache
    threads: int = 1
    _items: Iterator[Any] = field(default_factory=lambda: iter(()))
    _chunks: list[str] = field(default_factory=list)

    @property
    def shelf(self) -> Shelf:
        return "transcripts" if self.extractor.precious else "tracks"

    @property
    def stream(self) -> Stream | None:
        """The decode that the extractor wants, if the recording can give it."""
        streams = (want for want in self.extractor.wants() if isinstance(want, Stream))
        return next((want for want in streams if self.source.key_for(want)), None)

    def run(self, items: Iterator[Any]) -> Stored:
        self._items = items
        began = time.monotonic()
        with as_plugin_error(self.extractor):
            tracks = checked_tracks(self.extractor, self.extractor.provides(), self.extractor.extract(self))
            state = {name: track.to_state() for name, track in sorted(tracks.items())}
            stored = self.cache.put(self.shelf, self.key, state, cost=time.monotonic() - began)
        if self._chunks and self.cache.get(self.shelf, self.key):
            for chunk in self._chunks:
                self.cache.forget("unfinished", chunk)
        return stored

    def _met(self, kind: type[Want]) -> bool:
        wants = [want for want in self.extractor.wants() if isinstance(want, kind)]
        if not wants:
            raise PluginError(f"the extractor {self.extractor.name!r} must declare {kind.__name__}() in wants().")
        return any(map(self.source.key_for, wants))

    @property
    def encoding(self) -> str | None:
        return self.source.recording.encoding

    def sound(self) -> Iterator[SoundBlock]:
        return self._items if self._met(Sound) else iter(())

    def frames(self) -> Iterator[Frame]:
        return self._items if self._met(Frames) else iter(())

    def packets(self) -> Series:
        return self.source.media.packets() if self._met(Packets) else Series([], [], ("bytes", "key"))

    def captions(self) -> Text:
        return self.source.media.captions() if self._met(Captions) else Text([], [], [])

    def transcript(self) -> Text:
        return self.source.transcript if self._met(Transcript) else Text([], [], [])

    def sidecar(self, suffix: str) -> Path | None:
        if not any(isinstance(want, Sidecar) and want.suffix == suffix for want in self.extractor.wants()):
            raise PluginError(f"the extractor {self.extractor.name!r} must declare Sidecar({suffix!r}) in wants().")
        return self.source.sidecar(suffix)

    def ask(self, prompt: str, schema: Mapping[str, Any]) -> str:
        if not (self._met(Chat) and (llm := self.source.recording.llm)):
            raise PluginError(f"the extractor {self.extractor.name!r} asks a language model, but none is named.")
        return llm.ask(prompt, schema)

    def checkpoint(self, chunk: int, compute: Callable[[], T]) -> T:
        self._chunks.append(key := key_of(self.key, chunk))
        return cast(T, Track.from_state(self.cache.remember("unfinished", key, lambda: compute().to_state())))
