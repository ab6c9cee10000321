"""Scores several pipelines on the same folds, beside other fusions of the first one and the baselines."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cuefuse.base import progress
from cuefuse.base.errors import CuefuseError, PluginError
from cuefuse.base.tabulated import Tabulated
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.evaluation.evaluating import read_labelled, with_tolerance
from cuefuse.evaluation.labelled_data import LabelledData
from cuefuse.evaluation.report import Report
from cuefuse.extraction.batch.workers import BatchError, Workers
from cuefuse.features.sections import Branch, Branches, FusionSection
from cuefuse.features.table import MIXED
from cuefuse.fusion.early import Early
from cuefuse.fusion.folds import Fold
from cuefuse.io import outputs
from cuefuse.model.examples import Data
from cuefuse.model.loading import Loadable, load_pipeline
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.base import Plugin
from cuefuse.plugin.registry import Registry

SHARES = (1 / 8, 1 / 4, 1 / 2)
"""Of the training data, for the learning curves."""
LOWER_IS_BETTER = ("pk", "window_diff")


@dataclass(frozen=True, repr=False)
class Comparison(Tabulated):
    """A report for each pipeline, by name.

    `learning` gives F1 by the number of training items, which `unit` names. `skipped` says why a variant has no report.
    `kinds` says of each whether it was "named", or added as a "variant" or a "baseline".
    """

    unit: str
    folds: int
    reports: dict[str, Report] = field(default_factory=dict)
    learning: dict[str, dict[int, float]] = field(default_factory=dict)
    skipped: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)

    def _ranked(self) -> dict[str, Report]:
        return dict(sorted(self.reports.items(), key=lambda item: -item[1].f1))

    def heading(self) -> str:
        return f"{next(iter(self.reports.values())).heading()}, folds: {self.folds}"

    def rows(self) -> list[dict[str, Any]]:
        """The best first."""
        return [
            {"pipeline": name, "kind": self.kinds[name], **report.summary()}
            | ({"story_f1": report["stories"].f1} if "stories" in report.parts else {})
            | report.all_figures()
            for name, report in self._ranked().items()
        ]

    def notes(self) -> list[str]:
        warnings = [f"{name}: {text}" for name in self.learning for text in self.reports[name].warnings]
        errors = [column for column in self.cells()[0] if column in LOWER_IS_BETTER]
        reading = [
            "Ranked by F1, the best first; the interval is its 95% bootstrap interval. Higher is better"
            + (f", except for {' and '.join(errors)}." if errors else "."),
            f"Like the other pipelines, {' and '.join(self.learning)} had to be refitted on each fold's training "
            f"{self.unit}, and scored on the rest. To score a preset or a model as it is, use `evaluate -m`.",
        ]
        return reading + warnings + [f"{name} was left out: {cause}" for name, cause in self.skipped.items()]

    def to_html(self) -> str:
        """One page that needs no other file, with the table and the precision-recall, ROC and learning curves."""
        from cuefuse.evaluation.page import comparison_page

        return comparison_page(self._repr_html_(), self._ranked(), self.learning, self.unit)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        outputs.save("comparison", path, self.to_html(), (), overwrite)


def compare(
    data: Data,
    *,
    pipelines: Sequence[Loadable] | Mapping[str, Loadable],
    variants: bool = True,
    baselines: bool = True,
    learning_curves: bool = True,
    folds: int | None = None,
    leave_one_out: bool = False,
    holdout: float | None = None,
    tolerance: float | None = None,
    overrides: Mapping[str, Any] | None = None,
    encoding: str | None = None,
    registry: Registry | None = None,
    workers: Workers | None = None,
) -> Comparison:
    """Cross-validate the `pipelines`, a list or a mapping by name, splitting as `evaluate` does.

    `variants` adds the first one with each modality alone, and fused the other way, early or late. `baselines` adds
    the baseline presets, where the job is to segment.
    """
    overrides = with_tolerance(overrides, tolerance)
    given = pipelines.values() if isinstance(pipelines, Mapping) else pipelines
    if not (loaded := [load_pipeline(pipeline, overrides=overrides, registry=registry) for pipeline in given]):
        raise CuefuseError("Name at least one pipeline to compare (-p).")
    names = list(pipelines) if isinstance(pipelines, Mapping) else _distinct([pipeline.name for pipeline in loaded])
    labelled = read_labelled(data, loaded, encoding=encoding, workers=workers)
    split = labelled.splitter.split(folds=folds, leave_one_out=leave_one_out, holdout=holdout)
    first = labelled.chosen(loaded[0])
    same_tolerance = {"tolerance": first.spec.tolerance}
    named = {name: labelled.chosen(each).changed(same_tolerance) for name, each in zip(names, loaded, strict=True)}
    others: dict[str, Pipeline] = {}
    if variants:
        others |= {
            f"{names[0]}, {name}": own for name, own in _fusion_variants(first, labelled.modalities(first)).items()
        }
    kinds = dict.fromkeys(others, "variant") | dict.fromkeys(named, "named")
    if baselines and first.spec.decoder and not first.spec.detects:
        others |= {name: own.changed(same_tolerance) for name, own in _baselines_for(first, labelled).items()}

    everything = others | named
    comparison = Comparison(labelled.unit, len(split), kinds=dict.fromkeys(everything, "baseline") | kinds)
    for name in progress.counted(dict.fromkeys([*named, *others]), "pipelines", len(everything)):
        try:
            comparison.reports[name] = labelled.validate(everything[name], split)
        except CuefuseError as error:
            # A variant may rest on a modality that this data lacks.
            if name in named or isinstance(error, PluginError | BatchError):
                raise
            comparison.skipped[name] = str(error)
    for name, pipeline in named.items():
        curve = _learning_curve(labelled, pipeline, split) if learning_curves else {}
        comparison.learning[name] = curve | {_training_size(split): comparison.reports[name].f1}
    return comparison


def _learning_curve(labelled: LabelledData, pipeline: Pipeline, folds: Sequence[Fold]) -> dict[int, float]:
    sized = {_training_size(thinned): thinned for thinned in (labelled.thinned(folds, share) for share in SHARES)}
    curve = {}
    for size in sorted(sized.keys() - {_training_size(folds)}):
        try:
            curve[size] = labelled.validate(pipeline, sized[size]).f1
        except PluginError:
            raise
        except CuefuseError:  # so few may hold nothing to learn from
            curve[size] = np.nan
    return curve


def _training_size(folds: Sequence[Fold]) -> int:
    return round(sum(len(fold.train) for fold in folds) / len(folds))


def _distinct(names: Sequence[str]) -> list[str]:
    return [f"{name} ({place + 1})" if names.count(name) > 1 else name for place, name in enumerate(names)]


def _fusion_variants(pipeline: Pipeline, modalities: Mapping[str, str]) -> dict[str, Pipeline]:
    """Each modality alone, and the way of fusing that the pipeline does not use. `modalities` is by track.

    All keep the pipeline's candidates and decoder, and take the classifier of its learned branch with the most tracks.
    """
    fusion = pipeline.spec.fusion and pipeline.spec.fusion.without_added()
    leaves = list(fusion.leaves()) if fusion else []
    # A branch that names nothing, as a table's may, reads everything.
    tracks = list(dict.fromkeys(t for leaf in leaves for t in leaf.tracks or (() if leaf.columns else modalities)))
    columns = {column: {modalities[t] for t in column.tracks()} for leaf in leaves for column in leaf.columns}
    column_modalities = {column: names.pop() if len(names) == 1 else MIXED for column, names in columns.items()}
    names = list(dict.fromkeys([*(modalities[track] for track in tracks), *column_modalities.values()]))
    if not fusion or len(names) < 2:
        return {}
    default = Branch.model_validate({}, context={"registry": pipeline.registry})
    template = max(filter(_learns, leaves), key=lambda leaf: len(leaf.tracks), default=default)

    def branch(*chosen: str) -> Branch:
        own_tracks = tuple(track for track in tracks if modalities[track] in chosen)
        own_columns = tuple(column for column, name in column_modalities.items() if name in chosen)
        return template.model_copy(update={"tracks": own_tracks, "columns": own_columns, "candidates": None})

    variants = {f"{name} alone": FusionSection(early=branch(name)) for name in names}
    if fusion.late:
        variants["early"] = FusionSection(early=branch(*names))
    else:
        branches = {"branches": {name: branch(name) for name in names}}
        variants["late"] = FusionSection(
            late=Branches.model_validate(branches, context={"registry": pipeline.registry})
        )
    return {name: pipeline.changed({"fusion": variant}) for name, variant in variants.items()}


def _learns(branch: Branch) -> bool:
    """Published weights fit only the columns that they were published for."""
    width = len(branch.columns)
    return bool(branch.tracks or not width or Early(branch, range(width), [""] * width).given() is None)


def _baselines_for(pipeline: Pipeline, labelled: LabelledData) -> dict[str, Pipeline]:
    """The baseline presets that need no weights beyond the pipeline's own."""
    baselines = {}
    for name, path in pipeline.registry.presets.items():
        if YamlDocument.read(path).data.get("baseline"):
            baseline = labelled.chosen(Pipeline.load(name, registry=pipeline.registry))
            if _with_weights(baseline) <= _with_weights(pipeline):
                baselines[name] = baseline
    return baselines


def _with_weights(pipeline: Pipeline) -> set[str]:
    return {plugin.name for plugin in pipeline.plugins() if type(plugin).download is not Plugin.download}
