"""Many recordings, ready to be asked for segments by words or by example."""

import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, Unpack

import numpy as np

from cuefuse.apps.retrieval.filters import Filters, period
from cuefuse.apps.retrieval.groups import linked_groups, links
from cuefuse.apps.retrieval.holdings import Hit as Hit
from cuefuse.apps.retrieval.holdings import Holdings
from cuefuse.apps.retrieval.index import Index, IndexFile
from cuefuse.apps.retrieval.indexing import Indexed, Indexer
from cuefuse.apps.retrieval.listing import listed
from cuefuse.apps.retrieval.matching import matching
from cuefuse.apps.retrieval.ranking import Ranker
from cuefuse.apps.retrieval.terms import TermIndex
from cuefuse.apps.retrieval.vectors import VectorIndex
from cuefuse.apps.retrieval.views import EARLY, Job
from cuefuse.apps.retrieval.words import WordQuery, checked_words
from cuefuse.base.arrays import Array, Floats, State
from cuefuse.base.errors import CuefuseError
from cuefuse.extraction.batch.workers import BatchError, Workers
from cuefuse.extraction.cache import Cache
from cuefuse.io.recordings.dataset import as_inputs
from cuefuse.io.recordings.recording import Recording
from cuefuse.plugin.registry import Registry
from cuefuse.timeline.segments import COMMERCIAL, UNKNOWN, clock

if TYPE_CHECKING:  # a search of an index that is up to date loads no pipeline
    from cuefuse.model.examples import Data
    from cuefuse.model.loading import Loadable

T = TypeVar("T")
Example: TypeAlias = list[tuple[str, TermIndex | VectorIndex, State]]
"""Descriptions of one stretch, each with the name of its view and the index that it can be compared with."""

DAYS = 3.0
DAY_SECONDS = 86_400


