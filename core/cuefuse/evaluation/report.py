"""The figures of one model or pipeline on some labelled data."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cuefuse.base.tabulated import Tabulated, cell_text
from cuefuse.evaluation.bootstrap import f1_interval
from cuefuse.evaluation.counts import Counts
from cuefuse.evaluation.ranking import Curves

if TYPE_CHECKING:
    import pandas

NO_ANSWER = "(none)"
MOST_CLASSES_PRINTED = 20
RANKING_FIGURES = ("average_precision", "roc_area")
FIGURE_NAMES = {"pk": "Pk", "window_diff": "WindowDiff", "roc_area": "area under the ROC curve"}


@dataclass(frozen=True, repr=False)
class Confusion(Tabulated):
    """Which classes are taken for which: `counts[true][found]` is a number of clips or rows."""

    counts: dict[str, dict[str, int]]

    @classmethod
    def of(cls, truth: Iterable[str], found: Iterable[str]) -> Self:
        pairs = Counter(zip(truth, found, strict=True))
        classes = sorted({true for true, _ in pairs})
        answers = classes + sorted({answer for _, answer in pairs}.difference(classes))
        return cls({true: {answer: pairs[true, answer] for answer in answers} for true in classes})

    @property
    def accuracy(self) -> float:
        total = sum(sum(row.values()) for row in self.counts.values())
        return sum(row[true] for true, row in self.counts.items()) / total

    def heading(self) -> str:
        return "Confusion: a row for each true class, a column for each answer"

    def rows(self) -> list[dict[str, Any]]:
        return [{"": true, **row} for true, row in self.counts.items()]

    def to_frame(self) -> "pandas.DataFrame":
        return super().to_frame().set_index("").rename_axis(index="true", columns="found")


@dataclass(frozen=True, eq=False, repr=False)
class Report(Tabulated):
    """`report["stories"].f1` is one measure's figure, and `report.f1` the mean over the `main` measures.

    `parts` holds each measure's counts for each recording or group, from which its interval is drawn. `scope` says
    what was scored, `figures` holds the measures that are not counts, and `curves` ranks the candidates or rows.
    Clips and tables also have a `confusion` matrix.
    """

    scope: Mapping[str, Any]
    parts: Mapping[str, Sequence[Counts]]
    main: Sequence[str]
    figures: Mapping[str, float] = field(default_factory=dict)
    curves: Curves | None = None
    warnings: Sequence[str] = ()
    confusion: Confusion | None = None

    def __repr__(self) -> str:
        shows_confusion = self.confusion and len(self.confusion.counts) <= MOST_CLASSES_PRINTED
        return super().__repr__() + (f"\n\n{self.confusion!r}" if shows_confusion else "")

    def _repr_html_(self) -> str:
        return super()._repr_html_() + (self.confusion._repr_html_() if self.confusion else "")

    def __getitem__(self, measure: str) -> Counts:
        return Counts.pooled(self.parts[measure])

    @property
    def precision(self) -> float:
        return float(np.mean([self[measure].precision for measure in self.main]))

    @property
    def recall(self) -> float:
        return float(np.mean([self[measure].recall for measure in self.main]))

    @property
    def f1(self) -> float:
        return float(np.mean([self[measure].f1 for measure in self.main]))

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        """The 95% bootstrap interval of `f1`."""
        return f1_interval(*(self.parts[measure] for measure in self.main))

    def summary(self) -> dict[str, Any]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1, "interval": self.interval}

    def all_figures(self) -> dict[str, float]:
        """`figures`, and those of the curves that it lacks."""
        ranked = {
            name: getattr(self.curves, name) for name in RANKING_FIGURES if self.curves and name not in self.figures
        }
        return {name: value for name, value in {**self.figures, **ranked}.items() if not np.isnan(value)}

    def to_dict(self) -> dict[str, Any]:
        """As JSON values, to three places."""
        measures = {measure: self._measure(measure) for measure in self.parts}
        whole = {
            **self.scope,
            **self.summary(),
            "measures": measures,
            **self.all_figures(),
            **({"confusion": self.confusion.counts} if self.confusion else {}),
            "warnings": list(self.warnings),
        }
        return {name: _rounded(value) for name, value in whole.items()}

    def heading(self) -> str:
        return ", ".join(
            f"{name}: {value:g}" if isinstance(value, float) else f"{name}: {value}"
            for name, value in self.scope.items()
        )

    def rows(self) -> list[dict[str, Any]]:
        return [{"measure": measure, **self._measure(measure)} for measure in self.parts]

    def notes(self) -> list[str]:
        mean = {"mean F1": self.f1} if len(self.main) > 1 else {}
        figures = [
            f"{FIGURE_NAMES.get(name, name.replace('_', ' '))} {cell_text(value)}"
            for name, value in (mean | self.all_figures()).items()
        ]
        return [", ".join(figures), *self.warnings]

    def _measure(self, measure: str) -> dict[str, Any]:
        counts = self[measure]
        rates = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        sizes = {name: round(getattr(counts, name)) for name in ("hits", "misses", "false_alarms")}
        dismissed = {"correct_dismissals": round(counts.correct_dismissals), "fallout": counts.fallout}
        return (
            rates | {"interval": f1_interval(self.parts[measure])} | sizes | (dismissed if "rows" in self.scope else {})
        )


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, 3) if isinstance(value, float) else value
