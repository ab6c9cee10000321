"""The ways in which segments are compared. They are data, which comes with the presets or from the user."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import Field, ValidationError

from cuefuse.base.digests import key_of
from cuefuse.base.errors import CuefuseError
from cuefuse.base.yaml_document import YamlDocument
from cuefuse.features.references import TrackIndex
from cuefuse.plugin.base import Settings
from cuefuse.plugin.choice import Use
from cuefuse.plugin.problems import Problem, problems_in
from cuefuse.plugin.registry import Registry
from cuefuse.plugin.tabular import Combiner, Distance
from cuefuse.timeline.tracks import Series, Text

BESIDE_PRESETS = Path("search", "views.yaml")
TITLES = "titles"
EARLY = 0.05
"""A row that starts so many seconds before a segment is the segment's: label files round their times."""

Job: TypeAlias = Literal["search", "similar", "cluster"]


class View(Settings):
    """One branch of the late fusion: a Text track compared by its terms, or a Series compared by a distance."""

    track: str = Field(
        min_length=1, max_length=200, description="An extractor's track, or the titles in a recording's labels."
    )
    distance: Use[Distance] | None = Field(None, description="For a Series: how far apart two rows are.")
    first: float | None = Field(None, gt=0, le=86_400, description="Use only so many seconds of each segment.")
    fade: float | None = Field(
        None, gt=0, le=86_400, description="What is said so many seconds into a segment counts half."
    )
    rows: Literal["mean", "each"] = Field(
        "mean", description="Compare the means of two segments, or match each row of the example with its nearest."
    )
    centred: bool = Field(False, description="Take away what all segments have in common.")
    only_if_read: bool = Field(False, description="For a costly track: use it only where the pipeline reads it.")
    optional: bool = Field(False, description="If its track fails, go on without the view.")
    within: int | None = Field(
        None, ge=1, le=10_000, description="For words: score the share of the query that stands within so many words."
    )
    evidence: float = Field(0.0, ge=0, le=1000, description="For words: how much its score counts toward a real match.")
    enough: float | None = Field(None, description="For words: the score that is a real match by itself.")
    paraphrase: float | None = Field(
        None, description="The same where no word of the query is said at all. `crowd` raises it."
    )
    letters: int | None = Field(None, ge=1, le=100, description="For words: compare only so many letters of each.")
    search: float = Field(0.0, ge=0, le=1000, description="Its weight when the query is words.")
    similar: float = Field(0.0, ge=0, le=1000, description="Its weight when the query is an example, and in groups.")
    same: float | None = Field(
        None,
        ge=-1e6,
        lt=1,
        description="The likeness (one less the distance) above which two segments are one story. Without it, "
        "the view plays no part in groups.",
    )
    apart: float | None = Field(
        None, ge=0, lt=1, description="For a Text: the likeness at or below which two segments are never one story."
    )

    def serves(self, job: Job) -> bool:
        if job == "cluster":
            return self.same is not None or self.apart is not None
        return bool(getattr(self, job) or (job == "search" and self.evidence))

    def key(self, job: Job) -> str:
        """Names what the index keeps for it. Words are looked up in a text, and examples in its counted terms."""
        is_text = job == "search" and not self.distance
        return key_of(self.track, self.first, self.distance and self.fade, self.rows, self.only_if_read, is_text)[:12]


class Match(Settings):
    """When a segment really matches some words. Its evidence is summed over the views."""

    least: float = Field(description="The evidence that the best segment needs, or nothing is listed.")
    slack: float = Field(0.0, ge=0, description="How much less the others may then have.")
    said: float = Field(0.0, ge=0, description="The evidence in each rare word of the query that a segment holds.")
    brevity: float = Field(0.0, ge=0, description="The evidence that the very shortest segments lose.")
    length: float = Field(0.0, ge=0, description="The evidence gained for each doubling of the query's words.")
    crowd: float = Field(0.0, ge=0, description="The evidence lost for each doubling of the segments searched.")
    vague: dict[str, float] = Field(
        {}, description="Embedding models that count only beside a word of the query, and how much each overstates."
    )


class Views(Settings):
    combiner: Use[Combiner] = Field(description="Joins the views' weighted standard scores.")
    views: dict[str, View] = Field(min_length=1, max_length=50, description="The views, by name.")
    lead_in: float = Field(0.0, ge=0, le=1, description="For words: the share of a score that lifts the next one.")
    match: Match | None = Field(None, description="Without it, a search lists the best segments however poor.")

    def of(self, job: Job) -> dict[str, View]:
        return {name: view for name, view in self.views.items() if view.serves(job)}


def load_views(path: str | os.PathLike[str] | None, registry: Registry, tracks: TrackIndex | None) -> Views:
    """The user's file or else the built-in one, checked against the `tracks` that there are, if those are given."""
    if not (path := path or registry.beside_presets(BESIDE_PRESETS)):
        raise CuefuseError("no installed package says how to compare segments. Name a file with --views.")
    document = YamlDocument.read(Path(path))
    try:
        views = Views.model_validate(document.data, context={"registry": registry})
        problems = list(_misfits(views, tracks)) if tracks else []
    except ValidationError as error:
        problems = list(problems_in(error, Views, registry))
    if problems:
        from cuefuse.config.layers import Layer, PipelineError

        raise PipelineError.listing(problems, [Layer(document)])
    return views


def _misfits(views: Views, tracks: TrackIndex) -> Iterator[Problem]:
    for name, view in views.views.items():
        try:
            gives = None if view.track == TITLES else tracks.require(view.track)
        except ValueError as error:
            yield Problem(("views", name, "track"), str(error))
            continue
        if view.track in tracks.learned or (gives.kind if gives else Text) != (Series if view.distance else Text):
            yield Problem(
                ("views", name), "a view reads an extractor's Series with a `distance`, or its Text without one."
            )
