"""Fits a pipeline on CSV files."""

from cuefuse.model.model import Model
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.tables.sheets import Paths


def fit_table(pipeline: Pipeline, paths: Paths, *, encoding: str | None = None) -> Model:
    return pipeline.fit(paths, encoding=encoding)
