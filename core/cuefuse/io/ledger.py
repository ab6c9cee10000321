"""Which command wrote which file, kept in the user's state folder. Without a note here, a file is someone else's.

A note is an empty file, named by checksums. None is ever changed, so parallel runs need no lock.
"""

import hashlib
import logging
import os
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import TypeAlias

from platformdirs import user_state_path

from cuefuse.base.digests import key_of

log = logging.getLogger(__name__)

Origin: TypeAlias = tuple[str, str]
"""A checksum of the command, and one of its inputs' paths."""


def state_folder() -> Path:
    return Path(os.environ.get("CUEFUSE_STATE") or user_state_path("cuefuse"))


def record(path: Path, content: Path, origin: Origin) -> None:
    """Note that `path` is about to hold what `content` does."""
    with content.open("rb") as file:
        folder, opening = _notes_of(path, file)
        note = folder / "-".join([opening, _digest(file), *origin])
    try:
        folder.mkdir(parents=True, exist_ok=True)
        note.touch()
    except OSError as error:
        advice = "so a rerun will need --overwrite. CUEFUSE_STATE moves this folder"
        log.warning("%s: cannot be written (%s), %s.", state_folder(), error.strerror, advice)


def origins_of(path: Path) -> set[Origin]:
    """Whatever wrote this file, exactly as it now is."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:  # opened first, since a parallel run may replace it
                folder, opening = _notes_of(path, file)
                notes = [note.name.split("-") for note in folder.glob(f"{opening}-*-*-*")]
                digest = notes and _digest(file)  # a large file of another size is not read
            return {(note[2], note[3]) for note in notes if note[1] == digest}
    return set()


def _notes_of(path: Path, file: BufferedReader) -> tuple[Path, str]:
    """Which of 256 folders holds the notes on a file of this size at this path, and what their names open with."""
    key = key_of(os.path.realpath(path), os.fstat(file.fileno()).st_size)[:24]
    return state_folder() / "results" / key[:2], key


def _digest(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()[:32]
