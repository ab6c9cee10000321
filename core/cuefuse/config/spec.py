"""Every setting of a pipeline."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from cuefuse.config.table_section import TableSource
from cuefuse.config.wiring import in_order, with_wants_met
from cuefuse.features.candidates import Candidates
from cuefuse.features.references import KnownTrack
from cuefuse.features.sections import FusionSection
from cuefuse.plugin.base import Settings
from cuefuse.plugin.choice import Use, registry_in
from cuefuse.plugin.extractor import Extractor
from cuefuse.plugin.learner import Decoder, Learner, Titler

Extractors = Annotated[dict[str, Use[Extractor] | None], Field(max_length=100)]
WANTS_MET = AfterValidator(with_wants_met)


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
    learners: Annotated[dict[str, Use[Learner]], AfterValidator(in_order)] = Field(
        {}, max_length=50, description="Learners. Each runs after those whose tracks it reads."
    )
    candidates: Candidates | None = Field(None, description="The times or spans that are judged.")
    table: TableSource | None = Field(None, description="Reads rows from CSV files instead of from recordings.")
    fusion: FusionSection | None = Field(None, description="How the columns become scores.")
    tolerance: float = Field(
        5.0, gt=0, le=600, description="Seconds within which a boundary counts as found, for the decoder too."
    )
    decoder: Annotated[Use[Decoder], WANTS_MET] | None = Field(
        None, validate_default=True, description="How the scores become segments."
    )
    titlers: tuple[Annotated[Use[Titler], WANTS_MET], ...] = Field(
        None, validate_default=True, max_length=10, description="Each titles what those before it left."
    )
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

    @field_validator("decoder", mode="before")
    @classmethod
    def _default_decoder(cls, given: Any, info: ValidationInfo) -> Any:
        if given or not (candidates := info.data.get("candidates")):
            return given
        defaults = registry_in(info.context).defaults("decoder")
        return next(e.full_name for e in defaults if getattr(e.load(), "detects", None) == candidates.are_spans)

    @field_validator("decoder")
    @classmethod
    def _one_tolerance(cls, decoder: Decoder | None, info: ValidationInfo) -> Decoder | None:
        if decoder and "tolerance" in type(decoder).model_fields.keys() - decoder.model_fields_set:
            return decoder.model_copy(update={"tolerance": info.data.get("tolerance")})
        return decoder

    @field_validator("titlers", mode="before")
    @classmethod
    def _default_titlers(cls, given: Any, info: ValidationInfo) -> Any:
        if given is not None:
            return given
        segments = (candidates := info.data.get("candidates")) and not candidates.are_spans
        return [entry.full_name for entry in registry_in(info.context).defaults("titler")] if segments else []

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        if self.table:
            if self.candidates or self.learners or self.without or not self.fusion:
                raise ValueError("a `table` needs `fusion`, and takes no `candidates`, `learners` or `without`")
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
