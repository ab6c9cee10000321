"""A labelled table, to score a model on or to try pipelines on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cuefuse.base import progress
from cuefuse.base.errors import CuefuseError
from cuefuse.config.table_section import TableSource
from cuefuse.evaluation.labelled_data import LabelledData
from cuefuse.evaluation.report import Report
from cuefuse.evaluation.table_scoring import RowPredictions, score_rows
from cuefuse.fusion.folds import Fold, Splitter
from cuefuse.fusion.sample_size import few_samples_warnings
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.tables.fitted import FittedTable
from cuefuse.model.tables.sheets import ROLES, Paths
from cuefuse.model.tables.table import FeatureTable

AFTER_READING = {"smoothing", "long_run"}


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
        warnings = few_samples_warnings(Counter(filter(None, table.labels[train])), fitted.fusion)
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
