"""Works out the parts of each story's record from its recording, one part at a time."""

import functools
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

import numpy as np

from cuefuse.base.arrays import State
from cuefuse.base.digests import key_of
from cuefuse.base.errors import CuefuseError, debugging
from cuefuse.base.version import __version__
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.source import Source
from cuefuse.io.media.key_frames import key_frames, picture_size
from cuefuse.io.recordings.broadcast import broadcast_of, tagged
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.guard import as_plugin_error
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.stories import PERSON, Broadcast, Describer, KeyFrame, Sentence
from cuefuse.timeline.tracks import Spans, Text, Track
from cuefuse.timeline.trackset import Tracks

log = logging.getLogger(__name__)

T = TypeVar("T")

BESIDE_PRESETS = Path("records", "tracks.yaml")
KEY_FRAME_WIDTH = 320
NO_TEXT = Text([], [], [])


class RecordSource(Protocol):
    """What a record needs of a model."""

    def tracks(self, given: Recording, names: Iterable[str], *, cache: Cache) -> Tracks: ...

    def summaries(self, given: Recording, segments: Segments, *, cache: Cache) -> Sequence[str]: ...

    def terms(self, given: Recording, segments: Segments, *, cache: Cache) -> Sequence[Sequence[str]]: ...


FindModel = Callable[[], RecordSource]


class RecordingDescriber(Describer):
    """`model` is called when words are first needed. A part that fails is left empty, with a warning."""

    has_recording = True

    def __init__(
        self, segments: Segments, recording: Recording, model: FindModel, cache: Cache, registry: Registry
    ) -> None:
        self._arguments = segments, recording, model, cache, registry
        self._given, self._recording, self._model, self._cache = segments, recording, functools.cache(model), cache
        self._source, self._registry = Source(recording, cache, registry), registry
        self._parts: dict[str, Any] = {}
        self.media, self.failed = recording.media, []

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._arguments, {"is_checked": self.is_checked}

    def duration(self) -> float | None:
        return self._part("length", lambda: self._source.info.duration)

    def broadcast(self) -> Broadcast:
        return self._part("broadcast", lambda: broadcast_of(self._recording, tagged(self._recording))) or Broadcast()

    def picture_size(self) -> tuple[int, int] | None:
        return self._part("picture size", lambda: picture_size(self._source.media)) if self._is_seen else None

    def summary(self, number: int) -> str:
        found = self._part("summaries", lambda: self._ask(self._model().summaries))
        return found[number] if found else ""

    def terms(self, number: int) -> Sequence[str]:
        found = self._part("key terms", lambda: self._ask(self._model().terms))
        return found[number] if found else ()

    def transcript(self, number: int) -> Sequence[Sentence]:
        said = self._within("transcript", number)
        speakers = said.speakers if any(self._text("transcript").speakers) or not len(said) else self._voices(said)
        return list(map(Sentence, said.starts.tolist(), said.ends.tolist(), speakers, said.texts))

    def names(self, number: int, kind: str) -> Sequence[str]:
        named = self._within("mentions", number)
        mentions = [name for name, label in zip(named.texts, named.labels, strict=True) if label == kind]
        spellings = {name.casefold(): name for name in reversed(mentions)}
        counts = Counter(spellings[name.casefold()] for name in mentions)
        for short in list(counts) if kind == PERSON else ():
            if fuller := [name for name in counts if f" {short} " in f" {name} " and name != short]:
                counts[fuller[0]] += counts.pop(short)  # "Merkel" is the "Angela Merkel" of the same story
        return [name for name, _ in counts.most_common()]

    def key_frame(self, number: int) -> KeyFrame | None:
        found = self._part("key frames", self._key_frames) if self._is_seen else None
        return KeyFrame(found[number][0], found[number][1].tobytes()) if found and found[number] else None

    def _ask(self, question: Callable[..., T]) -> T:
        return question(self._recording, self._given, cache=self._cache)

    def _part(self, name: str, work_out: Callable[[], T]) -> T | None:
        if name not in self._parts:
            try:
                with self._recording.named_in_errors(), as_plugin_error(name):
                    self._parts[name] = work_out()
            except CuefuseError as error:
                if debugging():
                    raise
                log.warning("%s The records go without their %s.", error, name)
                self._parts[name], self.failed = None, [*self.failed, name]
        return cast("T | None", self._parts[name])

    @property
    def _is_seen(self) -> bool:
        return bool(self.media and self.duration()) and self._source.info.has_picture

    def _key_frames(self) -> list[Any]:
        stretches = [(segment.start, segment.end) for segment in self._given.closed_at(self._source.info.duration)]

        def chosen() -> State:
            frames = key_frames(self._source.media, stretches, width=KEY_FRAME_WIDTH)
            return {"frames": [frame and (frame.time, np.frombuffer(frame.jpeg, np.uint8)) for frame in frames]}

        key = key_of("key frames", __version__, self._source.media_key, stretches)
        return list(self._cache.remember("tracks", key, chosen)["frames"])

    def _track(self, role: str) -> Track | None:
        name = record_tracks(self._registry)[role]
        return self._part(name, lambda: self._model().tracks(self._recording, [name], cache=self._cache).get(name))

    def _text(self, role: str) -> Text:
        return track if isinstance(track := self._track(role), Text) else NO_TEXT

    def _within(self, role: str, number: int) -> Text:
        """The rows whose middles lie in a segment, so that each is in one story."""
        text, segment = self._text(role), self._given[number]
        middles, is_last = (text.starts + text.ends) / 2, segment.end >= (self.duration() or 0)
        return text.take((middles >= segment.start) & ((middles < segment.end) | is_last))

    def _voices(self, said: Text) -> list[str]:
        """Where the transcript names nobody: the voice that is heard longest in each sentence."""
        if not isinstance(turns := self._track("voices"), Spans):
            return [""] * len(said)
        voices = []
        for start, end in zip(said.starts, said.ends, strict=True):
            heard, overlaps = dict[str, float](), np.minimum(turns.ends, end) - np.maximum(turns.starts, start)
            for turn in np.flatnonzero(overlaps > 0).tolist():
                heard[turns.labels[turn]] = heard.get(turns.labels[turn], 0.0) + overlaps[turn]
            voices.append(max(heard, key=heard.__getitem__, default=""))
        return voices


@functools.lru_cache(maxsize=1)
def record_tracks(registry: Registry) -> dict[str, str]:
    """The tracks that give a record its "transcript", its "mentions" of names and its "voices"."""
    if not (path := registry.beside_presets(BESIDE_PRESETS)):
        raise CuefuseError("no installed package says which tracks a story's record is made from.")
    return dict(YamlDocument.read(path).data)


def described(segments: Segments, recording: Recording, model: FindModel, cache: Cache, registry: Registry) -> Segments:
    """The same segments, whose `stories` are now records of this recording."""
    describer = RecordingDescriber(Segments(segments), recording, model, cache, registry)
    return Segments(segments, meta=segments.meta, describer=describer)


def described_labels(labels: Segments, recording: Recording, model: FindModel, registry: Registry) -> Segments:
    """As `described`. Labels count as checked unless they say otherwise, or give a model's confidences."""
    records = described(labels, recording, model, Cache(), registry)
    records.meta.setdefault("recording", recording.id)
    records.describer.is_checked = all(s.confidence is None and s.label_confidence is None for s in labels)
    return records
