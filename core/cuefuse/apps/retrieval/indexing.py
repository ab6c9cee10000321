"""Keeps the index true to the files. Pipelines are loaded only when a recording has to be read."""

import logging
import os
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from cuefuse.apps.retrieval.index import Index, IndexedRecording, Origin, path_text
from cuefuse.apps.retrieval.views import Job, load_views
from cuefuse.base.digests import file_stamp, key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.base.version import __version__
from cuefuse.base.weights import PINNED
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.extraction.keys import SETTLED_SECONDS, code_key, file_digest, installation_key
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.entry import BUILT_IN
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.wants import Sidecar

if TYPE_CHECKING:
    from cuefuse.model.segmenter import Segmenter

log = logging.getLogger(__name__)


class Indexed(NamedTuple):
    """The recordings whose entries are current, those entries, and a message for each that cannot be read."""

    recordings: list[Recording]
    entries: list[IndexedRecording]
    failures: dict[str, str]


class Indexer:
    """`choice` are the keywords of a `Segmenter`."""

    def __init__(
        self, views: str | os.PathLike[str] | None, workers: Workers | None, registry: Registry | None, **choice: Any
    ) -> None:
        self._workers = workers or Workers()
        self._choice: dict[str, Any] = choice | {"registry": registry}
        self._sidecars: list[str] = []
        made_with: str | None = None
        if is_chosen := bool(views) or any(choice.values()):
            pipeline = self.segmenter.pipeline
            registry = pipeline.registry
        self.registry = registry or Registry.installed()
        self.views = load_views(views, self.registry, pipeline.track_index if is_chosen else None)
        if is_chosen:
            from cuefuse.model.segmenter import ResultCache

            viewed = pipeline.track_index.providers.behind(view.track for view in self.views.views.values())
            wants = (want for extractor in (*pipeline.extractors(), *viewed) for want in extractor.wants())
            self._sidecars = sorted({want.suffix for want in wants if isinstance(want, Sidecar)})
            if any(choice.values()):  # a model that cannot be saved has no key, and shares its entries with none
                made_with = ResultCache(pipeline, self.segmenter.model, viewed).key or secrets.token_hex()
        others = [code_key(entry) for entry in self.registry.entries if entry.package != BUILT_IN]
        self._maker = key_of(__version__, PINNED, others, made_with)

    @cached_property
    def segmenter(self) -> "Segmenter":
        from cuefuse.model.segmenter import Segmenter

        return Segmenter(**self._choice)

    @cached_property
    def _installation(self) -> str:
        return installation_key(self.registry)

    def update(self, index: Index, recordings: Sequence[Recording], job: Job) -> Indexed:
        """Index what is new or changed. The index is then frozen."""
        views = {view.key(job): view for view in self.views.of(job).values()}
        paths, complete = [path_text(recording.path) for recording in recordings], index.having(list(views))
        known, origins = index.entries(paths), dict[str, Origin]()
        current, failures = set[str](), dict[str, str]()
        for recording in recordings:
            try:
                origins[recording.id] = origin = self._origin(recording)
            except OSError as error:
                failures[recording.id] = f"{error.filename}: cannot be read: {error.strerror}."
                continue
            if (entry := known.get(origin[:2])) and entry.id in complete and self._holds(entry, origin, recording):
                current.add(recording.id)
        if stale := _not_growing([r for r in recordings if r.id in origins and r.id not in current]):
            from cuefuse.apps.retrieval.summary import summary

            contents = {r.id: self._content(r) if _is_new(r.transcript, r.labels) else "" for r in stale}
            work = partial(summary, self.segmenter, views, job)
            # A file that crashes its decoder is tried again by every query, and must not put the rest out of reach.
            workers = replace(self._workers, isolated=True) if current and not self._workers.jobs else self._workers
            for outcome in workers.each(work, stale, registry=self.registry):
                id = outcome.recording.id
                if outcome.error:
                    failures[id] = outcome.error
                    continue
                installation = self._installation if outcome.result["is_modelled"] else ""
                index.store(origins[id]._replace(content=contents[id], installation=installation), outcome.result)
                current.add(id)
        index.freeze()
        # Another process may have replaced an entry meanwhile, with one of newer files.
        known = index.entries(paths)
        found = [r for r in recordings if r.id in current and origins[r.id][:2] in known]
        return Indexed(found, [known[origins[r.id][:2]] for r in found], dict(sorted(failures.items())))

    def _files(self, recording: Recording) -> list[Path]:
        return [*recording.files, *filter(None, map(recording.sidecar, self._sidecars))]

    def _origin(self, recording: Recording) -> Origin:
        reading = recording.encoding, recording.sound_track, recording.channel, recording.clip_label
        llm = recording.llm and (recording.llm.name, recording.llm.url)
        # The same media with another transcript is another recording.
        maker = f"{self._maker} {(*reading, llm, recording.transcript and recording.transcript.name)!a}"
        return Origin(path_text(recording.path), maker, ascii(list(map(file_stamp, self._files(recording)))))

    def _content(self, recording: Recording) -> str:
        try:
            return key_of([file_digest(path, Cache()) for path in self._files(recording) if path != recording.media])
        except CuefuseError:  # reading it will say why
            return "unreadable"

    def _holds(self, entry: IndexedRecording, now: Origin, recording: Recording) -> bool:
        _, _, stamp, content, installation = entry.origin
        is_same = stamp == now.stamp and (not installation or installation == self._installation)
        return is_same and (not content or content == self._content(recording))


def _is_new(*paths: Path | None) -> bool:
    with suppress(OSError):
        return any(abs(time.time() - path.stat().st_ctime) < SETTLED_SECONDS for path in paths if path)
    return False


def _not_growing(recordings: list[Recording]) -> list[Recording]:
    """Media that has just been written is watched for a moment, and left out if it changes again."""
    watched = {r.media: file_stamp(r.media) for r in recordings if r.media and _is_new(r.media)}
    growing, deadline = set[Path](), time.monotonic() + SETTLED_SECONDS
    while time.monotonic() < deadline and _is_new(*(watched.keys() - growing)):
        time.sleep(0.05)
        growing |= {path for path, stamp in watched.items() if path.exists() and file_stamp(path) != stamp}
    for path in sorted(growing):
        log.warning("%s: is still being written, and is left out.", path)
    return [recording for recording in recordings if recording.media not in growing]
