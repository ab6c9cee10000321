"""Fits a pipeline on CSV files."""

import logging
from collections import Counter

from cuefuse.fusion.sample_size import few_samples_warnings
from cuefuse.fusion.shares import mean_shares
from cuefuse.model.model import Model
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.tables.fitted import FittedTable
from cuefuse.model.tables.sheets import Paths
from cuefuse.model.tables.table import FeatureTable

log = logging.getLogger(__name__)


def fit_table(pipeline: Pipeline, paths: Paths, *, encoding: str | None = None) -> Model:
    """`paths` are one CSV file, one for each modality, or a folder of them."""
    assert pipeline.spec.table is not None
    table = FeatureTable.read(pipeline.spec.table, paths, encoding=encoding)
    fitted = FittedTable.fit(pipeline.spec, table)
    samples = Counter(table.labels[table.labelled()].tolist())
    for warning in few_samples_warnings(samples, fitted.fusion):
        log.warning(warning)
    shares = mean_shares(fitted.fusion, [fitted.state["fusion"]], table.X)
    return Model(pipeline, {"table": fitted.state}, trained_on={"rows": samples.total(), "shares": shares})
