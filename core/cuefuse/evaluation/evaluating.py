"""Scores a model, or cross-validates a pipeline, on labelled recordings or a table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cuefuse.base.errors import CuefuseError
from cuefuse.evaluation.boundaries import Matching
from cuefuse.evaluation.labelled_data import LabelledData, LabelledRecordings, LabelledRows, score_table
from cuefuse.evaluation.report import Report
from cuefuse.extraction.batch.workers import Workers
from cuefuse.io.recordings.dataset import as_inputs
from cuefuse.model.examples import Data
from cuefuse.model.loading import Loadable, load_pipeline
from cuefuse.model.model import TableModel
from cuefuse.model.pipeline import Pipeline
from cuefuse.model.segmenter import Segmenter
from cuefuse.plugin.registry import Registry


def evaluate(
    data: Data,
    *,
    model: Loadable | None = None,
    pipeline: Loadable | None = None,
    folds: int | None = None,
    leave_one_out: bool = False,
    holdout: float | None = None,
    tolerance: float | None = None,
    matching: Matching = "one-to-one",
    overrides: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    registry: Registry | None = None,
    workers: Workers | None = None,
) -> Report:
    """Score a `model`, which may be a preset's name, as it is; or fit a `pipeline` on some groups and score the rest.

    A pipeline gets five `folds`, unless `leave_one_out` gives each group its own or `holdout` names one share to
    score. `tolerance` is in seconds, and is the pipeline's by default.
    """
    if (model is None) == (pipeline is None):
        raise CuefuseError("Give either a model to score (-m), or a pipeline to cross-validate (-p).")
    if pipeline is not None:
        loaded = load_pipeline(pipeline, overrides=with_tolerance(overrides, tolerance), registry=registry)
        labelled = read_labelled(data, [loaded], matching=matching, encoding=encoding, workers=workers)
        split = labelled.splitter.split(folds=folds, leave_one_out=leave_one_out, holdout=holdout)
        report = labelled.validate(labelled.chosen(loaded), split)
        return replace(report, scope={**report.scope, "folds": len(split)})
    if folds or leave_one_out or holdout:
        raise CuefuseError("A model is scored on all the data. To fit and score on parts of it, give a pipeline (-p).")
    segmenter = Segmenter(model=model, overrides=overrides, registry=registry)
    if isinstance(segmenter.model, TableModel):
        return score_table(segmenter.model.fitted, as_inputs(data), encoding=encoding)
    recordings = LabelledRecordings(data, segmenter.pipeline, matching=matching, encoding=encoding, workers=workers)
    return recordings.score(segmenter, tolerance)


def with_tolerance(overrides: Mapping[str, Any] | None, tolerance: float | None) -> Mapping[str, Any]:
    """A pipeline is fitted for the tolerance that it is scored at."""
    return {**(overrides or {}), **({} if tolerance is None else {"tolerance": tolerance})}


def read_labelled(
    data: Data,
    pipelines: Sequence[Pipeline],
    *,
    matching: Matching = "one-to-one",
    encoding: str | None,
    workers: Workers | None,
) -> LabelledData:
    """The data, as these pipelines read it."""
    if len({(bool(pipeline.spec.table), pipeline.spec.detects) for pipeline in pipelines}) > 1:
        raise CuefuseError("These pipelines do different jobs. Compare tables, segmentations or detectors, not a mix.")
    if sources := [pipeline.spec.table for pipeline in pipelines if pipeline.spec.table]:
        return LabelledRows(as_inputs(data), sources, encoding=encoding)
    return LabelledRecordings(data, pipelines[0], matching=matching, encoding=encoding, workers=workers)
