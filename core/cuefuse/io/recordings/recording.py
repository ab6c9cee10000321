"""A recording: what every command and call works on."""

import os
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.io.recordings.file_set import FileSet
from cuefuse.io.recordings.finding import Finder
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.streams import Channel


class Recording(FileSet):
    """Media, a timed transcript or both, and perhaps labels. Make one from its files, or find them from one path."""

    @staticmethod
    def from_path(
        path: "str | os.PathLike[str] | Recording",
        *,
        encoding: str | None = None,
        sound_track: int | None = None,
        channel: Channel | None = None,
        registry: Registry | None = None,
    ) -> "Recording":
        """The recording that this media file or transcript belongs to."""
        if isinstance(path, Recording):
            return path
        if Path(path).is_dir():
            raise CuefuseError(f"{path}: is a folder. Name one recording in it.")
        return Finder(Recording, encoding, sound_track, channel, registry).find(Path(path))[0]
