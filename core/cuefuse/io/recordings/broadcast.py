"""Where and when a recording was aired: from an index.csv, from its name, or from its tags."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from cuefuse.base.digests import file_stamp
from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.sheet import read_sheet
from cuefuse.io.media.file import Media
from cuefuse.io.recordings.air_times import air_time, puts_day_first
from cuefuse.io.recordings.file_set import FileSet
from cuefuse.io.recordings.index import ID_COLUMNS, INDEX_NAME
from cuefuse.io.recordings.name_patterns import by_custom, by_pattern
from cuefuse.timeline.stories import Broadcast

log = logging.getLogger(__name__)

Tags: TypeAlias = Sequence[str]
"""The channel, the programme and the time, as a media file's tags give them."""

COLUMNS = (
    ("channel", "station", "network"),
    ("programme", "program", "show", "series"),
    ("aired", "air_date", "broadcast_date", "date"),
    ("air_time", "time"),
)
TAGS = (
    ("network", "channel", "tvchannel", "wm/mediastationname", "wm/mediastationcallsign", "trsn", "station"),
    ("show", "programme", "program", "album"),
    ("wm/mediaoriginalbroadcastdatetime", "date_broadcasted", "date_recorded", "date", "date_released", "tdrl"),
)
"""Not `creation_time`: it says when the file was made, which for a digitised tape is decades late."""


def broadcast_of(recording: FileSet, tags: Tags) -> Broadcast:
    """Each fact comes from the first source that gives it. A later one may add the hour to the same day."""
    channel, programme, aired = Broadcast()
    for other in _sources(recording, tags):
        channel, programme = channel or other.channel, programme or other.programme
        adds_hour = isinstance(other.aired, datetime) and other.aired.date() == aired
        aired = other.aired if adds_hour or not aired else aired
    return Broadcast(channel, programme, aired)


def tagged(recording: FileSet) -> Tags:
    if not recording.media:
        return "", "", ""
    with Media(recording.media).open() as source:
        holders = [*(stream.metadata for stream in filter(None, [source.sound])), source.container.metadata]
        tags = {key.lower(): value for holder in holders for key, value in holder.items()}  # Ogg tags its streams
    found = (next((tags[name] for name in names if tags.get(name)), "") for names in TAGS)
    return [text.encode(errors="replace").decode().strip() for text in found]


def _sources(recording: FileSet, tags: Tags) -> Iterator[Broadcast]:
    stem = recording.beside("")
    # An index may be in its own folder, or in those above as far as its id reaches.
    for folder in recording.path.parents[: recording.id.count("/") + 1]:
        if (index := folder / INDEX_NAME).is_file():
            rows, depth = _rows(index, recording.encoding, file_stamp(index)), len(folder.parts)
            for file in (stem, *recording.files) if rows else ():
                yield from rows.get("/".join(file.parts[depth:]), ())
    if recording.name_pattern:
        if found := by_pattern(recording.name_pattern, stem, recording.path):
            yield found
        else:
            log.warning("%s: does not fit the name pattern %s.", recording.path, recording.name_pattern)
    channel, programme, when = tags
    aired = None
    with suppress(CuefuseError):  # a tag often gives the year alone
        aired = air_time(when) if when else None
    yield Broadcast(channel, programme, aired)
    yield by_custom(stem)


@lru_cache(maxsize=64)
def _rows(index: Path, encoding: str | None, stamp: object) -> dict[str, list[Broadcast]]:
    """By id, the rows that say anything. The file is read again when its `stamp` changes."""
    try:
        sheet = read_sheet(index, expect=ID_COLUMNS, encoding=encoding)
        ids = sheet.texts(sheet.column(*ID_COLUMNS))
    except CuefuseError as error:  # it may be anybody's index
        log.warning("%s It is not used for channels and air times.", error)
        return {}
    channels, programmes, days, hours = (sheet.texts(sheet.find(*names)) for names in COLUMNS)
    whens = [f"{day} {hour}".strip() for day, hour in zip(days, hours, strict=True)]
    rows, day_first = defaultdict(list), puts_day_first(whens)
    for id, line, channel, programme, when in zip(ids, sheet.lines, channels, programmes, whens, strict=True):
        aired: date | None = None
        try:
            aired = air_time(when, day_first=day_first) if when else None
        except CuefuseError as error:
            log.warning("%s, line %d: %s It is not used.", index, line, error)
        if channel or programme or aired:
            rows[id.replace("\\", "/")].append(Broadcast(channel, programme, aired))
    return rows
