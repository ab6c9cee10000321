"""The `table:` section of a pipeline. It names columns and modalities, never files."""

from typing import Annotated

from pydantic import Field

from cuefuse.plugin.base import Settings

Name = Annotated[str, Field(min_length=1, max_length=200)]
Names = Annotated[tuple[Name, ...], Field(max_length=10_000)]


class TableSource(Settings):
    """Which columns of a feature table play which part. Names match in any case, and may hold * and ?."""

    label: Name = Field("label", description="The column that holds the class. A row with none is not learned from.")
    positive: Name | int | None = Field(
        None, description="The class to detect, against all others. By default the later of two in sorted order."
    )
    id: Name | None = Field(None, description="A column that names each row. Several files are joined on it.")
    group: Name | None = Field(None, description="Rows that share a value here stay on one side of every split.")
    time: Name | None = Field(None, description="Orders the rows, so that splits take whole stretches of time.")
    ignore: Names = Field((), description="Columns that are not features.")
    modalities: dict[Name, Names] = Field(
        {}, max_length=100, description="The columns of each modality. Any other column takes its file's name."
    )
    neighbours: int = Field(0, ge=0, le=50, description="Add the features of so many rows before and after each row.")
    windows: tuple[Annotated[int, Field(ge=1, le=10_000)], ...] = Field(
        (), max_length=12, description="Add each feature's mean over so many rows before, and as many after."
    )
