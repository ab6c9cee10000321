"""Many recordings, ready to be asked for segments by words or by example."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from cuefuse.apps.retrieval.groups import linked_groups
from cuefuse.apps.retrieval.ranking import Query, Ranker
from cuefuse.apps.retrieval.summary import EARLY, Summariser, describe
from cuefuse.apps.retrieval.terms import TermIndex, count_terms, term_codes
from cuefuse.apps.retrieval.vectors import VectorIndex
from cuefuse.apps.retrieval.views import load_views
from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import write_text
from cuefuse.extraction.batch.workers import BatchError, Workers
from cuefuse.extraction.cache import Cache
from cuefuse.io.exchange.writing import render
from cuefuse.io.recordings.dataset import Dataset, as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.examples import Data
from cuefuse.model.loading import Loadable
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import COMMERCIAL, Segment, clock
from cuefuse.timeline.tracks import Text

LONGEST_QUERY = 10_000


@dataclass(frozen=True)
class Hit:
    """A segment that was found. `at` is the time in it that matches best, and `excerpt` what is said then."""

    recording: Recording
    segment: Segment
    score: float
    at: float
    excerpt: str = ""


class Archive:
    """The segments of files and folders: from their labels where they have some, else from the pipeline or model.

    Each recording is summarised once, into the track cache. Titles are shown but never searched. A recording that
    cannot be read is left out, with its message in `failures`. `views` is a YAML file of the ways to compare.
    """

    def __init__(
        self,
        data: Data,
        *,
        pipeline: Loadable | None = None,
        model: Loadable | None = None,
        views: str | os.PathLike[str] | None = None,
        overrides: Mapping[str, Any] | None = None,
        registry: Registry | None = None,
        workers: Workers | None = None,
    ) -> None:
        segmenter = Segmenter(pipeline=pipeline, model=model, overrides=overrides, registry=registry)
        self._pipeline, registry = segmenter.pipeline, segmenter.pipeline.registry
        self._views = load_views(views, self._pipeline)
        self._summariser = Summariser(segmenter, self._views)
        inputs = as_inputs(data)
        given = Dataset(*inputs, registry=registry, index=False)
        outcomes = {
            o.recording: o for o in (workers or Workers()).each(self._summariser.summary, given, registry=registry)
        }
        self.failures = {r.id: error for r in given if (error := outcomes[r].error)}
        self.recordings = [recording for recording in given if recording.id not in self.failures]
        if self.failures and not self.recordings:
            raise BatchError(self.failures, total=len(given))
        self._summaries = [outcomes[recording].result for recording in self.recordings]
        self._segments = [Segment(*row) for summary in self._summaries for row in summary["segments"]]
        self._ranker = Ranker(self._views, self._summaries)

    def __len__(self) -> int:
        return len(self._segments)

    def __repr__(self) -> str:
        return f"<Archive: {len(self)} segments of {len(self.recordings)} recordings>"

    def search(self, words: str, *, top: int | None = 10, excerpts: bool = True) -> list[Hit]:
        """The `top` segments that are most about these words, best first; all of them for None."""
        if len(words) > LONGEST_QUERY or not len(term_codes(words)):
            raise CuefuseError(f"a query needs some words, and at most {LONGEST_QUERY:,} characters.")
        views = self._views.views
        # The words become a recording of their own, so that the same extractors describe them.
        with TemporaryDirectory() as folder:
            transcript = Path(folder, "query.vtt")
            write_text(transcript, render(Text(np.zeros(1), np.ones(1), [" ".join(words.split())]), "vtt"))
            said = Recording(id="query", transcript=transcript)
            query = [(name, part) for name, part in self._described(said, 0.0, np.inf) if views[name].distance]
        query += [(name, count_terms([words]) | {"space": ""}) for name, view in views.items() if not view.distance]
        scores = self._ranker.scores(query, "search")
        hits = [self._hit(number, scores[number]) for number in _best(scores, top)]
        return [self._with_excerpt(hit, words) for hit in hits] if excerpts else hits

    def similar(
        self,
        example: str | os.PathLike[str] | Recording,
        *,
        at: float | None = None,
        until: float | None = None,
        top: int | None = 10,
    ) -> list[Hit]:
        """The segments most like a picture or a clip; or like its segment `at` a time; or from `at` `until` a time."""
        recording = Recording.from_path(example, registry=self._pipeline.registry)
        start, end = self._stretch(recording, at, until)
        own = [number for number, other in enumerate(self.recordings) if other.path.samefile(recording.path)]
        query = self._described(recording, start, end, own=own)
        if not any(part["sizes"].any() for _, part in query):
            raise CuefuseError(
                f"{recording.path}: the example has no words or pictures that these recordings have too."
            )
        overlaps = np.array([min(s.end, end) - max(s.start, start) > EARLY for s in self._segments], bool)
        scores = self._ranker.scores(query, "similar", leaving_out=np.isin(self._ranker.owners, own) & overlaps)
        return [self._hit(number, scores[number], query) for number in _best(scores, top)]

    def cluster(self, *, looseness: float = 0.0) -> list[list[Hit]]:
        """Groups of segments that tell one story in several recordings, the largest first. Commercials are left out.

        Each starts with its most typical segment. `looseness` above 0 gives broader groups, and 1 is a clear step.
        """
        stories = np.array([segment.label != COMMERCIAL for segment in self._segments], bool)
        groups = linked_groups(self._ranker.links(stories, looseness=looseness))
        return [[self._hit(number, score) for number, score in group.items()] for group in groups]

    def _stretch(self, recording: Recording, at: float | None, until: float | None) -> tuple[float, float]:
        if until is not None and until <= (at or 0.0):
            raise CuefuseError(f"{recording.path}: the example must end after it starts.")
        if at is None or until is not None:
            return at or 0.0, np.inf if until is None else until
        rows = self._summariser.summary(recording, Cache())["segments"]
        # Times are shown in whole seconds, so the one shown for a segment's start must name that segment.
        if not (holding := [(start, end) for start, end, *_ in rows if start <= at < end or int(start) == at]):
            raise CuefuseError(f"{recording.path}: has no segment at {clock(max(at, 0))}.")
        return holding[-1]

    def _described(self, recording: Recording, start: float, end: float, *, own: Sequence[int] = ()) -> Query:
        """A stretch, in each space that the archive has: a preset for other languages embeds words otherwise.

        The preset of the recording's `own` place in the archive goes first, since its tracks are cached.
        """
        found: dict[tuple[str, str], State] = {}
        tried: set[tuple[str, str]] = set()
        for summary in [*(self._summaries[number] for number in own), *self._summaries]:
            if spaces := {(name, part["space"]) for name, part in summary["views"].items()} - tried:
                tried |= spaces
                views = {name: self._views.views[name] for name, _ in sorted(spaces)}
                described = describe(
                    views, self._pipeline.variant(summary["preset"]), recording, np.array([[start, end]])
                )
                found |= {(name, part["space"]): part for name, part in described.items()}
        return [(name, part) for (name, _), part in found.items()]

    def _hit(self, number: int, score: float, example: Query = ()) -> Hit:
        segment, times = self._segments[number], []
        for name, part in example:
            if part["sizes"].any() and isinstance(index := self._ranker.index(name, part["space"]), VectorIndex):
                times.append(index.nearest_time(part, number))
        at = next((time for time in times if time is not None), segment.start)
        return Hit(self.recordings[self._ranker.owners[number]], segment, float(score), max(at, segment.start))

    def _with_excerpt(self, hit: Hit, words: str) -> Hit:
        """The row of text in the segment that shares most with the query, or else its first."""
        name = next((view.track for view in self._views.views.values() if view.search and not view.distance), None)
        text = name and self._summariser.pipeline_for(hit.recording).extraction().run(hit.recording, [name]).get(name)
        if not isinstance(text, Text):
            return hit
        inside = np.arange(*np.searchsorted(text.starts + EARLY, [hit.segment.start, hit.segment.end]))
        if not len(inside) or not (counted := count_terms(text.texts[row] for row in inside.tolist()))["sizes"].any():
            return hit
        row = int(inside[np.nanargmax(TermIndex([counted]).answering(count_terms([words]), length_penalty=0))])
        return replace(hit, at=max(float(text.starts[row]), hit.segment.start), excerpt=text.texts[row])


def _best(scores: Floats, top: int | None) -> Array:
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))][:top]
