"""Finds the writer for a format or a file name, and writes a result without harming what is there."""

import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import cast

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import write_text
from cuefuse.io.exchange.names import is_labels_name
from cuefuse.plugin.formats import Writer
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import Segments
from cuefuse.timeline.tracks import Track


def render(result: Segments | Track, format: str, *, registry: Registry | None = None) -> str:
    """The text of a file in this format."""
    writer = _writer(format, registry)
    if isinstance(result, Track):
        return writer.track(result)
    if not writer.open_ended and any(math.isinf(segment.end) for segment in result):
        if duration := result.meta.get("duration"):
            return writer.segments(result.closed_at(duration))
        raise CuefuseError(
            f"the {format} format needs the end of the last segment, and these labels give starts only. "
            "Give the recording's length, as in --duration 1:02:03."
        )
    return writer.segments(result)


def default_suffix(format: str, *, registry: Registry | None = None) -> str:
    """What follows a recording's id in the name of its result: ".csv", ".segments.vtt"."""
    return _writer(format, registry).suffix


def format_of(path: str | os.PathLike[str], *, registry: Registry | None = None) -> str:
    """The format that a file's name asks for."""
    name, suffix = Path(path).name.lower(), Path(path).suffix.lower()
    formats = [entry.name for entry in (registry or Registry.installed()).of_kind("writer")]
    endings = {format: default_suffix(format, registry=registry).lower() for format in formats}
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
    format: str | None = None,
    registry: Registry | None = None,
    inputs: Iterable[Path] = (),
) -> None:
    """Write the file whole or not at all, and never over one of `inputs` or a label file."""
    source = result.meta.get("source") if isinstance(result, Segments) else None
    check_destination(Path(path), inputs=[*inputs, Path(source)] if source else inputs)
    write_text(Path(path), render(result, format or format_of(path, registry=registry), registry=registry))


def check_destination(path: Path, *, inputs: Iterable[Path] = ()) -> None:
    """Refuse a place where writing would lose something. Call it before long work, too."""
    if not path.exists():
        return
    if path.is_dir():
        raise CuefuseError(f"{path}: is a folder. Name a file.")
    if any(Path(given).exists() and path.samefile(given) for given in inputs):
        raise CuefuseError(f"{path}: is an input, and is never written over. Choose another name.")
    if is_labels_name(path) or is_labels_name(path.resolve()):
        raise CuefuseError(f"{path}: holds labels, and is never written over. Choose another name, or remove it first.")


def _writer(format: str, registry: Registry | None) -> Writer:
    return cast(type[Writer], (registry or Registry.installed()).find(format, kind="writer").load())()