class Archive:
    """The segments of files and folders: from their labels where they have some, else from the pipeline or model.

    Each question first brings the index up to date with the files. A recording that cannot be read is left out, with
    its message in `failures`. `views` is a YAML file of the ways to compare.
    """

    def __init__(
        self,
        data: "Data",
        *,
        pipeline: "Loadable | None" = None,
        model: "Loadable | None" = None,
        fast: bool = False,
        views: str | os.PathLike[str] | None = None,
        overrides: Mapping[str, Any] | None = None,
        encoding: str | None = None,
        sound_track: int | None = None,
        name_pattern: str | None = None,
        registry: Registry | None = None,
        workers: Workers | None = None,
    ) -> None:
        self._inputs = [each if isinstance(each, Recording) else os.path.abspath(each) for each in as_inputs(data)]  # noqa: PTH100
        self._reading: dict[str, Any] = {"encoding": encoding, "sound_track": sound_track, "name_pattern": name_pattern}
        self._indexer = Indexer(
            views, workers, registry, pipeline=pipeline, model=model, fast=fast, overrides=overrides
        )
        self._file, self._views = IndexFile(), self._indexer.views
        self._indexed: Indexed | None = None
        self._loaded: tuple[object, Ranker] | None = None

    @property
    def recordings(self) -> list[Recording]:
        """As of the last question, like `failures`."""
        return self._last().recordings

    @property
    def failures(self) -> dict[str, str]:
        return self._last().failures

    def __len__(self) -> int:
        return sum(entry.size for entry in self._last().entries)

    def __repr__(self) -> str:
        return f"<Archive: {len(self)} segments of {len(self.recordings)} recordings>"

    def search(
        self, words: str, *, top: int | None = 10, exact: bool = False, excerpts: bool = True, **only: Unpack[Filters]
    ) -> list[Hit]:
        """The `top` segments that really match these words, best first; all of them for None. There may be none.

        Words in quotes are an exact phrase, and with `exact` all the words are.
        """
        checked_words(words)

        def ask(held: Holdings) -> list[Hit]:
            query = WordQuery(words, held.index, held.ranker, exact=exact)
            scores = matching(query, held.ranker, held.passing(only), self._indexer.registry)
            return [held.hit(n, scores[n], *query.excerpt(n) if excerpts else ()) for n in _best(scores, top)]

        return self._answer("search", ask, only)

    def similar(
        self,
        example: str | os.PathLike[str] | Recording,
        *,
        at: float | None = None,
        until: float | None = None,
        top: int | None = 10,
        **only: Unpack[Filters],
    ) -> list[Hit]:
        """The segments most like a picture or a clip; or like its segment `at` a time; or from `at` `until` a time."""
        recording = Recording.from_path(example, registry=self._indexer.registry)
        if until is not None and until <= (at or 0.0):
            raise CuefuseError(f"{recording.path}: the example must end after it starts.")

        def ask(held: Holdings) -> list[Hit]:
            own = [number for number, other in enumerate(held.recordings) if other.path.samefile(recording.path)]
            start, end = at or 0.0, np.inf if until is None else until
            if at is not None and until is None:
                start, end = self._segment_at(recording, at)
            described = self._described(held, recording, start, end, own)
            if not described:
                raise CuefuseError(
                    f"{recording.path}: the example has no words or pictures that these recordings have too."
                )
            others = ~held.overlapping(own, start, end, margin=EARLY)
            columns = ((name, np.where(others, index.resembling(part), np.nan)) for name, index, part in described)
            scores = held.ranker.scores(columns, "similar", others & held.passing(only))
            return [held.hit(n, scores[n], _nearest_time(described, n)) for n in _best(scores, top)]

        return self._answer("similar", ask, only)

    def cluster(self, *, looseness: float = 0.0, days: float = DAYS, **only: Unpack[Filters]) -> list[list[Hit]]:
        """Groups of segments that tell one story in several recordings, the largest first. Commercials are left out.

        Each starts with its most typical segment, and was aired within so many `days`, as far as that is known.
        `looseness` above 0 gives broader groups, and 1 is a clear step.
        """

        def ask(held: Holdings) -> list[list[Hit]]:
            stories = held.passing(only) & ~np.isin(held.labels(), [COMMERCIAL, UNKNOWN])
            aired, longest = held.aired(), days * DAY_SECONDS
            linked = links(held.ranker, stories, aired, longest=longest, looseness=looseness)
            groups = linked_groups(linked, held.ranker.owners, aired, longest=longest)
            return [[held.hit(number, score) for number, score in group.items()] for group in groups]

        return self._answer("cluster", ask, only)

    def _last(self) -> Indexed:
        return self._indexed or self._file.use(lambda index: self._updated(index, "search"))

    def _updated(self, index: Index, job: Job) -> Indexed:
        recordings = listed(index, self._inputs, self._indexer.registry, **self._reading)
        self._indexed = indexed = self._indexer.update(index, recordings, job)
        if indexed.failures and not indexed.recordings:
            raise BatchError(indexed.failures, total=len(recordings))
        return indexed

    def _answer(self, job: Job, ask: Callable[[Holdings], list[T]], only: Filters) -> list[T]:
        period(only)  # a wrong one is refused before any work

        def answer(index: Index) -> list[T]:
            indexed, keys = self._updated(index, job), {name: v.key(job) for name, v in self._views.of(job).items()}
            if not len(self):
                return []
            ids = [entry.id for entry in indexed.entries]
            state = job, indexed.entries, index.having(list(keys.values()))
            if not self._loaded or self._loaded[0] != state:
                parts = {key: index.parts(ids, key) for key in set(keys.values())}
                sizes = [entry.size for entry in indexed.entries]
                self._loaded = state, Ranker(self._views, sizes, {name: parts[key] for name, key in keys.items()})
            return ask(Holdings(index, indexed, self._loaded[1]))

        return self._file.use(answer)

    def _segment_at(self, recording: Recording, at: float) -> tuple[float, float]:
        from cuefuse.apps.retrieval.summary import summary

        rows = summary(self._indexer.segmenter, {}, "similar", recording, Cache())["segments"]
        # Times are shown in whole seconds, so the one shown for a segment's start must name that segment.
        if not (holding := [(start, end) for start, end, *_ in rows if start <= at < end or int(start) == at]):
            raise CuefuseError(f"{recording.path}: has no segment at {clock(max(at, 0))}.")
        return holding[-1]

    def _described(self, held: Holdings, recording: Recording, start: float, end: float, own: list[int]) -> Example:
        """A stretch, in each space that the archive has: a preset for other languages embeds words otherwise.

        The preset of the recording's `own` place in the archive goes first, since its tracks are cached.
        """
        from cuefuse.apps.retrieval.summary import describe

        found: dict[tuple[str, str], State] = {}
        tried: set[tuple[str, str]] = set()
        for owner in [*own, *range(len(held.entries))]:
            parts = ((name, each[owner]) for name, each in held.ranker.parts.items())
            if spaces := {(name, part["space"]) for name, part in parts if part["sizes"].any()} - tried:
                tried |= spaces
                views = {name: self._views.views[name] for name, _ in sorted(spaces)}
                pipeline = self._indexer.segmenter.pipeline.variant(held.entries[owner].preset)
                described = describe(views, pipeline, recording, np.array([[start, end]]))
                found |= {(name, part["space"]): part for name, part in described.items() if any(part.get("sizes", ()))}
        indexes = ((name, held.ranker.indexes(name).get(space), part) for (name, space), part in found.items())
        return [(name, index, part) for name, index, part in indexes if index]


def _nearest_time(example: Example, number: int) -> float | None:
    times = (index.nearest_time(part, number) for _, index, part in example if isinstance(index, VectorIndex))
    return next((time for time in times if time is not None), None)


def _best(scores: Floats, top: int | None) -> Array:
    return np.argsort(-scores, kind="stable")[: np.count_nonzero(~np.isnan(scores))][:top]
