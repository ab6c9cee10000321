"""Read-only pages to send on: one file for a recording, or a folder that holds all that its pages need."""

import base64
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from cuefuse.apps.review.review import Review
from cuefuse.apps.review.standing import Standing
from cuefuse.apps.review.templates import Place, Row, filled, in_natural_order
from cuefuse.base.errors import CuefuseError
from cuefuse.base.progress import counted
from cuefuse.extraction.batch.workers import BatchError
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model import Model
from cuefuse.model.segmenter import Segmenter

log = logging.getLogger(__name__)

EMBEDDED_BYTES = 20 * 2**20
"""Media up to this size goes inside a read-only page, so that the one file can be sent on."""
INDEX = "review.html"


def write_review_page(
    recording: str | os.PathLike[str] | Recording,
    path: str | os.PathLike[str],
    *,
    model: Model,
    overwrite: bool = False,
) -> None:
    """Write the read-only page of a recording."""
    recording = Recording.from_path(recording, registry=model.pipeline.registry)
    outputs = Outputs("review", also_read=[*recording.files, *model.pipeline.files], overwrite=overwrite)
    PageFile(recording, Path(path), outputs).write(model)


class PageFile:
    """Made before any work, so that a wrong place for the page, or for the media beside it, is refused at once.

    A page that is to travel with a `folder` gets a copy of any large media that is not in that folder.
    """

    def __init__(self, recording: Recording, path: Path, outputs: Outputs, *, folder: Path | None = None) -> None:
        self.recording, self.path, self._folder = recording, path, folder
        self._outputs = outputs.made_from(recording.path)
        self._copy = Path(f"{path}.media")  # a suffix that no later run takes for a recording
        self._outputs.check(path)
        self._outputs.check(self._copy, media=True)

    def write(self, model: Model, *, labels: bool = True) -> None:
        """Without `labels` it shows the model's segments, whatever is labelled."""
        if labels:
            standing = Standing.read(self.recording, model.pipeline)
        else:
            standing = Standing(None, round(model.pipeline.extraction().source(self.recording).info.duration, 3))
        self.fill(self.data(model, standing), Place())

    def data(self, model: Model, standing: Standing) -> dict[str, Any]:
        review = Review(self.recording, model)
        data = review.page_data(standing)
        for segment in data["draft"]["segments"]:
            segment["notes"] = {}  # a user's own columns are not for whoever gets the page
        return data | {"saving": None, "media": self._media(review) if self.recording.media else None}

    def fill(self, data: dict[str, Any], place: Place) -> None:
        self._outputs.write(self.path, filled("recording.html", title=self.recording.id, place=place, data=data))

    def _media(self, review: Review) -> dict[str, Any]:
        """The media inside the page if it is small, and otherwise where to look for it or for a playable copy."""
        from cuefuse.apps.review.playable import is_playable, write_playable

        media, facts = review.source.media, {"has_picture": review.source.info.has_picture}
        with TemporaryDirectory() as scratch_folder:
            played = media.path
            if not is_playable(media):
                write_playable(media, played := Path(scratch_folder, "playable.mp4"))
            if played.stat().st_size <= EMBEDDED_BYTES:
                inside = base64.b64encode(played.read_bytes()).decode()
                return facts | {"name": played.name, "urls": [], "base64": inside}
            if played != media.path or (self._folder and not played.resolve().is_relative_to(self._folder.resolve())):
                with self._outputs.replacing(self._copy, media=True) as scratch:
                    shutil.copyfile(played, scratch)
                played = self._copy
        found = Path(os.path.relpath(played.parent.resolve(), self.path.parent.resolve()), played.name)
        if self._folder:
            return facts | {"name": played.name, "urls": [_url(found)]}
        log.warning("The recording is too large to go inside %s. Send %s with it.", self.path.name, played)
        return facts | {"name": played.name, "urls": list(dict.fromkeys([_url(found), _url(Path(played.name))]))}


def write_folder(recordings: Sequence[Recording], folder: Path, segmenter: Segmenter, outputs: Outputs) -> None:
    """A page for each recording, and their index. One that fails stops no other, and no page links to it."""
    pages = [
        PageFile(recording, folder / f"{recording.id}.review.html", outputs, folder=folder)
        for recording in in_natural_order(recordings)
    ]
    outputs.check(folder / INDEX)
    rows = {page: Row(page.recording.id, None, problem="No page could be made of it.") for page in pages}
    failures = {}

    def made() -> Iterator[tuple[PageFile, dict[str, Any]]]:
        for page in counted(pages, "pages", len(pages)):
            try:
                standing = Standing.read(page.recording, segmenter.pipeline)
                data = page.data(segmenter.model_for(page.recording), standing)
            except CuefuseError as error:
                failures[page.recording.id] = str(error)
                continue
            rows[page] = Row(page.recording.id, _url(page.path.relative_to(folder)), standing, data["model"])
            yield page, data

    previous = None
    for current, following in pairwise(chain(made(), [None])):
        assert current
        page, data = current
        targets = folder / INDEX, previous, following and following[0].path
        home, back, on = (_url(Path(os.path.relpath(to, page.path.parent))) if to else None for to in targets)
        page.fill(data, Place(home, back, on, pages.index(page) + 1, len(pages)))
        previous = page.path
    index = filled("index.html", title="Recordings", rows=list(rows.values()), model="", teaching=None)
    outputs.write(folder / INDEX, index)
    if failures:
        raise BatchError(failures, total=len(recordings))


def _url(path: Path) -> str:
    return quote(os.fsencode(path.as_posix()))
