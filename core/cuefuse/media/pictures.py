"""Decodes the pictures that are wanted and as few others as the codec allows, and scales them."""

from collections.abc import Iterator, Sequence

import av
import numpy as np
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter

from cuefuse.arrays import Array
from cuefuse.media.index import PictureIndex
from cuefuse.media.source import Source
from cuefuse.media.wants import Frame, Frames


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
    keys = dict(zip(index.times[wanted].tolist(), index.keys[wanted].tolist(), strict=True))
    tick, latest = float(stream.time_base or 0), -np.inf
    for picture in _decoded(source, stream, wanted, index.needed_for(wanted)):
        time = (picture.pts or 0) * tick
        if time in keys and time > latest:
            latest = time
            yield tuple(Frame(max(time, 0.0), scale(picture), keys[time]) for scale in scalers)


def _decoded(source: Source, stream: av.VideoStream, wanted: Array, needed: Array) -> Iterator[av.VideoFrame]:
    decoder = stream.codec_context
    ends_run = needed & ~np.r_[needed[1:], False]
    count = np.flatnonzero(needed).max(initial=-1) + 1
    for number, (time, packet) in zip(range(count), source.packets([stream]), strict=False):
        if needed[number]:
            decoder.skip_frame = "DEFAULT" if wanted[number] else "NONREF"
            yield from source.decode(stream, packet, time)
        if ends_run[number]:
            yield from source.decode(stream, None, time)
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
