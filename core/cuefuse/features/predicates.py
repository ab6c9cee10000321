"""The predicate language: what a column measures, and how to say it in words."""

from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import Discriminator, Field, Tag, ValidationInfo, model_validator

from cuefuse.features.references import KnownTrack, track_index_in
from cuefuse.plugin.base import Settings
from cuefuse.plugin.wants import Gives
from cuefuse.timeline.tracks import Series

Measure = Literal[
    "present",
    "starts",
    "ends",
    "count",
    "share",
    "longest",
    "distance",
    "value",
    "first",
    "mean",
    "max",
    "min",
    "std",
    "change",
]
PHRASES: dict[Measure, str] = {
    "present": "there is {what} {when}",
    "starts": "{what} starts {when}",
    "ends": "{what} ends {when}",
    "count": "the number of times that {what} starts {when}",
    "share": "the share covered by {what} {when}",
    "longest": "the greatest length of {what} {when}",
    "distance": "the time to the nearest start of {what} {when}",
    "value": "the value of {what} {when}",
    "first": "the value of {what} where the candidate starts",
    "mean": "the mean of {what} {when}",
    "max": "the largest value of {what} {when}",
    "min": "the smallest value of {what} {when}",
    "std": "the spread of {what} {when}",
    "change": "the change in {what} across the candidate, measured {when}",
}
OF_SERIES: tuple[Measure, ...] = ("value", "first", "mean", "max", "min", "std", "change")
LONGEST_WINDOW = 3600.0
Seconds = Annotated[float, Field(ge=0, le=LONGEST_WINDOW)]
Offset = Annotated[float, Field(ge=-LONGEST_WINDOW, le=LONGEST_WINDOW)]


class Declared(Protocol):
    """Knows what the provider of each track says of it."""

    def require(self, track: str) -> Gives: ...


class Window(Settings):
    """A stretch of time placed by a candidate. With no setting it is the candidate itself."""

    before: Seconds | None = Field(None, description="So many seconds before the candidate starts.")
    after: Seconds | None = Field(None, description="So many seconds after the candidate ends.")
    around: Seconds | None = Field(None, description="The candidate, and so many seconds on each side.")
    offset: tuple[Offset, Offset] | None = Field(None, description="Seconds added to its start and to its end.")

    @model_validator(mode="before")
    @classmethod
    def _pair_is_offset(cls, given: Any) -> Any:
        return {"offset": given} if isinstance(given, list | tuple) else given

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if sum(way is not None for way in (self.before, self.after, self.around, self.offset)) > 1:
            raise ValueError("give one of before, after, around and offset")
        if self.offset and self.offset[0] > self.offset[1]:
            raise ValueError("the window runs backwards")
        return self

    def __str__(self) -> str:
        if self.before is not None:
            return f"in the {self.before:g} s before the candidate"
        if self.after is not None:
            return f"in the {self.after:g} s after the candidate"
        if self.offset is None:
            return f"within {self.around:g} s of the candidate" if self.around else "at the candidate"
        first, last = self.offset
        if first >= 0:
            return f"{first:g} to {last:g} s after the candidate"
        if last <= 0:
            return f"{abs(last):g} to {-first:g} s before the candidate"
        return f"from {-first:g} s before the candidate to {last:g} s after it"


class StatedWeight(Settings):
    """What may be stated of a column, so that it counts without training."""

    weight: float | None = Field(None, ge=-100, le=100, description="Its weight, for a classifier that takes them.")
    resting: float = Field(0.0, ge=-1e6, le=1e6, description="Its usual value, which is no evidence either way.")


