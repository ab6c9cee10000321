"""What an extractor may ask of the media, and what it is handed. No media library is imported here."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Literal

from cuefuse.base.arrays import Array, Floats
from cuefuse.plugin.wants import Want

Channel = Literal["left", "right", "both"]


@dataclass(frozen=True, kw_only=True)
class Stream(Want):
    """A streamed decode. An extractor may want one. `over` and `at` name tracks that it also `Needs`.

    Only the spans of `over` are decoded, or only the moments at which the rows of `at` start. Where that track is
    absent, everything is.
    """

    over: str | None = None
    at: str | None = None

    def selection(self) -> Hashable:
        """Wants that select the same are served by one decode."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Sound(Stream):
    """Mono sound at `rate` samples a second."""

    rate: int = 16_000

    def selection(self) -> Hashable:
        return "sound", self.rate, self.over


@dataclass(frozen=True, kw_only=True)
class Frames(Stream):
    """Upright pictures with square pixels, `width` across: every frame, or key frames alone.

    `rate` keeps the first of them in each 1 / rate seconds. A moment of `at` gives the frame that is showing then, or
    with `keys_only` the last key frame; no frame comes twice. A `draft` is good for thumbnails only: it is decoded
    without the loop filter, and smaller or from fewer references where the codec allows.
    """

    width: int = 320
    colour: Literal["rgb", "gray"] = "rgb"
    rate: float | None = None
    keys_only: bool = False
    draft: bool = False

    def selection(self) -> Hashable:
        return "frames", self.rate, self.keys_only, self.draft, self.over, self.at


@dataclass(frozen=True)
class Packets(Want):
    """Every coded picture, which costs no decoding: a Series with the columns `bytes`, `key` and `between`.

    A picture is `between` when it is coded after one that is shown later (a B-frame).
    """


@dataclass(frozen=True)
class Captions(Want):
    """Captions carried inside the media, as a subtitle stream, teletext or EIA-608."""


@dataclass(frozen=True, eq=False)
class SoundBlock:
    """Float32 samples from `start` seconds on.

    Blocks are ten seconds long and follow one another without a gap from 0, with silence where the file has no sound,
    so sample i of the stream is at i / rate. They stop where the sound does. With `over`, that holds within each
    span.
    """

    start: float
    samples: Floats
    rate: int

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / self.rate


@dataclass(frozen=True, eq=False)
class Frame:
    """`pixels` is uint8 of shape (height, width, 3), or (height, width) for gray."""

    time: float
    pixels: Array
    key: bool = False


@dataclass(frozen=True, kw_only=True)
class MediaInfo:
    """What one pass over the packets tells, as JSON values. Cover art is not a picture. `notes` are for the user."""

    duration: float
    has_sound: bool = False
    has_picture: bool = False
    has_captions: bool = False
    frame_rate: float | None = None
    timecode: str | None = None
    notes: Sequence[str] = ()
