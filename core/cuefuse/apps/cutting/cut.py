"""From a recording and its segments to the files that are asked for."""

import logging
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from cuefuse.apps.cutting.copies import Copy, write_copies
from cuefuse.apps.cutting.destination import CHAPTERS_SUFFIX, Destination
from cuefuse.apps.cutting.edit_list import EditList
from cuefuse.base.arrays import Floats
from cuefuse.base.errors import CuefuseError, suggestion
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.labels import labels_of
from cuefuse.extraction.source import Source
from cuefuse.io.exchange.reading import read_labels
from cuefuse.io.exchange.writing import render
from cuefuse.io.media.key_frames import key_frames, picture_size
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.corrections import whole_segmentation
from cuefuse.timeline.headings import heading, one_line
from cuefuse.timeline.intervals import complement, union
from cuefuse.timeline.segments import COMMERCIAL, TOUCHING, Segment, Segments, clock
from cuefuse.timeline.tracks import Text

if TYPE_CHECKING:
    from cuefuse.model.model import Model
    from cuefuse.model.pipeline import Pipeline

log = logging.getLogger(__name__)

Mode = Literal["chapters", "stories", "no-commercials"]
PathLike = str | os.PathLike[str]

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
    pictures: bool = False,
    vocabulary: Iterable[str] = (),
    overwrite: bool = False,
    also_read: Iterable[Path] = (),
    registry: Registry | None = None,
) -> list[Path]:
    """Write a copy with chapters, a folder with a file for each story, or a copy without commercials.

    The segments are those given (or in that label file), else those that `pipeline` or `model` finds, else the
    recording's own labels, else a preset's. Nothing is encoded again unless `exact`. Returns the media files written.
    With `pictures`, each story's or chapter's key frame is put beside them.
    An existing file needs `overwrite`, unless the same call wrote it. Those `also_read` are never replaced.
    """
    if mode not in get_args(Mode):
        raise CuefuseError(f"unknown mode {mode!r}. {suggestion(mode, get_args(Mode))}")
    if segments is not None and (pipeline or model):
        raise CuefuseError("give the segments or something to find them with, not both.")
    registry = registry or Registry.installed()
    recording = Recording.from_path(recording, registry=registry)
    read = [*also_read, *recording.files]
    if isinstance(segments, str | os.PathLike):
        recording, segments = replace(recording, labels=Path(segments)), None
    source = Source(recording, Cache(), registry)
    destination = Destination(source, Path(output), mode, also_read=read, overwrite=overwrite, registry=registry)
    job = _Cut(source, destination, exact, registry)

    def propose() -> Segments:
        from cuefuse.model.api import segment

        return segment(recording, pipeline=pipeline, model=model, vocabulary=vocabulary, registry=registry)

    if segments is not None:
        segments = segments.closed_at(source.info.duration)
    elif not (pipeline or model) and (recording.labels or mode != "chapters"):
        segments = _labels(source, registry)
    return job.write(whole_segmentation(segments, propose), mode, pictures=pictures)


def _labels(source: Source, registry: Registry) -> Segments | None:
    """A file that gives confidences, and does not say what is checked, is a model's result."""
    labels, recording = labels_of(source, registry=registry, may_overlap=False), source.recording
    if labels and recording.labels and any(s.confidence is not None or s.label_confidence for s in labels):
        stated = read_labels(recording.labels, registry=registry, encoding=recording.encoding)
        if all(segment.checked is None for segment in stated):
            return Segments((replace(segment, checked=False) for segment in labels), meta=labels.meta)
    return labels