class Measurement(StatedWeight):
    """One measure of a track in a window. With `above` or `below` it is a predicate: true, false or unknown."""

    track: KnownTrack
    measure: Measure = Field("present", description="What is measured. A series takes value to change only.")
    window: Window = Field(Window(), description="{before: s}, {after: s}, {around: s} or [from, to].")
    column: str | None = Field(None, max_length=200, description="A series' column; each in turn when left out.")
    label: str | None = Field(None, max_length=200, description="Counts only rows with this label.")
    longer_than: Seconds | None = Field(None, description="Counts only rows longer than so many seconds.")
    value_above: float | None = Field(None, description="Counts only rows whose value is above this.")
    inside: KnownTrack | None = Field(None, description="Counts only rows that start inside this track's spans.")
    outside: KnownTrack | None = Field(None, description="Counts only rows that start outside this track's spans.")
    above: float | None = Field(None, description="True when the measure is above this.")
    at_least: float | None = Field(None, description="True when the measure is this or more.")
    below: float | None = Field(None, description="True when the measure is below this.")

    @model_validator(mode="after")
    def _fits_the_track(self, info: ValidationInfo) -> Self:
        if not (track_index := track_index_in(info.context)):
            return self
        kind = track_index.require(self.track).kind
        what = f"{self.track!r} is a track of {kind.__name__}"
        if kind is not Series and (self.column is not None or self.measure == "first"):
            raise ValueError(f"{what}, and only a Series has columns and a first value")
        if kind is Series and self.measure not in OF_SERIES:
            raise ValueError(f"{what}, which cannot be measured by {self.measure!r}. Use {', '.join(OF_SERIES)}")
        if kind is Series and any(limit is not None for limit in (self.label, self.longer_than, self.value_above)):
            raise ValueError(f"{what}, whose rows cannot be picked by label, longer_than or value_above")
        if "ends" not in kind.row_fields and self.measure in ("share", "longest"):
            raise ValueError(f"{what}, whose rows have no length to measure by {self.measure!r}")
        for name in filter(None, (self.inside, self.outside)):
            if "ends" not in (kind := track_index.require(name).kind).row_fields:
                raise ValueError(f"{name!r} is a track of {kind.__name__}, and inside and outside need spans")
        return self

    @property
    def is_predicate(self) -> bool:
        limits = (self.above, self.at_least, self.below)
        return self.measure in ("present", "starts", "ends") or any(limit is not None for limit in limits)

    def tracks(self) -> list[str]:
        return [name for name in (self.track, self.inside, self.outside) if name]

    def sentence(self, declared: Declared | None = None) -> str:
        """Given their declarations, tracks are called by their nouns."""
        filters = {
            "({})": self.column,
            "labelled {!r}": self.label,
            "longer than {:g} s": self.longer_than,
            "with a value over {:g}": self.value_above,
            "inside any {}": self.inside,
            "outside any {}": self.outside,
        }
        name = self.track.replace("_", " ")
        noun = (declared and declared.require(self.track).noun) or (
            name if self.measure in OF_SERIES else f"a stretch of {name}"
        )
        what = " ".join([noun, *(form.format(given) for form, given in filters.items() if given is not None)])
        limits = {"above": self.above, "at least": self.at_least, "below": self.below}
        tests = " and ".join(f"{word} {limit:g}" for word, limit in limits.items() if limit is not None)
        return PHRASES[self.measure].format(what=what, when=self.window) + (tests and f" is {tests}")


class Combination(StatedWeight):
    """Predicates joined. It is unknown only where its unknown parts could change the answer."""

    all: "tuple[Column, ...]" = Field((), max_length=20, description="Each of these is true.")
    any: "tuple[Column, ...]" = Field((), max_length=20, description="At least one of these is true.")
    none: "tuple[Column, ...]" = Field((), max_length=20, description="Each of these is false.")

    @model_validator(mode="after")
    def _of_predicates(self) -> Self:
        if not self.parts:
            raise ValueError("list some predicates under all, any or none")
        for part in self.parts:
            if isinstance(part, Measurement) and not part.is_predicate:
                raise ValueError(f"'{part.sentence()}' is a number. Make it a predicate with above, at_least or below")
        return self

    @property
    def parts(self) -> "tuple[Column, ...]":
        return *self.all, *self.any, *self.none

    def tracks(self) -> list[str]:
        return [name for part in self.parts for name in part.tracks()]

    def sentence(self, declared: Declared | None = None) -> str:
        every, some, none = ([part.sentence(declared) for part in parts] for parts in (self.all, self.any, self.none))
        either = [f"either {', or '.join(some)}"] if some else []
        return ", and ".join([*every, *either, *(f"it is not so that {part}" for part in none)])


def _form(given: Any) -> str:
    is_combination = isinstance(given, dict) and given.keys() & {"all", "any", "none"}
    return "<combination>" if is_combination or isinstance(given, Combination) else "<measurement>"


Column = Annotated[
    Annotated[Measurement, Tag("<measurement>")] | Annotated[Combination, Tag("<combination>")], Discriminator(_form)
]
