"""Times as people type them, and as files spell them."""

import re

MAX_SECONDS = 1000 * 3600

_CLOCK = re.compile(r"(?:(\d{1,4}):)?(\d{1,6}):([0-5]?\d(?:[.,]\d+)?)(?:\s*([ap])\.?m\.?)?", re.IGNORECASE)
_SECONDS = re.compile(r"\d{1,12}(?:[.,]\d*)?")
_TIMECODE = re.compile(r"(\d\d)[:;](\d\d)[:;](\d\d)([:;.,])(\d{2,3})")
_AMOUNT = r"(\d{1,9}(?:[.,]\d+)?)\s*"
_UNITS = re.compile(
    rf"(?:{_AMOUNT}(?:h|hrs?|hours?)\s*)?(?:{_AMOUNT}(?:m|mins?|minutes?)\s*)?(?:{_AMOUNT}(?:s|secs?|seconds?))?",
    re.IGNORECASE,
)


def clock_seconds(text: str) -> float | None:
    """The seconds in "1:02:03.5", "62:03", "1h 2m 3s" or a spreadsheet's "12:02:03 AM". None for anything else."""
    match = _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)
    if not text or not match:
        return None
    hours, minutes, seconds = (float((part or "0").replace(",", ".")) for part in match.groups()[:3])
    if match.re is _CLOCK and match[1] and minutes >= 60:
        return None
    if match.re is _CLOCK and match[4]:
        if not match[1]:  # a time of day without its seconds has lost the precision that a label needs
            return None
        hours = hours % 12 + (12 if match[4].lower() == "p" else 0)
    return round(hours * 3600 + minutes * 60 + seconds, 9)


def typed_seconds(text: str) -> float | None:
    """Seconds from a plain number, with either decimal mark, or from a clock time."""
    return float(text.replace(",", ".")) if _SECONDS.fullmatch(text) else clock_seconds(text)


def timecode_frames(timecode: str, nominal_rate: int) -> int | None:
    """The frames before a SMPTE timecode. With ";" before its frames it is drop-frame, which skips some numbers."""
    match = _TIMECODE.fullmatch(timecode)
    if not match:
        return None
    minutes = int(match[1]) * 60 + int(match[2])
    skipped = 0 if match[4] == ":" else nominal_rate // 15 * (minutes - minutes // 10)
    return (minutes * 60 + int(match[3])) * nominal_rate + int(match[5]) - skipped


def programme_start(first: float, *, hour: float = 3600) -> float:
    """Masters start on a whole hour of timecode, usually 01 or 10, after up to two minutes of leader.

    `first` is the first time in the file, and `hour` the seconds that an hour of its timecode lasts.
    """
    return int((first + 0.1) / hour + 2 / 60) * hour  # 58:00:00 may be rounded down, or lose two dropped frames


def seconds_text(seconds: float) -> str:
    """To the millisecond, as every writer gives times."""
    return f"{seconds:.3f}"


def milliseconds(seconds: float) -> int:
    return round(round(seconds, 3) * 1000)


def timestamp(seconds: float, *, decimal_mark: str = ".") -> str:
    """01:02:03.500"""
    whole, fraction = divmod(milliseconds(seconds), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{decimal_mark}{fraction:03}"
