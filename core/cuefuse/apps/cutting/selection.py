"""Which of a source's streams a kind of file can hold, and how each is added to it."""

import io
from mmap import mmap
from pathlib import Path

import av
from av.container import OutputContainer
from av.stream import Discard, Disposition, Stream

from cuefuse.apps.cutting.file_types import FileType
from cuefuse.base.errors import CuefuseError
from cuefuse.io.media.checksum import ONES, crc32
from cuefuse.io.media.demuxer import Demuxer, language_of
from cuefuse.io.media.programmes import read_layout

_IN_TRANSPORT_STREAMS = ("dvb_subtitle", "dvb_teletext", "timed_id3", "klv", "smpte_2038", "bin_data")
"""FFmpeg writes any other subtitles or data there too, but as bytes that nothing reads."""
_KINDS = {"video": "picture", "audio": "sound track", "subtitle": "subtitles"}


class Selection:
    """`others` are further pictures, subtitles, data and attachments. `left_out` describes what does not fit."""

    def __init__(self, source: Demuxer, file_type: FileType, path: Path, *, has_picture: bool, exact: bool) -> None:
        self._file_type, self._teletext = file_type, source.teletext
        streams = [stream for stream in source.streams if not _needs_no_copy(stream)]
        self.picture = source.picture if file_type.picture_codec and has_picture else None
        self.sounds = [track for track in source.tracks if track in streams and track.codec_context.channels]
        if file_type.muxer in ("mp3", "flac", "wav") and source.sound:
            self.sounds = [source.sound]
        self.main: list[Stream] = [*filter(None, [self.picture]), *self.sounds]
        if not self.main:
            raise CuefuseError(f"{source.path}: has no sound to put in {path.name}.")
        for stream in self.main:
            if not (exact or self._holds(stream)):
                raise CuefuseError(
                    f"{path}: this kind of file cannot hold {self._codec_name(stream)}. "
                    "Write a .mkv file, or encode it again with --exact."
                )
        covers = [stream for stream in streams if stream.disposition & Disposition.attached_pic]
        self.covers = covers if file_type.muxer in ("mp3", "mp4", "flac", "ogg", "matroska") else []
        rest = [stream for stream in streams if stream not in [*self.main, *covers] and stream.type != "audio"]
        self.others = [s for s in rest if (s.type != "video" or self.picture) and self._holds(s)]
        kept = [*self.main, *self.covers, *self.others]
        self.left_out = [self._described(stream) for stream in streams if stream not in kept]

    def add_copy(self, stream: Stream, output: OutputContainer) -> Stream:
        """A stream of `output` that takes this one's packets as they are."""
        if stream.id in self._teletext:
            return output.add_mux_stream(self._codec_name(stream), time_base=stream.time_base)
        copy = output.add_stream_from_template(stream, opaque=True)
        if stream.type == "video" and self._file_type.is_mp4 and "mp4" in stream.container.format.name:
            # FFmpeg would choose hev1 for HEVC, which Apple's players refuse.
            copy.codec_context.codec_tag = stream.codec_context.codec_tag
        return copy

    def _holds(self, stream: Stream) -> bool:
        """Only the muxer knows, so it is tried on a header in memory."""
        muxer = self._file_type.muxer
        if stream.type not in ("video", "audio") and muxer == "mpegts":
            return self._codec_name(stream) in _IN_TRANSPORT_STREAMS
        if stream.type == "attachment":
            return muxer == "matroska"
        try:
            with av.open(io.BytesIO(), "w", muxer, container_options={"strict": "unofficial"}) as trial:
                self.add_copy(stream, trial)
                trial.start_encoding()
        except (ValueError, av.FFmpegError):
            return False
        return True

    def _codec_name(self, stream: Stream) -> str:
        if stream.codec_context:
            return stream.codec_context.codec.canonical_name
        if stream.id in self._teletext:
            return "dvb_teletext"  # PyAV has no decoder for it, and so no name
        return (isinstance(stream, av.stream.DataStream | av.stream.AttachmentStream) and stream.name) or "unknown"

    def _described(self, stream: Stream) -> str:
        kind = "cover" if stream.disposition & Disposition.attached_pic else _KINDS.get(stream.type, stream.type)
        return f"the {kind} ({', '.join(filter(None, [self._codec_name(stream), language_of(stream)]))})"

    def name_teletext_pages(self, copy: Path) -> None:
        """PyAV cannot tell the muxer which pages hold subtitles, so that is put into a finished copy's tables."""
        if not (descriptors := [self._teletext[stream.id] for stream in self.others if stream.id in self._teletext]):
            return
        with copy.open("r+b") as file, mmap(file.fileno(), 0) as data:
            old = read_layout(file).maps[0]
            new = old.section[:-4]
            for component, descriptor in zip((c for c in old.components() if c.teletext), descriptors, strict=False):
                if len(descriptor) == len(component.teletext):
                    new = new.replace(component.teletext, descriptor, 1)
            new, at = new + crc32(new, ONES).to_bytes(4), 0
            while (at := data.find(old.section, at + 1)) > 0:
                data[at : at + len(new)] = new


def _needs_no_copy(stream: Stream) -> bool:
    """MP4 has tracks for the old chapters and their images, and one for the timecode, which is made from its tag.

    A transport stream may announce streams that it never sends.
    """
    is_chapters = stream.discard == Discard.all or stream.disposition & Disposition.timed_thumbnails
    is_unused = (
        stream.type in ("audio", "video") and stream.container.format.name == "mpegts" and stream.start_time is None
    )
    return bool(is_chapters) or is_unused or (stream.type == "data" and "timecode" in stream.metadata)
