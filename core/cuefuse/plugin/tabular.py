"""Plugins that work on a table's rows. Each fits a state, and answers from that state alone.

A library may do the fitting. Answering with numpy alone keeps model files free of pickles and lets them outlive the
library's versions. `X` has shape (rows, columns), and `y` holds class numbers from 0 with none left out.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from cuefuse.base.arrays import Array, Floats, State
from cuefuse.plugin.base import Plugin


class Reshaper(Plugin):
    """Maps columns to other columns."""

    needs_labels: ClassVar[bool] = False

    @abstractmethod
    def fit(self, X: Floats, y: Array) -> State: ...

    @abstractmethod
    def transform(self, state: State, X: Floats) -> Floats: ...

    @abstractmethod
    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        """What each new column says, given what each old one measures."""

    def given(self, width: int) -> State | None:
        """The state for `width` columns, if it takes no training."""
        return None


class Binarizer(Reshaper):
    """Turns measurements, NaN where missing, into predicates: 1 for true, 0 for false and NaN for unknown."""

    kind = "binarizer"


class Transform(Reshaper):
    """Scales, projects or expands columns. Missing values are filled in before it sees them."""

    kind = "transform"


class Classifier(Plugin):
    """Scores rows."""

    kind = "classifier"
    takes_missing: ClassVar[bool] = False
    """Whether it reads columns as they are, NaN included. Otherwise a fusion fills them in and standardises them."""
    takes_compact: ClassVar[bool] = False
    """Whether it reads sparse matrices and arrays of bytes or booleans. Otherwise it gets dense floats."""
    gives_log_odds: ClassVar[bool] = False
    """Whether decisions are log-odds (for many classes, log-probabilities), so that it has `predict_proba`."""
    reads_sequences: ClassVar[bool] = False
    """Whether it judges a row by its neighbours too. It gets all rows in order, with -1 for an unknown class."""
    weighs_unseen_columns: ClassVar[bool] = False
    """Whether it can use a column that training never had. Otherwise a fusion hides that column from it."""

    @abstractmethod
    def fit(self, X: Floats, y: Array) -> State: ...

    def alternatives(self, rows: int, columns: int) -> Sequence[Self]:
        """Settings for a fusion to choose among on its inner folds, the safest first, for a table of this size.

        `decide` and `describe` must answer from a state that any of them has fitted.
        """
        return [self]

    def adapt(self, state: State, X: Floats, y: Array) -> State | None:
        """The state after further training on new rows. None if it cannot go on from there, as by default."""
        return None

    @abstractmethod
    def decide(self, state: State, X: Floats) -> Floats:
        """Decision values: shape (rows,) for two classes, above zero for class 1; else (rows, classes)."""

    def is_calibrated(self) -> bool:
        """Whether its log-odds are sound on new rows as they are, which spares a fusion its inner folds."""
        return False

    def given(self, width: int) -> State | None:
        """The state for `width` columns if it takes no training, as with published weights. It must give log-odds."""
        return None

    def with_stated(self, weights: Sequence[float], resting: Sequence[float]) -> Self:
        """This classifier with the weights and resting values that a pipeline writes on its columns."""
        raise ValueError(f"the classifier {self.name!r} takes no `weight` on its columns. Use evidence or maxent")

    def describe(self, state: State, columns: Sequence[str]) -> list[str]:
        """What it learned, a line a finding and the weightiest first, given what each column says."""
        return []


class Combiner(Plugin):
    """Joins the branches of a late fusion.

    `scores` holds log-probabilities of shape (rows, branches, classes). A branch that is missing from a row is NaN
    there, and must not count against any class. Every row has at least one branch.
    """

    kind = "combiner"

    def fit(self, scores: Floats, y: Array) -> State:
        """Learn from scores that the branches gave to rows they were not trained on. `y` may lack a class."""
        return self.unlabelled(scores)

    def unlabelled(self, scores: Floats) -> State:
        """The state to use where there are no labels, as in search. Write it if you write `fit`."""
        return {}

    @abstractmethod
    def combine(self, state: State, scores: Floats) -> Floats:
        """Shape (rows, classes): log-probabilities, up to a constant in each row."""

    def for_branches(self, kept: Sequence[bool]) -> Self:
        """This combiner once some branches are left out for want of training data. For settings that list them."""
        return self

    def is_calibrated(self) -> bool:
        """Whether the result is sound as it is. Otherwise the fusion calibrates it."""
        return False

    def describe(self, state: State, branches: Sequence[str]) -> list[str]:
        """What it learned, a line a finding."""
        return []


class Distance(Plugin):
    """Says how far apart feature vectors are."""

    kind = "distance"

    @abstractmethod
    def between(self, queries: Floats, items: Floats) -> Floats:
        """Distances of shape (queries, items), from arrays with a vector in each row."""
