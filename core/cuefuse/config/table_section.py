"""The `table:` section of a pipeline. It names columns and modalities, never files."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from cuefuse.plugin.base import Settings

# Columns and classes are often called 1 or true, which YAML does not read as text.
Name = Annotated[
    str,
    Field(min_length=1, max_length=200),
    BeforeValidator(lambda value: str(value) if isinstance(value, int | float) else value),
]
Names = Annotated[
    tuple[Name, ...],
    Field(max_length=10_000),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


class TableSource(Settings):
    """Which columns of a feature table play which part. Names match in any case."""

    label: Name = Field("label", description="The column that holds the class. A row with none is not learned from.")
    positive: Name | None = Field(
        None, description="The class whose F1 is the main figure. By default 1, yes or true, or the mean over classes."
    )
    id: Name | None = Field(None, description="The column that names each row, and joins files. By default `id`.")
    group: Name | None = Field(
        None, description="Rows that agree in this column stay on one side of every split. By default `group`."
    )
    time: Name | None = Field(
        None, description="The column that orders the rows, so that splits take whole stretches. By default `time`."
    )
    ignore: Names = Field((), description="Columns that are not features. * and ? are wildcards.")
    modalities: dict[Name, Names] = Field(
        {},
        max_length=100,
        description="The columns of each modality, with wildcards. Any other column's modality is its file's stem.",
    )
    blank: float | None = Field(
        None, ge=-1e18, le=1e18, description="A modality is missing from a row where all its columns hold this value."
    )
    windows: tuple[Annotated[int, Field(ge=1, le=10_000)], ...] = Field(
        (), max_length=8, description="Add each feature's mean over so many rows before, and over as many after."
    )
    smoothing: float = Field(
        0,
        ge=0,
        le=100,
        description="Judge the rows as a sequence in which classes persist, with so many rows counting as one "
        "independent observation. 0 judges each row alone.",
    )
    long_run: int | None = Field(
        None,
        ge=1,
        le=1_000_000,
        description="Learn runs of one class that last more rows than this as a kind of their own, so that a few "
        "long ones do not set the look and the length of the short ones.",
    )

    @property
    def is_sequential(self) -> bool:
        """Whether the order of the rows matters."""
        return bool(self.windows or self.smoothing or self.long_run)
