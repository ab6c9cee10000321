"""Which command wrote which file, kept in the user's state folder. Without a line here, a file is someone else's.

A line holds checksums only. Lines are only ever appended, so parallel runs need no lock.
"""

import hashlib
import logging
import os
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import TypeAlias

from platformdirs import user_state_path

log = logging.getLogger(__name__)

Origin: TypeAlias = tuple[str, str]
"""A checksum of the command, and one of its inputs' paths."""


def state_folder() -> Path:
    return Path(os.environ.get("CUEFUSE_STATE") or user_state_path("cuefuse"))


def record(path: Path, content: Path, origin: Origin) -> None:
    """Note that `path` is about to hold what `content` does."""
    ledger, place = _place(path)
    with content.open("rb") as file:
        row = [place, str(content.stat().st_size), _digest(file), *origin]
    if row in _rows(path):
        return
    try:
        ledger.parent.mkdir(parents=True, exist_ok=True)
        with ledger.open("a") as lines:
            lines.write("\n" + " ".join(row))  # the line end first, so that a torn line spoils no other
    except OSError as error:
        log.warning(
            "%s: cannot be written (%s), so a rerun will need --overwrite. CUEFUSE_STATE moves this folder.",
            *(ledger.parent, error.strerror),
        )


def origins_of(path: Path) -> set[Origin]:
    """Whatever wrote this file, exactly as it now is."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:  # opened first, since a parallel run may replace it
                size = str(os.fstat(file.fileno()).st_size)
                rows = [row for row in _rows(path) if row[1] == size]
                digest = rows and _digest(file)
            return {(row[3], row[4]) for row in rows if row[2] == digest}
    return set()


def _place(path: Path) -> tuple[Path, str]:
    """The one of 256 files that holds this path's lines, and what they start with."""
    place = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:24]
    return state_folder() / "written" / place[:2], place


def _rows(path: Path) -> list[list[str]]:
    ledger, place = _place(path)
    try:
        lines = ledger.read_text(encoding="ascii", errors="replace").splitlines()
    except OSError:
        return []
    return [row for line in lines if line.startswith(place) and len(row := line.split()) == 5]


def _digest(file: BufferedReader) -> str:
    return hashlib.file_digest(file, "sha256").hexdigest()[:32]
