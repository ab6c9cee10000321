"""The ways in which segments are compared. They are data, which comes with the presets or from the user."""

import os
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from cuefuse.base.errors import CuefuseError
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.config.layers import Layer
from cuefuse.config.problems import PipelineError
from cuefuse.features.references import KnownTrack
from cuefuse.model.pipeline import Pipeline
from cuefuse.plugin.base import Settings
from cuefuse.plugin.choice import Use
from cuefuse.plugin.problems import Problem, problems_in
from cuefuse.plugin.tabular import Combiner, Distance
from cuefuse.timeline.tracks import Series, Text

BESIDE_PRESETS = Path("search", "views.yaml")


class View(Settings):
    """One branch of the late fusion: a Text track compared by its terms, or a Series compared by a distance."""

    track: KnownTrack = Field(description="An extractor's track.")
    distance: Use[Distance] | None = Field(None, description="For a Series: how far apart two rows are.")
    first: float | None = Field(None, gt=0, le=86_400, description="Use only so many seconds of each segment.")
    rows: Literal["mean", "each"] = Field(
        "mean", description="Compare the means of two segments, or match each row of the example with its nearest."
    )
    centred: bool = Field(False, description="Compare examples after taking away what all segments have in common.")
    only_if_read: bool = Field(False, description="For a costly track: use it only where the pipeline reads it.")
    search: float = Field(0.0, ge=0, le=1000, description="Its weight when the query is words.")
    similar: float = Field(0.0, ge=0, le=1000, description="Its weight when the query is an example, and in groups.")
    same: float | None = Field(
        None,
        ge=-1e6,
        lt=1,
        description="The likeness (one less the distance) above which two segments are one story. Without it, "
        "the view plays no part in groups.",
    )


class Views(Settings):
    combiner: Use[Combiner] = Field(description="Joins the views' weighted standard scores.")
    views: dict[str, View] = Field(min_length=1, max_length=50, description="The views, by name.")


def load_views(path: str | os.PathLike[str] | None, pipeline: Pipeline) -> Views:
    """The user's file or else the built-in one, checked against the tracks that the pipeline's extractors provide."""
    registry = pipeline.registry
    if not (path := path or registry.beside_presets(BESIDE_PRESETS)):
        raise CuefuseError("no installed package says how to compare segments. Name a file with --views.")
    document = YamlDocument.read(Path(path))
    try:
        views = Views.model_validate(document.data, context={"registry": registry, "track_index": pipeline.track_index})
    except ValidationError as error:
        raise PipelineError.listing(list(problems_in(error, Views, registry)), [Layer(document)]) from None
    problems = [
        Problem(("views", name), "a view reads an extractor's Series with a `distance`, or its Text without one.")
        for name, view in views.views.items()
        if getattr(pipeline.track_index.providers.declared(view.track), "kind", None)
        != (Series if view.distance else Text)
    ]
    if problems:
        raise PipelineError.listing(problems, [Layer(document)])
    return views
