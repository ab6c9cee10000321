"""Writes any number of copies in one pass over the source. None takes its name until all are whole."""

import heapq
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import OutputContainer
from av.stream import Disposition, Stream

from cuefuse.apps.cutting.carriers import Carrier, PacketCopier, PictureEncoder, SoundEncoder, duplicate
from cuefuse.apps.cutting.containers import Container, chapter_comments, picture_comment, tags_for_a_part
from cuefuse.apps.cutting.edit import Edit
from cuefuse.base import progress
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import replacing
from cuefuse.io.media.file import Media
from cuefuse.io.media.pictures import decoded_pictures
from cuefuse.io.media.source import Packet, Source
from cuefuse.plugin.streams import Frames
from cuefuse.timeline.intervals import union
from cuefuse.timeline.segments import Segments

log = logging.getLogger(__name__)

_OVERLAP = 2.0
"""Packets come a little out of order, so a copy listens for these seconds beyond its ends."""


@dataclass(frozen=True, eq=False)
class Copy:
    """`chapters` are on the copy's clock, and `tags` replace the source's."""

    path: Path
    edit: Edit
    chapters: Segments = field(default_factory=Segments)
    tags: Mapping[str, str] = field(default_factory=dict)


def write_copies(media: Media, copies: Sequence[Copy], container: Container, *, exact: bool) -> None:
    try:
        with ExitStack() as stack:
            scratches = [stack.enter_context(replacing(copy.path)) for copy in copies]
            reader = _Reader(media, stack.enter_context(media.open()), copies, container, exact)
            waiting = sorted(zip(copies, scratches, strict=True), key=lambda pair: -pair[0].edit.stored_from)
            writers: list[_Writer] = []
            reached: dict[int, float] = {}
            advance = stack.enter_context(progress.task("cut", media.probe().duration))
            for time, stream, item in reader.items():
                while waiting and time > waiting[-1][0].edit.stored_from - _OVERLAP:
                    writers.append(_Writer(reader, *waiting.pop(), stack))
                for writer in writers:
                    writer.write(time, stream, item)
                if stream.type != "subtitle":
                    reached[stream.index] = time
                    while writers and min(reached.values()) > writers[0].copy.edit.kept[-1, 1] + _OVERLAP:
                        writers.pop(0).close()
                    advance(time)
                if not (writers or waiting):
                    break
            for writer in [*writers, *(_Writer(reader, *pair, stack) for pair in waiting)]:
                writer.close()
    except av.FFmpegError as error:
        advice = "" if exact else " Try a .mkv file, or --exact."
        raise CuefuseError(f"{copies[0].path}: cannot be made from {media.path}: {error.strerror}.{advice}") from error


class _Reader:
    """The streams that go into the copies, as packets or, where they are encoded again, as frames."""

    def __init__(self, media: Media, source: Source, copies: Sequence[Copy], container: Container, exact: bool) -> None:
        self.media, self.source, self.container, self.exact = media, source, container, exact
        self.rotation = 0
        self.cover_packets: list[Packet] = []
        self._kept = union(*np.concatenate([copy.edit.kept for copy in copies]).T)
        self.is_whole = len(copies) == 1 and copies[0].edit.duration >= media.probe().duration
        streams, is_ogg = source.container.streams, source.container.format.name == "ogg"
        self.picture = source.picture if container.picture_codec and media.probe().has_picture else None
        self.sounds = [stream for stream in streams.audio if stream.codec_context and stream.channels]
        if container.muxer in ("mp3", "flac", "wav") and source.sound:
            self.sounds = [source.sound]
        if not (self.picture or self.sounds):
            raise CuefuseError(f"{media.path}: has no sound to put in {copies[0].path.name}.")
        self.tags = source.container.metadata | (self.sounds[0].metadata if is_ogg and self.sounds else {})
        self.covers = [stream for stream in streams.video if stream.disposition & Disposition.attached_pic]
        self.subtitles = [stream for stream in streams.subtitles if stream.codec_context and container.picture_codec]

    def is_encoded(self, stream: Stream) -> bool:
        """FLAC frames carry their place in the file, and neither they nor plain samples lose by being cut exactly."""
        if stream.type == "audio" and stream.codec.name.startswith(("flac", "pcm_s")) and not self.is_whole:
            return True
        return self.exact and stream.type != "subtitle"

    def items(self) -> Iterator[tuple[float, Stream, Any]]:
        if self.picture and self.exact:
            return heapq.merge(self._frames(self.picture), self._packets(), key=lambda item: item[0])
        return self._packets(*filter(None, [self.picture]))

    def _packets(self, *more: Stream) -> Iterator[tuple[float, Stream, Any]]:
        encoded = {stream.index: stream for stream in self.sounds if self.is_encoded(stream)}
        for time, packet in self.source.packets([*self.covers, *self.sounds, *self.subtitles, *more]):
            if packet.stream in self.covers:
                self.cover_packets.append(packet)  # these come first
            elif sound := encoded.get(packet.stream_index):
                for frame in self.source.decode(sound, packet, time):
                    yield time if frame.time is None else frame.time, sound, frame
            else:
                yield time, packet.stream, packet

    def _frames(self, stream: Stream) -> Iterator[tuple[float, Stream, Any]]:
        index = self.media.index()
        with self.media.open() as source:
            for number, frame in decoded_pictures(source, index, index.select(Frames(), self._kept, None)):
                self.rotation = frame.rotation
                yield float(index.times[number]), stream, frame


