"""SMPTE timecodes, as video editors write them. They count frames, and do not say how many make a second."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import Field

from cuefuse import LineError, Reader, times

TIMECODE = r"\d\d?[:;]\d\d[:;]\d\d[:;]\d{2,3}"


class TimecodeReader(Reader):
    frame_rate: float | None = Field(None, description="For timecodes. It is the recording's, or that of --frame-rate.")


@dataclass(frozen=True)
class Timecodes:
    """The way in which one file counts."""

    rate: float
    drops: bool

    @classmethod
    def of(cls, codes: Iterable[tuple[str, int]], rate: float | None, *, drops: bool = False) -> "Timecodes":
        """From the file's timecodes with their lines. Drop-frame is 29.97 or 59.94, and whole seconds need no rate."""
        frames, code, line = max((int(re.split("[:;]", code)[-1]), code, line) for code, line in codes)
        drops = drops or ";" in code
        if drops and round(rate or 0) not in (30, 60):
            rate = 30 if frames < 30 else 60
        if not rate and frames:
            raise LineError(
                line,
                f"{code} counts frames, and the frame rate is not known. "
                "Give `cuefuse convert` the video with --media, or the rate, as in --frame-rate 25.",
            )
        rate = rate or 25
        if frames >= round(rate):
            raise LineError(line, f"{code} has too many frames for {rate:.5g} a second. Convert it with --frame-rate.")
        is_ntsc = drops or abs(rate * 1.001 / round(rate) - 1) < 0.0003
        return cls(round(rate) / 1.001 if is_ntsc else round(rate), drops)

    def seconds(self, code: str) -> float:
        hours, minutes, seconds, frames = re.split("[:;]", code)
        whole = f"{hours:0>2}:{minutes}:{seconds}{';' if self.drops else ':'}{frames}"
        return round((times.timecode_frames(whole, round(self.rate)) or 0) / self.rate, 6)

    def programme_start(self, starts: list[float]) -> float:
        """The whole hour that the first label is in, or that the leader before it runs up to."""
        hour = self.seconds("10:00:00:00") / 10
        start = times.programme_start(min(starts, default=0), hour=hour)
        is_led_in = any(abs(time - start) < 0.01 for time in starts)
        return round(start if is_led_in or start <= min(starts, default=0) else start - hour, 6)
