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

from cuefuse.apps.cutting.edit_list import EditList
from cuefuse.apps.cutting.file_types import FileType, chapter_comments, picture_comment
from cuefuse.apps.cutting.selection import Selection
from cuefuse.apps.cutting.streams import (
    PLAIN_SAMPLES,
    PacketCopier,
    PictureEncoder,
    SoundEncoder,
    StreamWriter,
    duplicate,
)
from cuefuse.apps.cutting.tags.copying import SourceTags
from cuefuse.apps.cutting.tags.mp4 import end_edit_lists
from cuefuse.base import progress
from cuefuse.base.errors import CuefuseError
from cuefuse.io.media.demuxer import RAW_TAGS, Demuxer, Packet
from cuefuse.io.media.file import Media
from cuefuse.io.media.pictures import decoded_pictures
from cuefuse.io.media.seeking import PacketReader
from cuefuse.io.outputs import Outputs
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
    edit: EditList
    chapters: Segments = field(default_factory=Segments)
    tags: Mapping[str, str] = field(default_factory=dict)


def write_copies(media: Media, copies: Sequence[Copy], file_type: FileType, files: Outputs, *, exact: bool) -> None:
    try:
        with ExitStack() as stack:
            scratches = [stack.enter_context(files.replacing(copy.path, media=True)) for copy in copies]
            source = _Input(media, stack.enter_context(media.open(*media.mix().tracks[:1])), copies, file_type, exact)
            waiting = sorted(zip(copies, scratches, strict=True), key=lambda pair: -pair[0].edit.stored_from)
            outputs: list[_Output] = []
            reached: dict[int, float] = {}
            advance = stack.enter_context(progress.task("cut", media.probe().duration))
            for time, stream, item in source.items():
                while waiting and time > waiting[-1][0].edit.stored_from - _OVERLAP:
                    outputs.append(_Output(source, *waiting.pop(), stack))
                for output in outputs:
                    output.write(time, stream, item)
                if stream in source.streams.main:
                    reached[stream.index] = time
                    while outputs and min(reached.values()) > outputs[0].copy.edit.kept[-1, 1] + _OVERLAP:
                        outputs.pop(0).close()
                    advance(time)
                if not (outputs or waiting):
                    break
            for output in [*outputs, *(_Output(source, *pair, stack) for pair in waiting)]:
                output.close()
            if lost := source.streams.left_out + [f"the tag {name}" for name in source.tags.missing_from(scratches[0])]:
                log.warning("%s cannot hold, and so leaves out: %s.", copies[0].path, ", ".join(lost))
    except av.FFmpegError as error:
        advice = "" if exact else " Try a .mkv file, or --exact."
        raise CuefuseError(f"{copies[0].path}: cannot be made from {media.path}: {error.strerror}.{advice}") from error


class _Input:
    """The streams that go into the copies, as packets or, where they are encoded again, as frames."""

    def __init__(self, media: Media, source: Demuxer, copies: Sequence[Copy], file_type: FileType, exact: bool) -> None:
        self.media, self.file_type, self._source, self._exact = media, file_type, source, exact
        self.rotation = 0
        self.covers: list[Packet] = []
        self.cues: list[tuple[float, Packet]] = []
        """The subtitles that are still showing, for a copy that starts under them."""
        self._kept = union(*np.concatenate([copy.edit.kept for copy in copies]).T)
        self._is_whole = len(copies) == 1 and copies[0].edit.duration >= media.probe().duration
        self.streams = Selection(source, file_type, copies[0].path, has_picture=media.probe().has_picture, exact=exact)
        self.tags = SourceTags(
            source, file_type.muxer, is_altered=exact or not self._is_whole, is_retitled=bool(copies[0].tags)
        )

    def is_encoded(self, stream: Stream) -> bool:
        """FLAC frames carry their place in the file, and neither they nor plain samples lose by being cut exactly."""
        is_lossless = stream.type == "audio" and stream.codec_context.name.startswith(("flac", *PLAIN_SAMPLES))
        if is_lossless and not self._is_whole:
            return True
        return self._exact and stream in self.streams.main

    def items(self) -> Iterator[tuple[float, Stream, Any]]:
        if self.streams.picture and self._exact:
            frames, packets = self._frames(self.streams.picture), self._packets(self.streams.sounds)
            return heapq.merge(frames, packets, key=lambda item: item[0])
        return self._packets(self.streams.main)

    def _packets(self, main: Sequence[Stream]) -> Iterator[tuple[float, Stream, Any]]:
        encoded = {stream.index: stream for stream in self.streams.sounds if self.is_encoded(stream)}
        for time, packet in self._source.packets([*self.streams.covers, *main, *self.streams.others]):
            if packet.stream in self.streams.covers:
                self.covers.append(packet)  # these come first
            elif sound := encoded.get(packet.stream_index):
                for frame in self._source.decode(sound, packet, time):
                    yield time if frame.time is None else frame.time, sound, frame
            else:
                yield time, packet.stream, packet
                if packet.stream.type == "subtitle":
                    showing = [(start, cue) for start, cue in self.cues if start + _length(cue) > time - _OVERLAP]
                    self.cues = [*showing, (time, packet)]

    def _frames(self, stream: Stream) -> Iterator[tuple[float, Stream, Any]]:
        index = self.media.index()
        with PacketReader(self.media.open, index) as reader:
            for number, frame in decoded_pictures(reader, index, index.select(Frames(), self._kept, None)):
                self.rotation = frame.rotation
                yield float(index.times[number]), stream, frame


