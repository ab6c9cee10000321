"""Sorts one folder's files into recordings: `talk.mp4`, `talk.en.vtt` and `talk.chapters.csv` are one."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from cuefuse.io.exchange.names import LABELS_MARK, is_labels_name
from cuefuse.io.media.suffixes import MEDIA_SUFFIXES

log = logging.getLogger(__name__)

BACKUPS = (".bak", ".orig", ".old", ".tmp", "~")
LANGUAGE_TAG = re.compile(r"(?P<stem>.+)\.(?P<language>[a-z]{2,3})([-_]\w{2,8})*(\.(sdh|cc|auto))?", re.IGNORECASE)
TIMED_CLOSELY = (".json", ".scc", ".srt", ".vtt")
"""Preferred to other transcripts, which may time only each speaker's turn."""

_VIEW = r"(?:_(?:gallery|avo|as|gvo|cc))?_\d{3,4}x\d{3,4}"
_ZOOM = re.compile(rf"(GMT\d{{8}}-\d{{6}}_.+?)(?:{_VIEW})?")
_ADDED_TO_MEDIA = re.compile(rf"(?:[ _-]+(?:meeting )?recording)?(?:{_VIEW})?$")
_ADDED_TO_TRANSCRIPT = re.compile(
    r"(?:[ ._-]+(?:(?:meeting )?transcript(?:ion|s)?|captions?|subtitles?|subs|cc|sdh|otter[_.]ai|whisper|diarized)"
    rf"|{'|'.join(map(re.escape, MEDIA_SUFFIXES))}|\.[a-z]{{2,3}}(?:[-_]\w{{2,8}}){{0,3}}|[_-][a-z]{{2}}-[a-z]{{2}})$"
)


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
    anchored, media = set(stems), media_by_name(stems)
    for path in transcripts:
        tag = tags.get(path)
        # With nothing else of that stem, "day.am.vtt" and "day.pm.vtt" are two recordings, not two languages.
        is_tagged = tag and (tag["stem"] in anchored or (len(tag["language"]) == 2 and sharing[tag["stem"]] == 1))
        own = tag["stem"] if tag and is_tagged else path.stem
        found = (media[name] for name in names_for(path) if name in media)
        owners = next(found, [own]) if own not in anchored or _ZOOM.fullmatch(own) else [own]
        for stem in owners:
            stems[stem].transcripts.append(path)
    for stem, files in stems.items():
        files.media.sort(key=lambda path: MEDIA_SUFFIXES.index(path.suffix.lower()))
        files.transcripts.sort(key=lambda path: _rank(path, stem))
        files.labels.sort(key=lambda path: path.suffix.lower() != ".csv")  # where corrections are saved
    return stems


def media_by_name(stems: Mapping[str, Files]) -> dict[str, list[str]]:
    """The stems that have media, by the names that a transcript may know them by: with or without "_Recording"."""
    found = defaultdict(list)
    for stem in (stem for stem, files in stems.items() if files.media):
        name = folded(stem)
        for each in {name, re.sub(f"{_VIEW}$", "", name), _ADDED_TO_MEDIA.sub("", name)}:
            found[each].append(stem)
    return dict(found)


def names_for(transcript: Path) -> Iterator[str]:
    """Its stem, and then without each thing that tools add: `talk.mp3.srt` and `talk_otter_ai.txt` are for `talk`."""
    name = folded(transcript.stem)
    yield name
    while added := _ADDED_TO_TRANSCRIPT.search(name):
        yield (name := name[: added.start()])


def folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def one_of_each_meeting(stems: Mapping[str, Files]) -> dict[str, Files]:
    """Zoom saves a meeting as sound alone and in several views. One is enough, but any that has labels stays."""
    meetings = defaultdict(list)
    for stem, files in stems.items():
        if files.media and (name := _ZOOM.fullmatch(stem)):
            meetings[name[1]].append(files)
    spare = set()
    for views in meetings.values():
        views.sort(key=lambda files: (not files.labels, MEDIA_SUFFIXES.index(files.media[0].suffix.lower())))
        others = [files.media[0] for files in views[1:] if not files.labels]
        preferred([views[0].media[0], *others])
        spare |= {path.stem for path in others}
    return {stem: files for stem, files in stems.items() if stem not in spare}


def _rank(transcript: Path, stem: str) -> tuple[bool, ...]:
    is_rough, name = transcript.suffix.lower() not in TIMED_CLOSELY, transcript.name
    return is_rough, transcript.stem != stem, not name.startswith(f"{stem}.en"), ".cc." in name


def preferred(paths: list[Path], named: Path | None = None, also_named: Container[Path] = ()) -> Path | None:
    """The file that the user named, or else the first; says which when there was a choice."""
    if named in paths:
        return named
    paths = [path for path in paths if path in also_named][:1] or paths
    if len(paths) > 1:
        log.warning("Using %s, not %s.", paths[0], " or ".join(path.name for path in paths[1:]))
    return paths[0] if paths else None
