"""Every setting of a pipeline."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from cuefuse.config.table_section import TableSource
from cuefuse.features.candidates import Candidates
from cuefuse.features.references import KnownTrack
from cuefuse.features.sections import Fusion
from cuefuse.plugin.base import Plugin, Settings
from cuefuse.plugin.choice import Use
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.learner import Decoder, Learner, Titler

BY_NAME = ("extractors", "learners", "fast")
"""Sections written as `name: settings`, or as `any_name: {use: name, ...}` for a second use of a plugin."""

Extractors = Annotated[dict[str, Use[Extractor] | None], Field(max_length=100)]


class Choice(Settings):
    """Hands a recording over to another preset."""

    by: KnownTrack = Field(description="An extractor's track. The label of its first row picks the preset.")
    presets: dict[str, str | None] = Field(
        max_length=200, description='The preset for each label, or for any other ("*"). null keeps this pipeline.'
    )


class Spec(Settings):
    """What a pipeline file holds, once `extends` is resolved."""

    description: str | None = Field(None, max_length=2000, description="What the pipeline is for.")
    baseline: bool = Field(False, description="A preset whose own file says so is among the baselines of `compare`.")
    extractors: Extractors = Field(
        {}, description="Settings of extractors; false turns one off. Others run with their defaults if they are read."
    )
    learners: dict[str, Use[Learner]] = Field({}, max_length=50, description="Learners, in the order that they run.")
    candidates: Candidates | None = Field(None, description="The times or spans that are judged.")
    table: TableSource | None = Field(None, description="Reads rows from CSV files instead of from recordings.")
    fusion: Fusion | None = Field(None, description="How the columns become scores.")
    decoder: Use[Decoder] | None = Field(None, description="How the scores become segments.")
    titlers: tuple[Use[Titler], ...] = Field((), max_length=10, description="Each titles what those before it left.")
    tolerance: float = Field(5.0, gt=0, le=600, description="Seconds within which a boundary counts as found.")
    neighbours: float | None = Field(
        None,
        ge=0,
        le=600,
        description="Seconds around a boundary whose other candidates are not trained on; by default the tolerance.",
    )
    folds: int = Field(5, ge=2, le=20, description="Folds that give training rows their out-of-fold tracks and scores.")
    without: tuple[str, ...] = Field(
        (), max_length=20, description="Modalities to treat as absent, such as picture, sound or words."
    )
    fast: Extractors = Field({}, description="Settings of extractors that apply under --fast.")
    choose: Choice | None = Field(None, description="Picks another preset from the recording.")

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.table:
            if self.candidates or self.learners or not self.fusion:
                raise ValueError("a pipeline with `table` needs `fusion`, and takes no `candidates` or `learners`")
            return self
        if self.fusion and not self.candidates:
            raise ValueError("`fusion` needs `candidates`: the times or spans to judge")
        if self.candidates and self.decoder and self.decoder.detects != self.candidates.are_spans:
            takes, given = ("spans", "times") if self.decoder.detects else ("times", "spans")
            raise ValueError(f"the decoder {self.decoder.name!r} takes {takes}, but the candidates are {given}")
        return self

    @property
    def detects(self) -> bool:
        """Whether it finds labelled spans, each label on its own, rather than a gapless segmentation."""
        return bool(self.decoder and self.decoder.detects)


def plugins_in(value: Any) -> Iterator[Plugin]:
    """Every plugin in some settings, however deep."""
    value = getattr(value, "plugin", value)
    if isinstance(value, Plugin):
        yield value
    if isinstance(value, BaseModel):
        value = vars(value)
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from plugins_in(item)
