"""Readers and writers of transcripts, labels and results. They see text, never a file."""

import re
from abc import abstractmethod
from typing import ClassVar, Literal, TypeAlias

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import decoded
from cuefuse.plugin.base import Plugin
from cuefuse.timeline.segments import Segment, Segments
from cuefuse.timeline.tracks import Series, Text, Track

Content: TypeAlias = Literal["labels", "transcript"]


class Reader(Plugin):
    """Reads labels, a transcript or both. The text has "\\n" line ends.

    One that reads timecodes declares a setting `frame_rate`, which is given the recording's. It keeps their times,
    and puts the time of the programme's first frame in `meta["programme_start"]`.
    """

    kind = "reader"
    suffixes: ClassVar[tuple[str, ...]]
    """The endings of the files that it may be offered, in lower case, such as ".txt"."""
    signature: ClassVar[str] = ""
    """A pattern that is found in its files, and not in others with the same suffix."""
    opening_bytes: ClassVar[int] = 2**18
    """How much of a file `content` needs to be shown."""
    is_binary: ClassVar[bool] = False
    """Whether its files mean nothing until `decode` has seen the whole."""

    def decode(self, data: bytes, encoding: str | None) -> str:
        """The text that the other methods are given. `encoding` is the one that the user named."""
        return decoded(data, encoding)

    def content(self, text: str) -> Content | None:
        """What the text holds, or None when it is in another format with the same suffix.

        It may be shown only the opening of the file. Write it if the format can hold either kind.
        """
        holds: Content = "transcript" if type(self).labels is Reader.labels else "labels"
        return holds if re.search(self.signature, text) else None

    def labels(self, text: str) -> Segments:
        """Give each segment its `line`, and an infinite end where the file gives none: it then runs to the next."""
        raise CuefuseError(f"the {self.name} format holds no labels.")

    def transcript(self, text: str) -> Text:
        raise CuefuseError(f"the {self.name} format holds no transcript.")


class Writer(Plugin):
    """Writes segments or a track."""

    kind = "writer"
    suffix: ClassVar[str]
    """What follows a recording's id in a default file name. It must not pass for a transcript or for labels."""
    open_ended: ClassVar[bool] = False
    """Whether the format can leave out an end. If not, every end that it is given is finite."""

    @abstractmethod
    def segments(self, segments: Segments) -> str:
        """The whole file."""

    def track(self, track: Track) -> str:
        """By default a segment for each row, with the row in words as its label."""
        rows = zip(track.starts.tolist(), track.stops.tolist(), row_labels(track), strict=True)
        return self.segments(Segments((Segment(*row) for row in rows), meta=track.meta))


def row_labels(track: Track) -> list[str]:
    """Each row in words: its text or label, or else its (first) value. An unknown value is empty."""
    if isinstance(track, Text):
        return list(track.texts)
    if isinstance(track, Series):
        return [number_text(value) for value in track.values[:, 0].tolist()]
    columns = track.to_state()
    return [label or number_text(value) for label, value in zip(columns["labels"], columns["values"], strict=True)]


def number_text(value: float) -> str:
    return f"{value:.7g}" if value == value else ""
