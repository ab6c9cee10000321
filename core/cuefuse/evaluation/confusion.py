"""Which classes are taken for which."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from cuefuse.base.tabulated import Tabulated

if TYPE_CHECKING:
    import pandas

NO_ANSWER = "(none)"


@dataclass(frozen=True, repr=False)
class Confusion(Tabulated):
    """`counts[true][found]` is a number of clips or rows."""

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
