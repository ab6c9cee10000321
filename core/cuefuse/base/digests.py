"""The one way in which anything that is kept for later is named."""

import hashlib
import json
from pathlib import Path


def key_of(*parts: object) -> str:
    """A key for anything that JSON can write, and for bytes."""
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:40]


def file_stamp(path: Path) -> tuple[str, int, int, int]:
    """Changes whenever the file does, and is known without reading it."""
    stat = path.stat()
    return str(path), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns
