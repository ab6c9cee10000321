"""Puts packets on the recording's clock: zero-based and increasing, across wraps and joined captures."""

from dataclasses import dataclass

_STEP_BACK = 0.25
"""Decoding times never fall, so a fall of more than these seconds of jitter is a jump."""
_INTERLEAVE = 2.0
"""How many seconds apart sound and picture may lie where two captures meet."""


@dataclass
class _Position:
    offset: float
    last: float
    end: float


class Clock:
    """The offsets of streams that share a time base. A gap of up to `longest_gap` seconds is lost signal, and stays."""

    def __init__(self, origin: float, *, longest_gap: float) -> None:
        self.latest_offset = -origin
        self._longest_gap = longest_gap
        self.playhead = 0.0
        self._positions: dict[int, _Position] = {}

    def offset(self, stream: int, stamp: float, duration: float) -> float:
        """The seconds to add to the stream's next packet, which has this decoding time and duration in seconds."""
        position = self._positions.get(stream)
        if position is None:
            position = self._positions[stream] = _Position(self.latest_offset, -self._longest_gap, self.playhead)
        if not self._follows(stamp + position.offset, position.last - _STEP_BACK):
            # The first stream to meet a jump closes it, and the others follow, which keeps them in step.
            if position.offset == self.latest_offset or not self._follows(
                stamp + self.latest_offset, position.last - _INTERLEAVE
            ):
                self.latest_offset = position.end - stamp
            position.offset = self.latest_offset
        step = stamp + position.offset - position.last  # stands in where packets state no duration
        position.last = stamp + position.offset
        position.end = position.last + max(duration, step if step < _STEP_BACK else 0.0)
        self.playhead = max(self.playhead, position.end)
        return position.offset

    def is_near(self, time: float) -> bool:
        return abs(time - self.playhead) <= self._longest_gap

    def _follows(self, time: float, earliest: float) -> bool:
        return earliest <= time <= self.playhead + self._longest_gap
