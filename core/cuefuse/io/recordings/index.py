"""A folder's index.csv: each recording's `id`, with its `group` or a `label` for the whole clip."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from cuefuse.base.errors import CuefuseError
from cuefuse.io.exchange.sheet import read_sheet
from cuefuse.io.recordings.file_set import FileSet

log = logging.getLogger(__name__)

INDEX_NAME = "index.csv"
ID_COLUMNS = ("id", "file", "filename", "file_name", "recording")
R = TypeVar("R", bound=FileSet)


def indexed(recordings: list[R], folder: Path, *, encoding: str | None, complete: bool) -> list[R]:
    """The recordings with what the index says of them. `complete` means that they are all that the folder holds."""
    path = folder / INDEX_NAME
    sheet = read_sheet(path, expect=ID_COLUMNS, encoding=encoding)
    ids = [id.replace("\\", "/") for id in sheet.texts(sheet.column(*ID_COLUMNS))]
    groups, labels = sheet.texts(sheet.find("group")), sheet.texts(sheet.find("label"))
    rows: dict[str, tuple[str, str]] = {}
    for id, group, label, line in zip(ids, groups, labels, sheet.lines, strict=True):
        if rows.setdefault(id, (group, label)) != (group, label):
            raise CuefuseError(f"{path}, line {line}: {id!r} is listed twice, differently.")
    updated, unmatched = [], set(rows)
    for recording in recordings:
        # People list a recording by its id, or by the name of one of its files.
        names = [file.relative_to(folder).as_posix() for file in (recording.beside(""), *recording.files)]
        group, label = next((rows[name] for name in names if name in rows), ("", ""))
        updated.append(replace(recording, group=group or recording.group, clip_label=label or recording.clip_label))
        unmatched -= set(names)
    if complete and unmatched:
        log.warning("%s: %d of its ids match no recording, such as %r.", path, len(unmatched), min(unmatched))
    return updated
