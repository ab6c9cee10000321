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


class ChangedElsewhereError(CuefuseError):
    """The labels on disk are no longer those that an edit was made from."""


class LabelFile:
    """Corrections go to `talk.chapters.csv`. The label file that they replace is first kept as a `.bak`."""

    def __init__(self, recording: Recording) -> None:
        self.path = recording.beside(f".{LABELS_MARK}.csv")
        self.recording = recording
        self._saved_revision: str | None = None

    @property
    def current(self) -> Path | None:
        """The file that holds the labels now."""
        return next((path for path in (self.path, self.recording.labels) if path and path.exists()), None)

    def revision(self) -> str:
        """Changes whenever the labels on disk do."""
        current = self.current
        return hashlib.sha256(current.read_bytes() if current else b"").hexdigest()

    def save(self, labels: Segments, *, revision: str | None) -> Path | None:
        """Replace the labels of this revision, or with None whatever is there. Returns the backup, if one was made."""
        text = render(labels, "csv")
        # The byte-order mark tells spreadsheets, and a later run with --encoding, that this file is UTF-8.
        text = text if text.isascii() else f"\ufeff{text}"
        if self.current == self.path and self.path.read_bytes() == text.encode():  # sent again, as the answer was lost
            return None
        if revision not in (None, self.revision()):
            raise ChangedElsewhereError(f"{self.path.name} was changed elsewhere.")
        replaced, is_own = self.current, revision and revision == self._saved_revision
        backup = self._back_up(replaced) if replaced and not is_own else None
        write_text(self.path.resolve(), text)
        if replaced and not replaced.samefile(self.path):
            replaced.unlink()
        self._saved_revision = self.revision()
        return backup

    def _back_up(self, path: Path) -> Path:
        """Under a name that no later run takes for labels or a transcript."""
        names = (self.recording.beside(f".labels-{number}{path.suffix}.bak") for number in count(1))
        backup = next(name for name in names if not name.exists())
        with replacing(backup) as scratch:
            shutil.copyfile(path, scratch)
        return backup
