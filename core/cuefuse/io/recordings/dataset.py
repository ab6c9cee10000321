"""The recordings in some files and folders."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from cuefuse.io.language_model import LanguageModel
from cuefuse.io.recordings.finding import Finder
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.streams import Channel


def as_inputs(data: str | os.PathLike[str] | Recording | Iterable[Any]) -> list[Any]:
    """One input, or several, as a list."""
    return [data] if isinstance(data, str | os.PathLike | Recording) else list(data)


class Dataset(Sequence[Recording]):
    """Media files, transcripts, and folders of them, searched recursively.

    A recording's id is its path from the folder given, without the suffix. With `index`, a folder's `index.csv` gives
    groups and whole-clip labels. The file `without` is passed over unless it is named. With `llm`, that language
    model is one more cue for every recording. A `name_pattern`, such as "{channel}/%Y-%m-%d {programme}", reads the
    broadcast out of each path.
    """

    def __init__(
        self,
        *inputs: str | os.PathLike[str] | Recording,
        encoding: str | None = None,
        sound_track: int | None = None,
        channel: Channel | None = None,
        llm: LanguageModel | None = None,
        name_pattern: str | None = None,
        registry: Registry | None = None,
        index: bool = True,
        without: Path | None = None,
    ) -> None:
        named = {Path(given).absolute() for given in inputs if not isinstance(given, Recording)}
        finder = Finder(
            Recording, encoding, sound_track, channel, registry, index, without and without.resolve(), named
        )
        found: dict[tuple[Path | None, Path | None], Recording] = {}
        for given in inputs:
            for recording in [given] if isinstance(given, Recording) else finder.find(Path(given)):
                found.setdefault((recording.media, recording.transcript), recording)
        more: dict[str, Any] = {
            name: value for name, value in {"llm": llm, "name_pattern": name_pattern}.items() if value
        }
        self._recordings = _with_distinct_ids([replace(each, **more) if more else each for each in found.values()])

    @overload
    def __getitem__(self, index: int) -> Recording: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Recording]: ...
    def __getitem__(self, index: int | slice) -> Recording | Sequence[Recording]:
        return self._recordings[index]

    def __len__(self) -> int:
        return len(self._recordings)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self)} recordings>"


def _with_distinct_ids(recordings: list[Recording]) -> list[Recording]:
    """Where two inputs give the same id, ids are taken from the folder that holds them all.

    Two files of one stem, such as `talk.wav` and `talk.mp3`, keep their whole names as ids, and stay in one group.
    """
    if len({recording.id for recording in recordings}) == len(recordings):
        return recordings
    common = os.path.commonpath([recording.path.parent for recording in recordings])
    versions = defaultdict(list)
    for recording in recordings:
        versions[recording.beside("")].append(recording)
    distinct = []
    for recording in recordings:
        stem = recording.beside("")
        files = [{getattr(r, role) for r in versions[stem]} - {None} for role in ("media", "transcript")]
        name = "+".join(file.name for file in recording.files if any(file in each and len(each) > 1 for each in files))
        id = stem.relative_to(common)
        group = id.as_posix() if recording.group == recording.id else recording.group
        distinct.append(replace(recording, id=id.with_name(name or id.name).as_posix(), group=group))
    return distinct
