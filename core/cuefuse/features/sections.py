"""The `fusion:` section of a pipeline: which columns go to which classifier."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import product
from typing import Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, ValidationInfo, model_validator

from cuefuse.features.candidates import Candidates
from cuefuse.features.predicates import Column, Seconds
from cuefuse.features.references import KnownTrack, track_index_in
from cuefuse.fusion.early import Early
from cuefuse.fusion.foreign import as_classifier
from cuefuse.fusion.late import Late
from cuefuse.fusion.settings import EarlySettings, LateSettings, Stated
from cuefuse.plugin.base import Settings
from cuefuse.timeline.tracks import Series
from cuefuse.timeline.trackset import Tracks

OWN = "cues"
"""What a fusion is called beside the branches that are added to it."""


class Branch(EarlySettings):
    """Columns that go into one classifier."""

    tracks: tuple[KnownTrack, ...] = Field(
        (), max_length=100, description="Tracks to take the standard measurements of; for a table, modalities."
    )
    windows: tuple[Seconds, ...] = Field(
        (2.5, 10.0), min_length=1, max_length=20, description="The windows of the standard measurements, in seconds."
    )
    columns: tuple[Column, ...] = Field((), max_length=2000, description="Measurements and predicates, spelled out.")
    unreliable: tuple[KnownTrack, ...] = Field(
        (), max_length=100, description="Tracks that `dropout` hides, in place of whole modalities."
    )
    candidates: Candidates | None = Field(None, description="Candidates of its own, in place of the pipeline's.")
    reach: Seconds = Field(
        2.5, description="A pipeline's candidate takes the nearest of this branch's own within so many seconds."
    )

    @model_validator(mode="after")
    def _reads_something(self, info: ValidationInfo) -> Self:
        if track_index_in(info.context) and not (self.tracks or self.columns):
            raise ValueError("give it some `tracks` or `columns` to read")
        self.with_stated_weights()
        return self

    def with_stated_weights(self) -> Self:
        """This branch with its columns' weights handed to its classifier. A column that states none gets 0."""
        if all(column.weight is None for column in self.columns):
            return self
        if self.tracks or self.binarizer or self.transforms:
            raise ValueError("columns with a `weight` go to the classifier alone: no tracks, binarizer or transforms")
        weights, resting = [column.weight or 0.0 for column in self.columns], [c.resting for c in self.columns]
        return self.model_copy(update={"classifier": as_classifier(self.classifier).with_stated(weights, resting)})

    def read_tracks(self) -> list[str]:
        own = self.candidates.tracks() if self.candidates else []
        return [*self.tracks, *(name for column in self.columns for name in column.tracks()), *own]


class AddedBranch(Branch):
    """A branch with stated weights, beside a fusion."""

    overlap: float = Field(0.0, ge=0, le=1, description=Stated.model_fields["overlap"].description)


def _form(given: Any) -> str:
    is_nested = isinstance(given, FusionSection) or (
        isinstance(given, dict) and given.keys() & FusionSection.model_fields.keys()
    )
    return "<fusion>" if is_nested else "<branch>"


class Branches(LateSettings):
    """Branches, each with a classifier or a fusion of its own, whose scores are combined."""

    branches: dict[
        str,
        Annotated[
            Annotated[Branch, Tag("<branch>")] | Annotated["FusionSection", Tag("<fusion>")], Discriminator(_form)
        ],
    ] = Field(min_length=1, max_length=50, description="The branches, by name.")

    def with_resting_values(self) -> Self:
        """These settings with the resting values that are written on columns."""
        stated = dict(self.stated or {})
        for name, branch in self.branches.items():
            if isinstance(branch, Branch) and any(resting := tuple(column.resting for column in branch.columns)):
                own = stated.get(name, Stated())
                stated[name] = own.model_copy(update={"resting": resting}) if own.resting is None else own
        return self.model_copy(update={"stated": stated})


class FusionSection(Settings):
    """Early fusion concatenates columns into one classifier. Late fusion combines the scores of branches."""

    early: Branch | None = None
    late: Branches | None = None
    added: dict[str, AddedBranch] = Field(
        {},
        max_length=20,
        description="Branches with stated weights, whose evidence is added to the rest by late fusion.",
    )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if (self.early is None) == (self.late is None):
            raise ValueError("give either `early` or `late`")
        if OWN in self.added:
            raise ValueError(f"an added branch cannot be called {OWN!r}, which names the rest of the fusion")
        return self

    def without_added(self) -> Self:
        return self.model_copy(update={"added": {}})

    def leaves(self) -> Iterator[Branch]:
        """Every branch that has a classifier, however deep."""
        if self.early:
            yield self.early
        for branch in self.late.branches.values() if self.late else ():
            yield from branch.leaves() if isinstance(branch, FusionSection) else [branch]
        yield from self.added.values()

    def series_columns(self, recordings: Iterable[Tracks], start: Mapping[str, list[str]]) -> dict[str, list[str]]:
        """The columns of each series that it reads. A network that goes on from a fitted one keeps those of `start`."""
        names = [name for branch in self.leaves() for name in branch.read_tracks()]
        networks = [branch for branch in self.leaves() if start and as_classifier(branch.classifier).reads_sequences]
        fixed = {name for branch in networks for name in branch.read_tracks()}
        found = {name: dict.fromkeys(start[name]) for name in names if name in start}
        for tracks, name in product(recordings, names):
            if name not in fixed and isinstance(track := tracks.get(name), Series):
                found.setdefault(name, {}).update(dict.fromkeys(track.columns))
        return {name: list(columns) for name, columns in found.items()}

    def build(self, select: Callable[[Branch], tuple[Any, ...]]) -> Early | Late:
        """`select` gives the places of a branch's columns in the table, their modalities, and perhaps their tracks."""

        def built(part: Branch | FusionSection) -> Early | Late:
            if isinstance(part, FusionSection):
                return part.build(select)
            return Early(part.with_stated_weights(), *select(part), presence_counts=part.candidates is not None)

        stated = {name: Stated(overlap=branch.overlap) for name, branch in self.added.items()}
        late = Branches(branches={OWN: self.without_added(), **self.added}, stated=stated) if stated else self.late
        if late:
            return Late(late.with_resting_values(), {name: built(b) for name, b in late.branches.items()})
        assert self.early is not None
        return built(self.early)
