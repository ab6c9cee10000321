"""Decodes the pictures that are wanted and as few others as the codec allows, and scales them."""

import itertools
from collections.abc import Iterator, Sequence

import av
import numpy as np
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter

from cuefuse.arrays import Array
from cuefuse.media.index import PictureIndex
from cuefuse.media.source import Source
from cuefuse.media.wants import Frame, Frames
from cuefuse.timeline.intervals import runs


def frames(
    source: Source, stream: av.VideoStream, index: PictureIndex, wanted: Array, wants: Sequence[Frames], threads: int
) -> Iterator[tuple[Frame, ...]]:
    """The wanted pictures in order of time, in each want's size and colours."""
    decoder = stream.codec_context
    decoder.thread_type, decoder.thread_count = av.codec.context.ThreadType.AUTO, threads
    if wants[0].draft:
        decoder.options = {"skip_loop_filter": "all", "flags2": "+fast"}
    aspect = (stream.width or 16) / (stream.height or 9) * float(stream.sample_aspect_ratio or 1)
    scalers = [_Scaler(want, aspect) for want in wants]
    latest = -np.inf
    for number, picture in _decoded(source, stream, index, wanted):
        if 0 <= number < len(wanted) and wanted[number] and index.times[number] > latest:
            latest = float(index.times[number])
            yield tuple(Frame(max(latest, 0.0), scale(picture), bool(index.keys[number])) for scale in scalers)


def _decoded(
    source: Source, stream: av.VideoStream, index: PictureIndex, wanted: Array
) -> Iterator[tuple[int, av.VideoFrame]]:
    """Pictures with their numbers in the index. Each run of needed packets starts from an empty decoder."""
    decoder = stream.codec_context
    packets, position = source.packets([stream]), 0
    for first, stop in runs(index.needed_for(wanted)[index.of_packet]).tolist():
        run = (packet for _, packet in itertools.islice(packets, first - position, stop - position))
        numbers = index.of_packet[first:stop].tolist()
        shown, position = numbers[0] - 1, stop
        for number, packet in itertools.chain(zip(numbers, run, strict=False), [(numbers[-1], None)]):
            if packet is not None:
                packet.pts = packet.dts = number  # the decoder hands these on to the picture
                decoder.skip_frame = "NONREF" if index.stamped and not wanted[number] else "DEFAULT"
            for picture in source.decode(stream, packet, index.times[number]):
                if index.stamped and picture.pts is not None:
                    shown = picture.pts
                else:
                    shown = shown + 1 if picture.dts is None else picture.dts - decoder.reorder_depth
                yield shown, picture
        decoder.flush_buffers()


class _Scaler:
    """Gives every picture the shape that the stream starts with, even if its size changes on the way."""

    def __init__(self, want: Frames, aspect: float) -> None:
        self._width, self._aspect = want.width, aspect
        self._format = "rgb24" if want.colour == "rgb" else "gray"
        self._scale, self._blend_fields = VideoReformatter(), VideoReformatter()

    def __call__(self, picture: av.VideoFrame) -> Array:
        turns = round(picture.rotation / 90) % 4
        other = max(round(self._width * (self._aspect if turns % 2 else 1 / self._aspect)), 1)
        width, height = (other, self._width) if turns % 2 else (self._width, other)
        if picture.interlaced_frame and height > picture.height // 2:
            picture = self._blend_fields.reformat(picture, height=picture.height // 2, threads=1)
        scaled = self._scale.reformat(
            picture,
            width,
            height,
            self._format,
            interpolation=Interpolation.AREA,
            dst_color_range=ColorRange.JPEG,
            threads=1,
        )
        return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), turns))
