"""The label file beside a recording, saved so that nothing already in it, or in another, is lost."""

import hashlib
import shutil
from itertools import count
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import replacing, write_text
from cuefuse.io.exchange.names import LABELS_MARK
from cuefuse.io.exchange.writing import render
from cuefuse.io.recordings.recording import Recording
from cuefuse.timeline.segments import Segments


class LabelFile:
    """Corrections go to `talk.chapters.csv`. The label file that they replace is first kept as a `.bak`."""

    def __init__(self, recording: Recording) -> None:
        self.path = recording.beside(f".{LABELS_MARK}.csv")
        self._recording = recording
        self._saved_revision: str | None = None

    @property
    def current(self) -> Path | None:
        """The file that holds the labels now."""
        return next((path for path in (self.path, self._recording.labels) if path and path.exists()), None)

    def revision(self) -> str:
        """Changes whenever the labels on disk do."""
        current = self.current
        return hashlib.sha256(current.read_bytes() if current else b"").hexdigest()

    def save(self, labels: Segments, *, revision: str) -> Path | None:
        """Replace the labels of this revision, and no others. Returns the backup, if one was made."""
        if revision != self.revision():
            raise CuefuseError(f"{self.path.name} was changed elsewhere. Reload this page to go on from there.")
        replaced = self.current
        backup = self._back_up(replaced) if replaced and revision != self._saved_revision else None
        text = render(labels, "csv")
        # The byte-order mark tells spreadsheets, and a later run with --encoding, that this file is UTF-8.
        write_text(self.path.resolve(), text if text.isascii() else f"\ufeff{text}")
        if replaced and not replaced.samefile(self.path):
            replaced.unlink()
        self._saved_revision = self.revision()
        return backup

    def _back_up(self, path: Path) -> Path:
        """Under a name that no later run takes for labels or a transcript."""
        names = (self._recording.beside(f".labels-{number}{path.suffix}.bak") for number in count(1))
        backup = next(name for name in names if not name.exists())
        with replacing(backup) as scratch:
            shutil.copyfile(path, scratch)
        return backup
