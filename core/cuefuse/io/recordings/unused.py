"""Finds the files beside some media that look like its transcript and are not used, so that the user can be told."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from cuefuse.io.exchange.names import DOCUMENTS, is_labels_name, is_result_name
from cuefuse.io.exchange.reading import content_of
from cuefuse.io.recordings.stems import Files, folded, media_by_name, names_for
from cuefuse.plugin.registry import Registry

TRANSCRIPT_LIKE = {".txt", ".docx", ".json", ".xml", ".pdf", ".doc", ".rtf", ".odt", ".pages", ".sup", ".idx", ".sub"}
TRANSCRIPT_LIKE |= {".smi", ".sami", ".mcc", ".cap", ".pac", ".stl", ".trs", ".stm", ".ctm", ".ttml", ".dfxp", ".scc"}
FEW_RECORDINGS = 3

_OTHER_NAME = "its name does not match. If it is the transcript, give it the same name before its suffix"


class Unused(NamedTuple):
    path: Path
    why: str


def unused_by_stem(
    paths: Iterable[Path], stems: Mapping[str, Files], registry: Registry | None
) -> dict[str, list[Unused]]:
    """Transcripts whose names only begin as the media's do, and, for media with none, files that cannot be one."""
    unused: defaultdict[str, list[Unused]] = defaultdict(list)
    if not (media := media_by_name(stems)):
        return unused
    wanting = {name: stem for stem, files in stems.items() if not files.transcripts for name in _openings(stem)}
    for path in _orphans(stems):
        owners = next((media[name] for name in _openings(path.stem) if name in media), [])
        for stem in owners or [wanting[name] for name in names_for(path) if name in wanting][:1]:
            unused[stem].append(Unused(path, _OTHER_NAME))
    used = {path for files in stems.values() for path in files.transcripts}
    for path in paths:
        if path in used or not (path.suffix.lower() in TRANSCRIPT_LIKE or "transcript" in path.name.lower()):
            continue
        owners = next((media[name] for name in names_for(path) if name in media), [])
        for stem in (stem for stem in owners if not stems[stem].transcripts):
            if why := _why_not(path, registry):
                unused[stem].append(Unused(path, why))
    return unused


def strays(stems: Mapping[str, Files]) -> list[Unused]:
    """In a folder of one meeting or one download, a transcript under any name is probably the media's."""
    orphans = _orphans(stems)
    is_small = max(len(orphans), sum(bool(files.media) for files in stems.values())) <= FEW_RECORDINGS
    return [Unused(path, _OTHER_NAME) for path in orphans] if is_small else []


def _orphans(stems: Mapping[str, Files]) -> list[Path]:
    """One with labels of its own is a recording of its own."""
    return [path for files in stems.values() if not (files.media or files.labels) for path in files.transcripts]


def _openings(stem: str) -> list[str]:
    """The name up to the end of each of its words, the longest first."""
    name = folded(stem)
    return [name, *(name[: gap.start()] for gap in reversed(list(re.finditer(r"[\W_]+", name))))]


def _why_not(path: Path, registry: Registry | None) -> str | None:
    if is_labels_name(path) or is_result_name(path, registry):
        return None
    if path.suffix.lower() in DOCUMENTS:
        return f"it is {DOCUMENTS[path.suffix.lower()]}"
    if not os.access(path, os.R_OK):
        return "it cannot be read"
    if content_of(path, registry=registry) == "labels":
        return "it reads as labels, not as speech" if "transcript" in path.name.lower() else None
    return "it has no times, or is in no format that is read"