@dataclass
class _Cut:
    source: Source
    destination: Destination
    exact: bool
    registry: Registry

    def __post_init__(self) -> None:
        media = self.source.media
        self.has_picture = bool(self.destination.file_type.picture_codec and self.source.info.has_picture)
        if self.has_picture and not self.exact and not media.index().stamped:
            raise CuefuseError(f"{media.path}: does not say when each picture is shown, so it needs --exact.")

    def write(self, segments: Segments, mode: Mode, *, pictures: bool) -> list[Path]:
        plans = {"chapters": self._with_chapters, "stories": self._stories, "no-commercials": self._without_commercials}
        copies, destination = plans[mode](segments), self.destination
        paths = [copy.path for copy in copies]
        jpegs = self._pictures(segments if mode == "chapters" else self._kept(segments)) if pictures else {}
        outdated = destination.outdated(paths, jpegs)
        beside: dict[Path, Segments | Text] = {}
        for suffix, path in destination.transcripts.items():
            text = Source(replace(self.source.recording, transcript=path), Cache(), self.registry).transcript
            beside |= {copy.path.with_suffix(suffix): copy.edit.transcript(text) for copy in copies}
        if destination.has_chapters_beside:
            beside[paths[0].with_suffix(CHAPTERS_SUFFIX)] = copies[0].chapters
        texts = {path: render(content, path.suffix[1:], registry=self.registry) for path, content in beside.items()}
        write_copies(self.source.media, copies, destination.file_type, destination.outputs, exact=self.exact)
        for path, content in texts.items():
            destination.outputs.write(path, content)
        for path, jpeg in jpegs.items():
            with destination.outputs.replacing(path, media=True) as scratch:
                scratch.write_bytes(jpeg)
        for path in outdated:
            path.unlink(missing_ok=True)
            log.info("Removed %s, which was part of the result that this one replaces.", path)
        return paths

    def _kept(self, segments: Segments) -> list[Segment]:
        duration = self.source.info.duration
        return [s for s in segments if s.label != COMMERCIAL and min(s.end, duration) - s.start > TOUCHING]

    def _pictures(self, chapters: Sequence[Segment]) -> dict[Path, bytes]:
        media = self.source.media
        if not (self.source.info.has_picture and (size := picture_size(media))):
            log.warning("%s: has no picture, so its chapters get none.", media.path)
            return {}
        frames = key_frames(media, [(chapter.start, chapter.end) for chapter in chapters], width=size[0])
        return {
            self.destination.picture(number, len(chapters), one_line(heading(chapter))): frame.jpeg
            for number, (chapter, frame) in enumerate(zip(chapters, frames, strict=True), 1)
            if frame
        }

    def _with_chapters(self, segments: Segments) -> list[Copy]:
        edit = EditList(np.array([[0.0, self.source.info.duration]]))
        return [Copy(self.destination.path, edit, edit.chapters(segments))]

    def _without_commercials(self, segments: Segments) -> list[Copy]:
        kept = complement(segments.intervals(COMMERCIAL), 0.0, self.source.info.duration)
        kept = kept[np.diff(kept)[:, 0] > 2 * TOUCHING]
        if not len(kept):
            raise CuefuseError(f"{self.source.recording.path}: is all commercials, so nothing would be left.")
        commercials = [segment for segment in segments if segment.label == COMMERCIAL]
        edit = self._edit(kept)
        _report_dropped(commercials, self.source.info.duration)
        if not commercials:
            log.warning("%s: no segment is a commercial, so the copy is whole.", self.source.recording.path)
        elif (leftover := edit.duration - EditList(kept).duration) > _WORTH_SAYING:
            log.info("%.1f s of commercials stay, to cut on key frames. --exact removes them.", leftover)
        return [Copy(self.destination.path, edit, edit.chapters(segments, without=commercials))]

    def _stories(self, segments: Segments) -> list[Copy]:
        duration, stories = self.source.info.duration, self._kept(segments)
        if not stories:
            raise CuefuseError(f"{self.source.recording.path}: has no stories among its segments.")
        copies = []
        for number, story in enumerate(stories, 1):
            title = one_line(heading(story))
            edit = self._edit(np.array([[story.start, min(story.end, duration)]]))
            tags = {"title": title, "track": f"{number}/{len(stories)}"}
            copies.append(Copy(self.destination.story(number, len(stories), title), edit, tags=tags))
        between = complement(union([s.start for s in segments], [s.end for s in segments]), 0.0, duration)
        unlabelled = [Segment(start, end, "unlabelled") for start, end in between.tolist() if end - start >= 1]
        _report_dropped([*(s for s in segments if s.label == COMMERCIAL), *unlabelled], duration)
        return copies

    def _edit(self, kept: Floats) -> EditList:
        if not self.has_picture:
            return EditList(kept)
        edit, index = EditList(kept).on_frames(self.source.media.index()), self.source.media.index()
        return edit if self.exact else edit.on_key_frames(index, may_hide=self.destination.file_type.is_mp4)


def _report_dropped(segments: list[Segment], duration: float) -> None:
    total = by_a_model = 0.0
    for segment in Segments(segments):
        is_a_guess = segment.label == COMMERCIAL and not segment.checked
        facts = [segment.label, *filter(None, [one_line(segment.title)])]
        if is_a_guess:
            sureness = segment.label_confidence
            facts.append("chosen by a model" + ("" if sureness is None else f" with probability {sureness:.2f}"))
        elif segment.checked:
            facts.append("as labelled")
        length = min(segment.end, duration) - segment.start
        total, by_a_model = total + length, by_a_model + length * is_a_guess
        log.info("Dropping %s to %s (%.1f s): %s.", clock(segment.start), clock(segment.end), length, ", ".join(facts))
    if segments:
        chooser = f"A model chose {by_a_model:.1f} s of that" if by_a_model else "No model chose any of it"
        log.info("Dropping %.1f s in all, of %s. %s.", total, clock(duration), chooser)