class _Writer:
    def __init__(self, reader: _Reader, copy: Copy, scratch: Path, stack: ExitStack) -> None:
        self.copy, self._reader, container = copy, reader, reader.container
        chapters = container.chapter_list(copy.chapters, copy.path)
        # An absolute path cannot be taken for a URL.
        self._output: OutputContainer = stack.enter_context(
            av.open(str(scratch.absolute()), "w", container.muxer, container_options=container.options_for(chapters))
        )
        self._output.metadata.update(self._tags(reader.tags))
        self._carriers: dict[int, Carrier] = {}
        for stream in filter(None, [reader.picture, *reader.sounds, *reader.subtitles]):
            if carrier := self._carrier(stream):
                self._carriers[stream.index] = carrier
                carrier.stream.metadata.update(self._tags(stream.metadata))
                carrier.stream.disposition = stream.disposition
        # Ogg keeps a file's tags on its stream.
        tagged = self._output.streams[0] if container.muxer == "ogg" else self._output
        tagged.metadata.update(copy.tags)
        if container.has_comments:
            tagged.metadata.update(chapter_comments(chapters))
        else:
            self._output.set_chapters(chapters)
        if container.muxer == "matroska":
            for attachment in reader.source.container.streams.attachments:
                self._output.add_stream_from_template(attachment)
        covers = [packet for cover in reader.cover_packets if (packet := self._cover(cover))]
        self._output.start_encoding()
        self._output.mux(covers)

    def _tags(self, tags: Mapping[str, str]) -> Mapping[str, str]:
        # FFmpeg writes its own `encoder`, and replacing one would shuffle the tags that name the chapters.
        tags = {key: value for key, value in tags.items() if key.lower() != "encoder"}
        return tags if self._reader.is_whole else tags_for_a_part(tags)

    def _carrier(self, stream: Stream) -> Carrier | None:
        reader, output, edit = self._reader, self._output, self.copy.edit
        if reader.is_encoded(stream) and isinstance(stream, av.AudioStream):
            return SoundEncoder(stream, output, edit, reader.container.sound_codec)
        if reader.is_encoded(stream) and isinstance(stream, av.VideoStream) and reader.container.picture_codec:
            return PictureEncoder(stream, output, edit, reader.container.picture_codec, reader.rotation)
        try:
            return PacketCopier(stream, output, edit, reader.media.probe().duration)
        except ValueError as error:
            cause = f"{self.copy.path}: this kind of file cannot hold {stream.codec.canonical_name}"
            if stream.type != "subtitle":
                raise CuefuseError(f"{cause}. Write a .mkv file, or encode it again with --exact.") from error
            log.warning("%s, so those subtitles are left out.", cause)
            return None

    def _cover(self, cover: Packet) -> "Packet | None":
        """Add the cover art as this kind of file holds it. If that is as a stream, there is a packet to write."""
        container, output = self._reader.container, self._output
        kind = {"mjpeg": "jpeg"}.get(name := cover.stream.codec.canonical_name, name)
        if container.muxer == "matroska":
            output.add_attachment(cover.stream.metadata.get("filename", f"cover.{kind}"), f"image/{kind}", bytes(cover))
        elif container.muxer == "ogg":
            output.streams[0].metadata["METADATA_BLOCK_PICTURE"] = picture_comment(bytes(cover), f"image/{kind}")
        elif container.muxer in ("mp3", "flac", "mp4"):
            stream = output.add_stream_from_template(cover.stream, opaque=True)
            stream.metadata.update(cover.stream.metadata)
            stream.disposition = Disposition.attached_pic
            packet = duplicate(cover, stream)
            packet.pts = packet.dts = 0
            return packet
        return None

    def write(self, time: float, stream: Stream, item: Any) -> None:
        if carrier := self._carriers.get(stream.index):
            self._output.mux(list(carrier.carry(time, item)))

    def close(self) -> None:
        for carrier in self._carriers.values():
            self._output.mux(list(carrier.finish()))
        self._output.close()
        self._carriers.clear()
