"""Reads a recording's channel, programme and air time out of its path."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.timeline.stories import Broadcast

PARTS = {
    "{channel}": r"(?P<channel>[^/]+?)",
    "{programme}": r"(?P<programme>[^/]+?)",
    "%Y": r"(?P<year>\d{4})",
    "%y": r"(?P<short_year>\d\d)",
    "%m": r"(?P<month>\d\d?)",
    "%d": r"(?P<day>\d\d?)",
    "%H": r"(?P<hour>\d\d?)",
    "%M": r"(?P<minute>\d\d)",
    "%S": r"(?P<second>\d\d)",
    "*": r"[^/]*?",
}
MOST_WILDCARDS = 6
TV_NEWS_ARCHIVE = "{channel}_%Y%m%d_%H%M%S_{programme}"
_ANY_DATE = re.compile(
    r"(?<!\d)(?P<year>(?:19|20)\d\d)(?P<mark>[-_.]?)(?P<month>\d\d)(?P=mark)(?P<day>\d\d)"
    r"(?:[-_ T]?(?P<hour>[01]\d|2[0-3])[-_.:h]?(?P<minute>[0-5]\d)(?:[-_.:m]?(?P<second>[0-5]\d))?)?(?!\d)"
)


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """It matches the end of a path, with or without the suffix."""
    pieces = re.split(r"(\{[^{}]*\}|%.|\*)", pattern.replace("\\", "/").replace("{program}", "{programme}"))
    parts = pieces[1::2]
    named = [part for part in parts if part != "*"]
    days = {"%m", "%d", "%Y"} & {part.replace("%y", "%Y") for part in parts}
    if not named or set(named) - set(PARTS) or len(set(named)) < len(named) or parts.count("*") > MOST_WILDCARDS:
        raise CuefuseError(f"{pattern}: a name pattern is made of {', '.join(PARTS)} and plain text, each part once.")
    if len(days) < 3 and any(part[0] == "%" for part in named):
        raise CuefuseError(f"{pattern}: a time in a name pattern needs its year, month and day: %Y, %m and %d.")
    body = "".join(PARTS[piece] if number % 2 else re.escape(piece) for number, piece in enumerate(pieces))
    return re.compile(rf"(?:^|/){body}$")


def by_pattern(pattern: str, *paths: Path) -> Broadcast | None:
    """From the first path that fits."""
    for path in paths:
        if found := compiled(pattern).search(path.as_posix()):
            channel, programme = (found.groupdict().get(name, "") for name in ("channel", "programme"))
            return Broadcast(channel.strip(), " ".join(programme.replace("_", " ").split()), _aired(found))
    return None


def by_custom(stem: Path) -> Broadcast:
    """The names of the Internet Archive's TV News, or else a date written year first anywhere in the name."""
    if (archived := by_pattern(TV_NEWS_ARCHIVE, stem)) and archived.aired:
        return archived
    return Broadcast(aired=next(filter(None, map(_aired, _ANY_DATE.finditer(stem.name))), None))


def _aired(found: re.Match[str]) -> date | None:
    parts = {name: text for name, text in found.groupdict().items() if text}
    with suppress(KeyError, ValueError):
        year = int(parts["year"]) if "year" in parts else datetime.strptime(parts["short_year"], "%y").year
        hour, minute, second = (int(parts.get(name, 0)) for name in ("hour", "minute", "second"))
        moment = datetime(year, int(parts["month"]), int(parts["day"]), hour, minute, second)
        return moment if "hour" in parts else moment.date()
    return None
