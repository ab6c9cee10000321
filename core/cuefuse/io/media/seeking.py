"""Reads runs of the picture's packets, and jumps over what lies between them where the file allows."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from itertools import chain, islice

import av

from cuefuse.io.media.demuxer import Demuxer, Packet
from cuefuse.io.media.index import PictureIndex

Opener = Callable[[], AbstractContextManager[Demuxer]]

_WORTH_A_JUMP, _FURTHEST_SHORT = 40, 1000
"""Counts of packets."""
_REORDERING = 0.3
"""Seconds by which a picture may be coded before it is shown."""


class PacketReader(ExitStack):
    """A jump goes by time, which a file may get wrong, so it counts only if it finds the packet at its known byte.

    After one that does not, the file is opened again and read straight through.
    """

    def __init__(self, open: Opener, index: PictureIndex) -> None:
        super().__init__()
        self._open, self._index, self._jumps = open, index, True
        self.source = self._from_the_start()

    def _from_the_start(self) -> Demuxer:
        source = self.enter_context(self._open())
        self._packets, self._next = source.picture_packets(), 0
        return source

    def run(self, first: int, stop: int) -> Iterator[Packet]:
        """The packets of these numbers. Runs are asked for in order, and each is read to its end."""
        if self._jumps and first - self._next >= _WORTH_A_JUMP and self._index.positions[first] > 0:
            self._jumps = self._jump_to(first)
            if not self._jumps:
                self._from_the_start()
        skipped, self._next = first - self._next, stop
        return islice(self._packets, skipped, skipped + stop - first)

    def _jump_to(self, number: int) -> bool:
        source, index = self.source, self._index
        assert source.picture
        time = index.times[index.of_packet[number]] + source.origin - _REORDERING
        with suppress(av.FFmpegError):
            source.container.seek(round(time / (source.picture.time_base or 1)), stream=source.picture)
            packets = source.picture_packets()
            for packet in islice(packets, _FURTHEST_SHORT):
                if packet.pos == index.positions[number] and packet.is_keyframe:
                    self._packets, self._next = chain([packet], packets), number
                    return True
        return False
