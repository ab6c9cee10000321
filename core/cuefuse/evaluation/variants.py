"""What a pipeline is compared with: itself with other fusions, and the baselines."""

from collections.abc import Mapping

from cuefuse.base.yaml_document import YamlDocument
from cuefuse.evaluation.labelled_data import LabelledData
from cuefuse.features.sections import Branch, Branches, FusionSection
from cuefuse.features.table import MIXED
from cuefuse.fusion.early import Early
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.base import Plugin


def fusion_variants(pipeline: Pipeline, modalities: Mapping[str, str]) -> dict[str, Pipeline]:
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


def baselines_for(pipeline: Pipeline, labelled: LabelledData) -> dict[str, Pipeline]:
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
