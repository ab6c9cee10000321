"""From a recording and its segments to the files that are asked for."""

import logging
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from cuefuse.apps.cutting.containers import CONTAINERS, Container, container_of
from cuefuse.apps.cutting.copies import Copy, write_copies
from cuefuse.apps.cutting.edit import Edit
from cuefuse.base.arrays import Floats
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.labels import labels_of
from cuefuse.extraction.source import Source
from cuefuse.io.exchange.headings import heading, one_line
from cuefuse.io.exchange.writing import check_destination, write
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.intervals import complement
from cuefuse.timeline.segments import COMMERCIAL, TOUCHING, Segments
from cuefuse.timeline.tracks import Text

if TYPE_CHECKING:
    from cuefuse.model.model import Model
    from cuefuse.model.pipeline import Pipeline

log = logging.getLogger(__name__)

Mode = Literal["chapters", "stories", "no-commercials"]
PathLike = str | os.PathLike[str]

_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*.]')  # dots would read as a language or as `.chapters`
_NAME_BYTES = 120
_WORTH_SAYING = 0.5


def cut(
    recording: PathLike | Recording,
    output: PathLike,
    *,
    mode: Mode = "chapters",
    segments: Segments | PathLike | None = None,
    pipeline: "PathLike | Pipeline | None" = None,
    model: "PathLike | Model | None" = None,
    exact: bool = False,
    registry: Registry | None = None,
) -> list[Path]:
    """Write a copy with chapters, a folder with a file for each story, or a copy without commercials.

    The segments are those given (or in that label file), else those that `pipeline` or `model` finds, else the
    recording's own labels, else a preset's. Nothing is encoded again unless `exact`. Returns the media files written.
    """
    if mode not in get_args(Mode):
        raise CuefuseError(f"unknown mode {mode!r}. {suggestion(mode, get_args(Mode))}")
    if segments is not None and (pipeline or model):
        raise CuefuseError("give the segments or something to find them with, not both.")
    registry = registry or Registry.installed()
    recording = Recording.from_path(recording, registry=registry)
    own_files = recording.files
    if isinstance(segments, str | os.PathLike):
        recording, segments = replace(recording, labels=Path(segments)), None
    source = Source(recording, Cache(), registry)
    job = _Cut(source, Path(output), mode, exact, [*own_files, *recording.files], registry)
    if segments is not None:
        return job.write(segments.closed_at(source.info.duration))
    if not (pipeline or model) and (recording.labels or mode != "chapters"):
        segments = labels_of(source, registry=registry, may_overlap=False)
    if segments is None:
        from cuefuse.model.api import segment

        segments = segment(recording, pipeline=pipeline, model=model, registry=registry)
    return job.write(segments)


