"""Labelled recordings or rows, to score a model on or to try pipelines on."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from cuefuse.base import progress
from cuefuse.base.errors import CuefuseError
from cuefuse.config.table_section import TableSource
from cuefuse.evaluation.boundaries import Matching
from cuefuse.evaluation.report import Report
from cuefuse.evaluation.scoring import Scored, score_segments
from cuefuse.evaluation.table_scoring import RowPredictions, score_rows
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.cache import Cache
from cuefuse.fusion.folds import Fold, Splitter
from cuefuse.io.recordings.recording import Recording
from cuefuse.model.choosing import chosen_for_most
from cuefuse.model.examples import Data, examples_of, labelled
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
from cuefuse.model.tables.fitted import FittedTable
from cuefuse.model.tables.sheets import ROLES, Paths
from cuefuse.model.tables.table import FeatureTable
from cuefuse.timeline.scores import Example, Scores
from cuefuse.timeline.segments import Segments

AFTER_READING = {"smoothing", "long_run"}


class LabelledData(ABC):
    """Recordings, or the rows of a table. Every pipeline gets the same items, and is scored by the same rules."""

    splitter: Splitter
    unit: str
    """What the items are, in the plural."""
    fewest: int
    """The fewest training items from which one pipeline can be told from another."""

    @abstractmethod
    def validate(self, pipeline: Pipeline, folds: Sequence[Fold]) -> Report:
        """Fit on each fold's training items alone, and score all the folds' test items together."""

    @abstractmethod
    def modalities(self, pipeline: Pipeline) -> dict[str, str]:
        """The modality of each track that the pipeline fuses. A table's tracks are its modalities."""

    def chosen(self, pipeline: Pipeline) -> Pipeline:
        """The preset that this pipeline hands the data over to, or else itself."""
        return pipeline

    def thinned(self, folds: Sequence[Fold], share: float) -> list[Fold]:
        """The folds with only a share of their training items."""
        return [Fold(train[self.splitter.take(train).share(share)], test) for train, test in folds]


class LabelledRecordings(LabelledData):
    """`first` says whether labels may overlap, and gives the tolerance that all pipelines are scored at."""

    unit = "recordings"
    fewest = 8

    def __init__(
        self, data: Data, first: Pipeline, *, matching: Matching, encoding: str | None, workers: Workers | None
    ) -> None:
        self._labels, self._workers = labelled(first, data, encoding=encoding), workers or Workers()
        self._tolerance = self.chosen(first).spec.tolerance
        self._score = partial(score_segments, matching=matching, detection=first.spec.detects)
        self._extracted: tuple[object, list[Example]] = None, []
        groups = np.unique([recording.group for recording in self._labels], return_inverse=True)[1]
        clip_labels = np.unique([recording.clip_label or "" for recording in self._labels], return_inverse=True)[1]
        self.splitter = Splitter(groups, clip_labels)

    def score(self, segmenter: Segmenter, tolerance: float | None) -> Report:
        """The figures of a model that is fitted already."""
        registry = segmenter.pipeline.registry
        answers = self._workers.gather(partial(_answer, segmenter), list(self._labels), registry=registry)
        pairs = zip(self._labels.items(), answers, strict=True)
        scored = [Scored(truth, *answer, recording.group) for (recording, truth), answer in pairs]
        return self._score(scored, tolerance=self._tolerance if tolerance is None else tolerance)

    def validate(self, pipeline: Pipeline, folds: Sequence[Fold]) -> Report:
        pipeline = pipeline.changed({"titlers": []})
        examples, scored = self._examples(pipeline), []
        for train, test in progress.counted(folds, "folds", len(folds)):
            model = pipeline.fit([examples[index] for index in train])
            for example in (examples[index] for index in test):
                analysis = model.analyse(example.tracks)
                scored.append(Scored(example.labels, analysis.segments, analysis.scores, example.group))
        return replace(self._score(scored, tolerance=self._tolerance), warnings=model.warnings())

    def modalities(self, pipeline: Pipeline) -> dict[str, str]:
        return {track: pipeline.track_index.require(track).modality for track in pipeline.fused_tracks()}

    def chosen(self, pipeline: Pipeline) -> Pipeline:
        return chosen_for_most(pipeline, self._labels, self._workers)

    def _examples(self, pipeline: Pipeline) -> list[Example]:
        """The last pipeline's are kept, since the next one mostly reads the same tracks."""
        wanted = pipeline.spec.extractors, pipeline.spec.without, set(pipeline.extracted_tracks())
        if self._extracted[0] != wanted:
            self._extracted = wanted, examples_of(pipeline, self._labels, self._workers)
        return self._extracted[1]


def _answer(segmenter: Segmenter, recording: Recording, cache: Cache) -> tuple[Segments, Scores]:
    model = segmenter.model_for(recording, cache)
    analysis = model.under(model.pipeline.changed({"titlers": []})).analyse(recording, cache=cache)
    return analysis.segments, analysis.scores


def score_table(fitted: FittedTable, paths: Paths, *, encoding: str | None = None) -> Report:
    """The figures of a model that is fitted already."""
    table = fitted.read(paths, encoding=encoding)
    judged = RowPredictions(np.arange(len(table)), fitted.classes, fitted.probabilities(table))
    return score_rows(table, [judged], positive=fitted.source.positive)


class LabelledRows(LabelledData):
    """Rows are split by group; else into stretches, if any of the `sources` takes them as a sequence; else by class."""

    unit = "rows"
    fewest = 500

    def __init__(self, paths: Paths, sources: Sequence[TableSource], *, encoding: str | None = None) -> None:
        if len({tuple(getattr(source, role) for role in (*ROLES, "positive")) for source in sources}) > 1:
            raise CuefuseError(f"To be compared, table pipelines must agree on their {', '.join(ROLES)} and positive.")
        self._paths, self._encoding = paths, encoding
        self._source = max(sources, key=lambda source: source.is_sequential)
        self._table = table = FeatureTable.read(self._source, paths, encoding=encoding)
        groups = np.arange(len(table)) if table.groups is None or table.is_one_sequence else table.groups
        self.splitter = Splitter(groups, np.unique(table.labels, return_inverse=True)[1], ordered=table.is_one_sequence)

    def validate(self, pipeline: Pipeline, folds: Sequence[Fold]) -> Report:
        table, judged = self._table_for(pipeline), []
        for train, test in progress.counted(folds, "folds", len(folds)):
            fitted = FittedTable.fit(pipeline.spec, table.take(train))
            judged.append(RowPredictions(test, fitted.classes, fitted.probabilities(table.take(test))))
        warnings = fitted.fusion.warnings(Counter(filter(None, table.labels[train])))
        return replace(score_rows(table, judged, positive=fitted.source.positive), warnings=warnings)

    def modalities(self, pipeline: Pipeline) -> dict[str, str]:
        assert pipeline.spec.fusion is not None
        every = [feature.modality for feature in self._table_for(pipeline).features]
        return {name: name for branch in pipeline.spec.fusion.leaves() for name in branch.tracks or every}

    def _table_for(self, pipeline: Pipeline) -> FeatureTable:
        """The files are read again only for a pipeline that takes other columns from them."""
        source = pipeline.spec.table
        assert source is not None
        if source.model_dump(exclude=AFTER_READING) != self._source.model_dump(exclude=AFTER_READING):
            table = FeatureTable.read(source, self._paths, encoding=self._encoding)
            self._source, self._table = source, replace(table, groups=self._table.groups)
        return self._table
