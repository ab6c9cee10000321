"""Labelled data that pipelines are tried on."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from cuefuse.evaluation.report import Report
from cuefuse.fusion.folds import Fold, Splitter
from cuefuse.model.pipeline import Pipeline


class LabelledData(ABC):
    """Recordings, or the rows of a table. Every pipeline gets the same items, and is scored by the same rules."""

    splitter: Splitter
    unit: str
    """What the items are, in the plural."""
    fewest: int
    """The fewest training items from which one pipeline can be told from another."""

    @abstractmethod
    def validate(self, pipeline: Pipeline, folds: Sequence[Fold]) -> Report:
        """Fit on each fold's training items alone, and score all the folds' test items together."""

    @abstractmethod
    def modalities(self, pipeline: Pipeline) -> dict[str, str]:
        """The modality of each track that the pipeline fuses. A table's tracks are its modalities."""

    def chosen(self, pipeline: Pipeline) -> Pipeline:
        """The preset that this pipeline hands the data over to, or else itself."""
        return pipeline

    def thinned(self, folds: Sequence[Fold], share: float) -> list[Fold]:
        """The folds with only a share of their training items."""
        return [Fold(train[self.splitter.take(train).share(share)], test) for train, test in folds]