def _length(packet: Packet) -> float:
    return (packet.duration or 0) * float(packet.time_base)


class _Output:
    def __init__(self, source: _Input, copy: Copy, scratch: Path, stack: ExitStack) -> None:
        self.copy, self._source, self._scratch, file_type, tags = copy, source, scratch, source.file_type, source.tags
        chapters = file_type.chapter_list(copy.chapters, copy.path)
        options = file_type.options_for(chapters, tags.id3_version)
        # An absolute path cannot be taken for a URL.
        self._output: OutputContainer = stack.enter_context(
            av.open(str(scratch.absolute()), "w", file_type.muxer, container_options=options, **RAW_TAGS)
        )
        self._writers = {stream.index: self._writer(stream) for stream in source.streams.main + source.streams.others}
        # Ogg keeps a file's tags on its stream.
        tagged = self._output.streams[0] if file_type.muxer == "ogg" else self._output
        tagged.metadata.update({**tags.metadata, **copy.tags, **tags.placeholder()})
        if file_type.has_comments:
            tagged.metadata.update(chapter_comments(chapters))
        else:
            self._output.set_chapters(chapters)
        is_cover_a_tag = tags.are_moved and file_type.muxer != "matroska"
        covers = [packet for cover in source.covers if not is_cover_a_tag and (packet := self._cover(cover))]
        self._output.start_encoding()
        self._output.mux(covers)
        for time, cue in source.cues:
            self.write(time, cue.stream, cue)

    def _writer(self, stream: Stream) -> StreamWriter:
        source, output, edit, file_type = self._source, self._output, self.copy.edit, self._source.file_type
        writer: StreamWriter
        if source.is_encoded(stream) and isinstance(stream, av.AudioStream):
            writer = SoundEncoder(stream, output, edit, file_type.sound_codec)
        elif source.is_encoded(stream) and isinstance(stream, av.VideoStream) and file_type.picture_codec:
            writer = PictureEncoder(stream, output, edit, file_type.picture_codec, source.rotation)
        else:
            writer = PacketCopier(stream, source.streams.add_copy(stream, output), edit, source.media.probe().duration)
        writer.stream.metadata.update(source.tags.of_stream(stream))
        writer.stream.disposition = stream.disposition
        return writer

    def _cover(self, cover: Packet) -> "Packet | None":
        """Add the cover art as this kind of file holds it. If that is as a stream, there is a packet to write."""
        muxer, output = self._source.file_type.muxer, self._output
        kind = {"mjpeg": "jpeg"}.get(name := cover.stream.codec_context.codec.canonical_name, name)
        if muxer == "matroska":
            output.add_attachment(cover.stream.metadata.get("filename", f"cover.{kind}"), f"image/{kind}", bytes(cover))
        elif muxer == "ogg":
            output.streams[0].metadata["METADATA_BLOCK_PICTURE"] = picture_comment(bytes(cover), f"image/{kind}")
        else:
            stream = output.add_stream_from_template(cover.stream, opaque=True)
            stream.metadata.update(cover.stream.metadata)
            stream.disposition = Disposition.attached_pic
            packet = duplicate(cover, stream)
            packet.pts = packet.dts = 0
            return packet
        return None

    def write(self, time: float, stream: Stream, item: Any) -> None:
        self._output.mux(list(self._writers[stream.index].packets_for(time, item)))

    def close(self) -> None:
        for writer in self._writers.values():
            self._output.mux(list(writer.flush()))
        self._output.close()
        self._writers.clear()
        self._source.streams.name_teletext_pages(self._scratch)
        if self.copy.edit.lead_out:
            end_edit_lists(self._scratch, self.copy.edit.duration)
        self._source.tags.move_into(self._scratch, float(self.copy.edit.kept[0, 0]))
