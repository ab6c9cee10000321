"""A recording's files, opened on behalf of extractors."""

import logging
import math
from dataclasses import asdict
from functools import cached_property, lru_cache
from importlib.metadata import distributions
from pathlib import Path

from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.base.version import __version__
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.keys import code_key, file_digest
from cuefuse.io.exchange.reading import read_transcript, reader_entries
from cuefuse.io.media.file import Media
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.streams import Captions, Channel, Frames, MediaInfo, Packets, Sound
from cuefuse.plugin.wants import Chat, Package, Sidecar, Transcript, Want
from cuefuse.timeline.tracks import Text

log = logging.getLogger(__name__)

DECODING_VERSION = 2
"""Raise it when the same media comes to decode differently: every track made from media is keyed on it."""
MAX_HOURS = 100


@lru_cache(maxsize=1)
def _media(path: Path, sound_track: int | None, channel: Channel | None, stamp: object) -> Media:
    """Choosing a preset and running it each open the recording, and share one survey of it."""
    return Media(path, sound_track=sound_track, channel=channel)


class Source:
    """Says which wants a recording can meet, and what the answer to each depends on."""

    def __init__(self, recording: Recording, cache: Cache, registry: Registry) -> None:
        self.recording = recording
        self._cache = cache
        self._registry = registry

    @cached_property
    def media(self) -> Media:
        path = self.recording.media
        assert path is not None
        return _media(path, self.recording.sound_track, self.recording.channel, file_stamp(path))

    @cached_property
    def transcript(self) -> Text:
        path = self.recording.transcript
        assert path is not None
        media = self.info if self.recording.media else MediaInfo(duration=math.inf)
        text = read_transcript(path, registry=self._registry, encoding=self.recording.encoding, media=media)
        if self.recording.media and not len(text):
            log.warning("%s is not used for %s: it holds no words.", path, self.recording.media.name)
        return text

    @cached_property
    def media_key(self) -> str | None:
        path, heard = self.recording.media, (self.recording.sound_track, self.recording.channel)
        return (
            key_of(DECODING_VERSION, file_digest(path, self._cache, lambda: self.media.probe()), heard)
            if path
            else None
        )

    @cached_property
    def transcript_key(self) -> str | None:
        if not (path := self.recording.transcript):
            return None
        readers = [code_key(entry) for entry in reader_entries(path, self._registry)]
        clock = self.recording.media and (self.info.duration, self.info.frame_rate, self.info.timecode)
        return key_of(__version__, file_digest(path, self._cache), path.suffix, self.recording.encoding, readers, clock)

    @cached_property
    def info(self) -> MediaInfo:
        """Without media, the recording ends with the transcript's last words."""

        def probe() -> dict[str, object]:
            if self.recording.media:
                return asdict(self.media.probe())
            if not len(self.transcript):
                raise CuefuseError(f"{self.recording.path}: holds no timed words.")
            return {"duration": float(self.transcript.ends.max())}

        info = MediaInfo(**self._cache.remember("facts", key_of("info", self.media_key or self.transcript_key), probe))
        if info.duration > MAX_HOURS * 3600:
            raise CuefuseError(
                f"{self.recording.path}: its times run to {info.duration / 3600:.0f} hours; the limit is {MAX_HOURS}."
            )
        for note in info.notes:
            log.warning("%s: %s.", self.recording.path, note)
        return info

    def sidecar(self, suffix: str) -> Path | None:
        return self.recording.sidecar(suffix)

    def key_for(self, want: Want) -> str | None:
        """What the answer to a want of the files depends on; None when the recording cannot meet it."""
        match want:
            case Transcript():
                return self.transcript_key
            case Sidecar(suffix=suffix):
                path = self.sidecar(suffix)
                return key_of(file_digest(path, self._cache), self.recording.encoding) if path else None
            case Package(name=name):
                return next((found.version for found in distributions(name=name)), None)
            case Chat():
                return key_of(llm.name, llm.url) if (llm := self.recording.llm) else None
            case Sound():
                return self.media_key if self.info.has_sound else None
            case Frames() | Packets():
                return self.media_key if self.info.has_picture else None
            case Captions():
                return self.media_key if self.info.has_captions else None
        raise CuefuseError(f"{want!r} is not something that an extractor can want.")
