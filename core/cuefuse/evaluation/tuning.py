"""Searches a pipeline's settings on validation folds, by successive halving."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from cuefuse.base import progress
from cuefuse.base.errors import CuefuseError
from cuefuse.base.tabulated import Tabulated, cell_text
from cuefuse.evaluation.evaluating import read_labelled, with_tolerance
from cuefuse.evaluation.labelled_data import LabelledData
from cuefuse.evaluation.report import Report
from cuefuse.extraction.batch.workers import Workers
from cuefuse.fusion.folds import Fold
from cuefuse.model.examples import Data
from cuefuse.model.loading import Loadable, load_pipeline
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.registry import Registry

MOST_TRIALS = 1000
FACTOR = 4
"""Each round keeps one trial in so many, and gives it so many times the training data."""


@dataclass
class Trial:
    """One choice of settings, and its validation F1 in the last round that it reached."""

    settings: dict[str, Any]
    pipeline: Pipeline
    share: float = 0.0
    f1: float = 0.0


@dataclass(frozen=True, repr=False)
class Tuning(Tabulated):
    """The trials, best first. `test` is the best one's report on data that the search never saw, if any was kept."""

    trials: Sequence[Trial]
    test: Report | None

    @property
    def pipeline(self) -> Pipeline:
        """The pipeline with the best settings."""
        return self.trials[0].pipeline

    @property
    def settings(self) -> dict[str, Any]:
        return self.trials[0].settings

    def heading(self) -> str:
        return "Best: " + ", ".join(f"{name}={_written(value)}" for name, value in self.settings.items())

    def rows(self) -> list[dict[str, Any]]:
        return [
            {name: _written(value) for name, value in trial.settings.items()}
            | {"training share": trial.share, "validation f1": trial.f1}
            for trial in self.trials
        ]

    def notes(self) -> list[str]:
        if self.test is None:
            return ["The best of many validation scores flatters. For a fair one, keep a test share aside."]
        return [
            f"Test F1: {cell_text(self.test.f1)}" + (f" ({cell_text(found)})" if (found := self.test.interval) else "")
        ]


def tune(
    data: Data,
    *,
    pipeline: Loadable,
    grid: Mapping[str, Sequence[Any]],
    folds: int | None = None,
    leave_one_out: bool = False,
    holdout: float | None = None,
    test: float | None = None,
    halving: bool = True,
    tolerance: float | None = None,
    overrides: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    registry: Registry | None = None,
    workers: Workers | None = None,
) -> Tuning:
    """Try every combination of the `grid`'s values. Its keys are dotted paths, or their ends: "C" for every C.

    The share `test` is set aside first, and scored once at the end. The rest is split as by `evaluate`. With
    `halving`, trials start on a part of the training data, and only the better ones get more.
    """
    base = load_pipeline(pipeline, overrides=with_tolerance(overrides, tolerance), registry=registry)
    if base.spec.choose:
        base = read_labelled(data, [base], encoding=encoding, workers=workers).chosen(base)
    trials = _trials(base, grid)
    pipelines = [base, *(trial.pipeline for trial in trials)]
    labelled = read_labelled(data, pipelines, encoding=encoding, workers=workers)
    final = labelled.splitter.split(holdout=test) if test is not None else []
    seen = final[0].train if final else np.arange(len(labelled.splitter.groups))
    inner = labelled.splitter.take(seen).split(folds=folds, leave_one_out=leave_one_out, holdout=holdout)
    ranked = _search(labelled, trials, [Fold(seen[fold.train], seen[fold.test]) for fold in inner], halving=halving)
    return Tuning(ranked, labelled.validate(ranked[0].pipeline, final) if final else None)


def _search(labelled: LabelledData, trials: list[Trial], folds: list[Fold], *, halving: bool) -> list[Trial]:
    size = min(len(fold.train) for fold in folds)
    rounds = int(math.log(max(1, min(len(trials), size / labelled.fewest)), FACTOR)) if halving else 0
    running = trials
    for left in range(rounds, -1, -1):
        share = 1 / FACTOR**left
        thinned = labelled.thinned(folds, share)
        for trial in progress.counted(running, f"trials on {share:.0%} of the data", len(running)):
            trial.share, trial.f1 = share, labelled.validate(trial.pipeline, thinned).f1
        running = sorted(running, key=lambda trial: -trial.f1)[: max(2, math.ceil(len(running) / FACTOR))]
    return sorted(trials, key=lambda trial: (-trial.share, -trial.f1))


def _trials(base: Pipeline, grid: Mapping[str, Sequence[Any]]) -> list[Trial]:
    """Each is checked now, so that a wrong value is found before any fitting."""
    known = dict(_flattened(base.to_data(extractors=True)))
    if not grid or not all(len(values) for values in grid.values()):
        left_open = {path for path, value in known.items() if value is None and ".classifier." in path}
        numeric = [path for path, value in known.items() if type(value) in (int, float) or path in left_open]
        raise CuefuseError(
            "Name settings and their values, as in --grid C=1,10,100. Some to try:\n  " + "\n  ".join(numeric)
        )
    if (count := math.prod(map(len, grid.values()))) > MOST_TRIALS:
        raise CuefuseError(f"The grid has {count:,} combinations, past the limit of {MOST_TRIALS:,}.")
    paths = {key: [key] if key in known else [p for p in known if p.endswith(f".{key}")] or [key] for key in grid}
    choices = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    return [
        Trial(choice, base.changed({path: value for key, value in choice.items() for path in paths[key]}))
        for choice in choices
    ]


def _flattened(settings: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        yield above + name, value
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{above}{name}.")


def _written(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, default=str)
