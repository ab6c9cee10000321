"""Finds the writer for a format or a file name, and writes a result without harming what is there."""

import math
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.io.outputs import Outputs, running_program
from cuefuse.plugin.formats import Writer
from cuefuse.plugin.problems import validated
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track


def render(result: Segments | Track, format: str | Writer, *, registry: Registry | None = None, **settings: Any) -> str:
    """The text of a file in this format. `settings` are the format's, which `cuefuse plugins FORMAT` lists."""
    writer = writer_for(format, settings, registry=registry)
    if isinstance(result, Track):
        return writer.track(result)
    if not writer.open_ended and any(math.isinf(segment.end) for segment in result):
        if duration := result.meta.get("duration") or result.describer.duration():
            return writer.segments(result.closed_at(duration))
        raise CuefuseError(
            f"the {writer.name} format needs the end of the last segment, and these labels give starts only. "
            "Give the recording's length, as in --duration 1:02:03."
        )
    return writer.segments(result)


def format_of(path: str | os.PathLike[str], *, registry: Registry | None = None) -> str:
    """The format that a file's name asks for."""
    name, suffix = Path(path).name.lower(), Path(path).suffix.lower()
    endings = {}
    for entry in (registry or Registry.installed()).of_kind("writer"):
        with suppress(PluginError):  # a broken writer stops no other
            endings[entry.name] = cast(type[Writer], entry.load()).suffix.lower()
    formats = list(endings)
    by_whole_ending = [format for format in formats if name.endswith(endings[format])]
    by_format_name = [format for format in formats if suffix == f".{format}"]
    by_last_suffix = [format for format in formats if suffix and endings[format].endswith(suffix)]
    matches = by_whole_ending or by_format_name or by_last_suffix
    if len(matches) != 1:
        raise CuefuseError(f"{path}: its name does not tell the format. Add -f with {', '.join(matches or formats)}.")
    return matches[0]


def write(
    result: Segments | Track,
    path: str | os.PathLike[str],
    *,
    format: str | Writer | None = None,
    registry: Registry | None = None,
    inputs: Iterable[Path] = (),
    overwrite: bool = False,
    **settings: Any,
) -> None:
    """Write the file whole or not at all. `settings` are the format's.

    An existing file needs `overwrite`, unless this call wrote it for the same recording and it was not edited since.
    `inputs`, and the files that the result came from, are never written over.
    """
    text = render(result, format or format_of(path, registry=registry), registry=registry, **settings)
    sources = [Path(source) for key in ("media", "source") if (source := result.meta.get(key))]
    command = f"write {type(result).__name__} {result.meta.get('recording')}"
    read = [*map(Path, inputs), *sources]
    Outputs(command, sources[:1] or running_program(), also_read=read, overwrite=overwrite).write(Path(path), text)


def writer_for(format: str | Writer, settings: Mapping[str, Any], *, registry: Registry | None = None) -> Writer:
    """The writer of a format, with its settings checked."""
    if isinstance(format, Writer):
        return validated(type(format), dict(format) | dict(settings), prefix=f"{format.name}.") if settings else format
    writer = cast(type[Writer], (registry or Registry.installed()).find(format, kind="writer").load())
    return validated(writer, dict(settings), registry=registry, prefix=f"{format}.")