@dataclass
class _Cut:
    """Made before any segmenting, so that a wrong place is refused at once."""

    source: Source
    output: Path
    mode: Mode
    exact: bool
    inputs: list[Path]
    registry: Registry

    def __post_init__(self) -> None:
        recording = self.source.recording
        if not recording.media:
            raise CuefuseError(f"{recording.path}: has no sound or video beside it to cut.")
        if self.mode == "stories":
            if self.output.is_file():
                raise CuefuseError(f"{self.output}: is a file, but the stories need a folder.")
            spare = ".mkv" if self.source.info.has_picture else ".mka"
            self.suffix = recording.media.suffix if recording.media.suffix.lower() in CONTAINERS else spare
        else:
            self._check(self.output)
        self.container: Container = container_of(Path(f"story{self.suffix}") if self.mode == "stories" else self.output)
        if self.mode == "chapters" and not self.container.holds_chapters:
            raise CuefuseError(f"{self.output}: this kind of file holds no chapters. Write a .mkv, .mka or .mp4 file.")
        self.has_picture = bool(self.container.picture_codec and self.source.info.has_picture)
        if self.has_picture and not self.exact and not self.source.media.index().stamped:
            raise CuefuseError(f"{recording.media}: does not say when each picture is shown, so it needs --exact.")

    def _check(self, path: Path) -> None:
        check_destination(path, inputs=self.inputs)
        if transcript := self._transcript_beside(path):
            check_destination(transcript, inputs=self.inputs)
            if transcript.exists() and not path.exists():
                raise CuefuseError(
                    f"{transcript}: is not from an earlier {path.name}, and would be lost. Rename either."
                )

    def _transcript_beside(self, path: Path) -> Path | None:
        transcript = self.source.recording.transcript
        if not transcript or self.mode == "chapters":
            return None
        return path.with_suffix(".srt" if transcript.suffix.lower() == ".srt" else ".vtt")

    def write(self, segments: Segments) -> list[Path]:
        plan: dict[Mode, Callable[[Segments], list[Copy]]] = {
            "chapters": self._with_chapters,
            "stories": self._stories,
            "no-commercials": self._without_commercials,
        }
        copies = plan[self.mode](segments)
        beside: dict[Path, Segments | Text] = {}
        for copy in copies:
            self._check(copy.path)
            if path := self._transcript_beside(copy.path):
                beside[path] = copy.edit.transcript(self.source.transcript)
            if copy.chapters and not self.container.holds_chapters:
                beside[path := copy.path.with_suffix(".segments.csv")] = copy.chapters
                check_destination(path, inputs=self.inputs)
        write_copies(self.source.media, copies, self.container, exact=self.exact)
        for path, content in beside.items():
            write(content, path, format=path.suffix[1:], registry=self.registry)
        return [copy.path for copy in copies]

    def _with_chapters(self, segments: Segments) -> list[Copy]:
        edit = Edit(np.array([[0.0, self.source.info.duration]]))
        return [Copy(self.output, edit, edit.chapters(segments))]

    def _without_commercials(self, segments: Segments) -> list[Copy]:
        kept = complement(segments.intervals(COMMERCIAL), 0.0, self.source.info.duration)
        kept = kept[np.diff(kept)[:, 0] > 2 * TOUCHING]
        if not len(kept):
            raise CuefuseError(f"{self.source.recording.path}: is all commercials, so nothing would be left.")
        commercials = [segment for segment in segments if segment.label == COMMERCIAL]
        edit = self._edit(kept)
        if not commercials:
            log.warning("%s: no segment is a commercial, so the copy is whole.", self.source.recording.path)
        elif (leftover := edit.duration - Edit(kept).duration) > _WORTH_SAYING:
            log.info("%.1f s of commercials stay, to cut on key frames. --exact removes them.", leftover)
        return [Copy(self.output, edit, edit.chapters(segments, without=commercials))]

    def _stories(self, segments: Segments) -> list[Copy]:
        duration = self.source.info.duration
        stories = [s for s in segments if s.label != COMMERCIAL and min(s.end, duration) - s.start > TOUCHING]
        if not stories:
            raise CuefuseError(f"{self.source.recording.path}: has no stories among its segments.")
        copies = []
        for number, story in enumerate(stories, 1):
            title = one_line(heading(story))
            words = " ".join(_NOT_IN_NAMES.sub(" ", title).split()).encode()[:_NAME_BYTES].decode(errors="ignore")
            name = f"{number:0{max(len(str(len(stories))), 2)}} {words}".strip() + self.suffix
            edit = self._edit(np.array([[story.start, min(story.end, duration)]]))
            copies.append(Copy(self.output / name, edit, tags={"title": title, "track": f"{number}/{len(stories)}"}))
        return copies

    def _edit(self, kept: Floats) -> Edit:
        if not self.has_picture:
            return Edit(kept)
        if self.exact:
            return Edit(kept).on_frames(self.source.media.index())
        return Edit(kept).on_key_frames(self.source.media.index(), may_hide=self.container.is_mp4)
