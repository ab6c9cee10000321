"""Decodes the pictures that are wanted, and as few others as the codec allows."""

import heapq
import itertools
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace

import av
import numpy as np

from cuefuse.base.arrays import Array
from cuefuse.io.media.index import PictureIndex
from cuefuse.io.media.scaling import Scaler
from cuefuse.io.media.seeking import Opener, PacketReader
from cuefuse.plugin.streams import Frame, Frames
from cuefuse.timeline.intervals import runs

Views = Generator[tuple[Frame, ...], None, None]

_MOST_LANES = 4
_MOST_INDEXED = 2_500_000
"""Pictures, over all lanes. Each lane opens the file, and FFmpeg keeps an MP4's whole index: 13 MB an hour."""
_SPARSE = 0.05
"""Each lane reads the whole file. Where less than this share of its bytes is decoded, that is much of the work."""
_BYTES_AHEAD = 32 * 2**20
_DRAFT_WIDTH = 256
"""Codecs that can (MPEG-2, DV, JPEG) decode a draft at a half, a quarter or an eighth of its size, down to this."""
_WORTH_A_TRIAL = 500


@dataclass(frozen=True, eq=False)
class PictureDecode:
    """One decode for several wants. With `anchors_suffice`, B-frames are left out even where others refer to them."""

    open: Opener
    index: PictureIndex
    wants: Sequence[Frames]
    anchors_suffice: bool = False

    def frames(self, wanted: Array, threads: int) -> Views:
        """The wanted pictures in order of time, in each want's size and colours.

        Groups of pictures stand alone, so they are dealt out to lanes, each with a decoder and a thread of its own.
        """
        decode = replace(self, anchors_suffice=self._passes_trial(wanted))
        is_sparse = self.index.sizes[self.index.needed_for(wanted)].sum() < _SPARSE * self.index.sizes.sum()
        most = min(threads // 2 if is_sparse else threads, _MOST_LANES, _MOST_INDEXED // max(len(wanted), 1))
        lanes = self.index.dealt(wanted, max(most, 1))
        depth = int(np.clip(_BYTES_AHEAD // sum(2 * want.width**2 for want in self.wants), 2, 256))
        with ExitStack() as stack:
            streams = [decode._lane(lane, 1 if is_sparse else threads // len(lanes)) for lane in lanes]
            streams = [stack.enter_context(closing(_ahead(s, depth) if threads > 1 else s)) for s in streams]
            yield from heapq.merge(*streams, key=lambda views: views[0].time)

    def _passes_trial(self, wanted: Array) -> bool:
        """Most encoders' P-frames owe nothing to B-frames. No header says so, but a busy stretch shows it."""
        if not self.wants[0].draft or np.sum(self.index.needed_for(wanted) & self.index.idle(wanted)) < _WORTH_A_TRIAL:
            return False
        sample = self.index.busy_anchors()
        full, quick = (list(replace(self, anchors_suffice=skips)._lane(sample, 1)) for skips in (False, True))
        same = (np.array_equal(a[0].pixels, b[0].pixels) for a, b in zip(full, quick, strict=True))
        return len(full) == len(quick) > 1 and all(same)

    def _lane(self, wanted: Array, threads: int) -> Views:
        with PacketReader(self.open, self.index) as reader:
            stream = reader.source.picture
            assert stream
            decoder = stream.codec_context
            aspect = (decoder.width or 16) / (decoder.height or 9) * float(stream.sample_aspect_ratio or 1)
            scalers = {want: Scaler(want, aspect) for want in self.wants}
            decoder.thread_type, decoder.thread_count = av.codec.context.ThreadType.AUTO, threads
            if self.wants[0].draft:
                halvings = min(max(decoder.width // _DRAFT_WIDTH, 1).bit_length() - 1, 3)
                decoder.options = {"skip_loop_filter": "all", "flags2": "+fast", "lowres": str(halvings)}
            for number, picture in decoded_pictures(reader, self.index, wanted, anchors_suffice=self.anchors_suffice):
                time, is_key = max(float(self.index.times[number]), 0.0), bool(self.index.keys[number])
                pixels = {want: scale(picture) for want, scale in scalers.items()}
                yield tuple(Frame(time, pixels[want].copy(), is_key) for want in self.wants)


def decoded_pictures(
    reader: PacketReader, index: PictureIndex, wanted: Array, *, anchors_suffice: bool = False
) -> Iterator[tuple[int, av.VideoFrame]]:
    """The wanted pictures in order of time, with their numbers in the index."""
    source, stream = reader.source, reader.source.picture
    assert stream
    decoder = stream.codec_context
    left_out = index.idle(wanted) & anchors_suffice
    latest = -np.inf
    needed = index.needed_for(wanted)
    needed[index.keys.argmax()] = True  # it may alone hold the headers, or name an old encoder whose bugs need undoing
    for first, stop in runs(needed[index.of_packet]).tolist():
        numbers = index.of_packet[first:stop].tolist()
        fed = (
            (number, packet)
            for number, packet in zip(numbers, reader.run(first, stop), strict=False)
            if not left_out[number]
        )
        shown = numbers[0] - 1
        for number, packet in itertools.chain(fed, [(numbers[-1], None)]):
            if packet is not None:
                packet.pts = packet.dts = number  # the decoder hands these on to the picture
                decoder.skip_frame = "NONREF" if index.stamped and not wanted[number] else "DEFAULT"
            for picture in source.decode(stream, packet, index.times[number]):
                if index.stamped and picture.pts is not None:
                    shown = picture.pts
                else:
                    shown = shown + 1 if picture.dts is None else picture.dts - decoder.reorder_depth
                if 0 <= shown < len(wanted) and wanted[shown] and index.times[shown] > latest:
                    latest = index.times[shown]
                    yield shown, picture
        decoder.flush_buffers()


def _ahead(views: Views, depth: int) -> Views:
    """The same items, made by another thread up to `depth` ahead."""
    with closing(views), ThreadPoolExecutor(1) as pool:
        coming = deque(pool.submit(next, views, None) for _ in range(depth))
        try:
            while item := coming.popleft().result():
                coming.append(pool.submit(next, views, None))
                yield item
        finally:
            pool.shutdown(cancel_futures=True)
