"""Plugins that work on a table's rows. Each fits a state, and answers from that state alone."""

from abc import abstractmethod
from collections.abc import Sequence

from cuefuse.arrays import Array, Floats, State
from cuefuse.plugin.base import Plugin


class Reshaper(Plugin):
    """Maps columns to other columns. Missing is NaN, going in and coming out."""

    @abstractmethod
    def fit(self, X: Floats, y: Array) -> State: ...

    @abstractmethod
    def transform(self, state: State, X: Floats) -> Floats: ...

    @abstractmethod
    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        """What each new column says, given what each old one measures."""


class Binarizer(Reshaper):
    """Turns measurements into predicates: 1 for true, 0 for false and NaN for unknown."""

    kind = "binarizer"


class Transform(Reshaper):
    """Scales, projects or expands columns."""

    kind = "transform"


class Classifier(Plugin):
    """Scores rows. `y` holds class numbers from 0."""

    kind = "classifier"

    @abstractmethod
    def fit(self, X: Floats, y: Array) -> State: ...

    @abstractmethod
    def decide(self, state: State, X: Floats) -> Floats:
        """Decision values: shape (rows,) for two classes, else (rows, classes)."""


class Combiner(Plugin):
    """Joins the scores of late fusion's branches. A branch that is missing from a row is NaN there."""

    kind = "combiner"


class Distance(Plugin):
    """Says how far apart feature vectors are."""

    kind = "distance"

    @abstractmethod
    def between(self, queries: Floats, items: Floats) -> Floats:
        """Distances of shape (queries, items)."""
