"""Sorts one folder's files into recordings: `talk.mp4`, `talk.en.vtt` and `talk.chapters.csv` are one."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from cuefuse.io.exchange.names import LABELS_MARK, is_labels_name
from cuefuse.io.media.suffixes import MEDIA_SUFFIXES

log = logging.getLogger(__name__)

BACKUPS = (".bak", ".orig", ".old", ".tmp", "~")
LANGUAGE_TAG = re.compile(r"(?P<stem>.+)\.(?P<language>[a-z]{2,3})([-_]\w{2,8})*(\.(sdh|cc|auto))?", re.IGNORECASE)


@dataclass
class Files:
    media: list[Path] = field(default_factory=list)
    transcripts: list[Path] = field(default_factory=list)
    labels: list[Path] = field(default_factory=list)


def by_stem(paths: Iterable[Path], is_transcript: Callable[[Path], bool]) -> defaultdict[str, Files]:
    """Each stem's files, the preferred ones first."""
    stems: defaultdict[str, Files] = defaultdict(Files)
    transcripts = []
    for path in sorted(paths):
        if path.suffix.lower() in MEDIA_SUFFIXES:
            stems[path.stem].media.append(path)
        elif is_labels_name(path) and not path.name.endswith(BACKUPS):
            stems[path.name[: path.name.lower().rindex(f".{LABELS_MARK}.")]].labels.append(path)
        elif is_transcript(path):
            transcripts.append(path)
    tags = {path: tag for path in transcripts if path.stem not in stems and (tag := LANGUAGE_TAG.fullmatch(path.stem))}
    sharing = Counter(tags[path]["stem"] if path in tags else path.stem for path in transcripts)
    anchored = set(stems)
    for path in transcripts:
        tag = tags.get(path)
        # With nothing else of that stem, "day.am.vtt" and "day.pm.vtt" are two recordings, not two languages.
        is_tagged = tag and (tag["stem"] in anchored or (len(tag["language"]) == 2 and sharing[tag["stem"]] == 1))
        stems[tag["stem"] if tag and is_tagged else path.stem].transcripts.append(path)
    for stem, files in stems.items():
        files.media.sort(key=lambda path: MEDIA_SUFFIXES.index(path.suffix.lower()))
        files.transcripts.sort(key=lambda path: (path.stem != stem, not path.name.startswith(f"{stem}.en")))
        files.labels.sort(key=lambda path: path.suffix.lower() != ".csv")  # where corrections are saved
    return stems


def preferred(paths: list[Path], named: Path | None = None, also_named: Container[Path] = ()) -> Path | None:
    """The file that the user named, or else the first; says which when there was a choice."""
    if named in paths:
        return named
    paths = [path for path in paths if path in also_named][:1] or paths
    if len(paths) > 1:
        log.warning("Using %s, not %s.", paths[0], " or ".join(path.name for path in paths[1:]))
    return paths[0] if paths else None
