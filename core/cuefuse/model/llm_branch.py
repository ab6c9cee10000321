"""Gives any fitted model one more branch, which reads what a language model proposes."""

from functools import lru_cache
from pathlib import Path

from cuefuse.base.errors import CuefuseError
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.config.config import Config
from cuefuse.features.sections import OWN
from cuefuse.model.model import Model
from cuefuse.plugin.wants import Chat
from cuefuse.timeline.scores import BOUNDARY

BESIDE_PRESETS = Path("llm", "branch.yaml")
ADDED = "llm"


@lru_cache(maxsize=8)
def with_llm_branch(model: Model) -> Model:
    """A late fusion of its own and the stated branch. One that asks a language model already stays as it is."""
    pipeline = model.pipeline
    if any(isinstance(want, Chat) for extractor in pipeline.extractors() for want in extractor.wants()):
        return model
    if not (own := model.state.get("fusion", {}).get(BOUNDARY)):
        raise CuefuseError(f"{model.name} fuses no boundaries, so a language model has nothing to join.")
    fused = _with_branch(pipeline)
    layout = fused.layout(model.state.get("series", {}))
    assert layout is not None
    stated = (layout.fusion.given() or {})["given"][ADDED]
    if not (pipeline.spec.fusion and pipeline.spec.fusion.added):
        own = {"prior": own["prior"], "learned": {OWN: own}, "given": {}, "joining": {}}
    state = own | {"given": own["given"] | {ADDED: stated}}
    joined = Model(fused, model.state | {"fusion": {BOUNDARY: state}}, model.trained_on)
    joined.name = model.name
    return joined


def _with_branch(pipeline: Config) -> Config:
    spec, index = pipeline.spec, pipeline.track_index
    path = pipeline.registry.beside_presets(BESIDE_PRESETS)
    if not path:
        raise CuefuseError("no installed package says how to fuse a language model's proposals.")
    added = YamlDocument.read(path).data
    assert spec.fusion is not None
    settings: dict[str, object] = {
        "fusion": dict(spec.fusion) | {"added": spec.fusion.added | {ADDED: added["branch"]}},
        "titlers": [added["titler"], *spec.titlers],
    }
    if spec.decoder and (labels := getattr(spec.decoder, "labels", None)) is not None:
        # It reads the words better than the model does, but must not overrule a series that also hears and sees.
        same = index.require(added["labels"]).modality
        wider = [name for name in labels if (gives := index.declared(name)) and gives.modality != same]
        order = tuple(dict.fromkeys([*wider, added["labels"], *labels]))
        own = {name: value for name, value in added["decoder"].items() if hasattr(spec.decoder, name)}
        settings["decoder"] = spec.decoder.model_copy(update={"labels": order} | own)
    return pipeline.changed({"fusion": None}).changed(settings)
