"""Fills the templates. A page is one file, with its styles, scripts and pictures inside."""

import base64
import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from cuefuse.apps.review.review import Review
from cuefuse.base.progress import task
from cuefuse.io.outputs import Outputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.model import Model

EMBEDDED_BYTES = 20 * 2**20
"""Media up to this size goes inside a read-only page, so that the one file can be sent on."""


def write_review_page(
    recording: str | os.PathLike[str] | Recording,
    path: str | os.PathLike[str],
    *,
    model: Model,
    labels: bool = True,
    index_url: str | None = None,
    overwrite: bool = False,
) -> None:
    """Write the read-only page of a recording. Without `labels` it shows the model's segments, whatever is labelled."""
    recording = Recording.from_path(recording, registry=model.pipeline.registry)
    outputs = Outputs("review", also_read=[*recording.files, *model.pipeline.files], overwrite=overwrite)
    PageFile(recording, Path(path), outputs).write(model, labels=labels, index_url=index_url)


class PageFile:
    """Made before any work, so that a wrong place for the page, or for the media beside it, is refused at once."""

    def __init__(self, recording: Recording, path: Path, outputs: Outputs) -> None:
        self.recording, self._path, self._outputs = recording, path, outputs.made_from(recording.path)
        self._copy = Path(f"{path}.media")  # a suffix that no later run takes for a recording
        self._outputs.check(path)
        self._outputs.check(self._copy, media=True)

    def write(self, model: Model, *, labels: bool = True, index_url: str | None = None) -> None:
        recording, review = self.recording, Review(self.recording, model)
        data = review.page_data(review.labels_in(recording.labels) if labels else None)
        data |= {"revision": None, "media": self._media(review) if recording.media else None}
        self._outputs.write(self._path, recording_page(recording.id, data, index_url=index_url))

    def _media(self, review: Review) -> dict[str, Any]:
        """The media inside the page if it is small, and otherwise a link to it or to a playable copy."""
        from cuefuse.apps.review.playable import is_playable, write_playable

        media, facts = review.source.media, {"has_picture": review.source.info.has_picture}
        with TemporaryDirectory() as folder:
            played = media.path
            if not is_playable(media):
                with task("Playable copy", review.source.info.duration) as advance:
                    write_playable(media, played := Path(folder, "playable.mp4"), reached=advance)
            if played.stat().st_size <= EMBEDDED_BYTES:
                return facts | {"base64": base64.b64encode(played.read_bytes()).decode()}
            if played != media.path:
                with self._outputs.replacing(self._copy, media=True) as scratch:
                    shutil.move(played, scratch)
                played = self._copy
        return facts | {"url": quote(os.fsencode(Path(os.path.relpath(played, self._path.parent)).as_posix()))}


def recording_page(title: str, data: Mapping[str, Any], *, index_url: str | None) -> str:
    return _filled("recording.html", title=title, data=data, index_url=index_url)


def index_page(title: str, entries: Sequence[tuple[str, str, str]], *, problem: str = "") -> str:
    """Each entry is a recording's id, its address and a note."""
    return _filled("index.html", title=title, entries=entries, problem=problem)


def _filled(template: str, **values: Any) -> str:
    page = _templates().get_template(template).render(nonce=secrets.token_urlsafe(16), **values)
    return page.encode(errors="replace").decode()  # a file's name need not be valid Unicode


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("cuefuse.apps.review", "page"), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    return environment
