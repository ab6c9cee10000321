"""The settings of early and late fusion, shared by pipelines and the scikit-learn estimators."""

from typing import Annotated

from pydantic import Field

from cuefuse.fusion.calibration import Calibration, Normalisation
from cuefuse.fusion.components import WIDE
from cuefuse.plugin.base import Settings
from cuefuse.plugin.choice import DEFAULT, Use
from cuefuse.plugin.tabular import Binarizer, Classifier, Combiner, Transform

Magnitude = Annotated[float, Field(ge=-1e6, le=1e6)]


class EarlySettings(Settings):
    """One classifier over all the columns."""

    binarizer: Use[Binarizer] | None = Field(default=None, description="Turns the columns into predicates first.")
    transforms: tuple[Use[Transform], ...] = Field(
        default=(), max_length=8, description="Applied in order, after missing values are filled in."
    )
    classifier: Use[Classifier] = Field(default=DEFAULT, validate_default=True, description="Judges each row.")
    standardise: bool = Field(
        default=True, description="Put the measurements on one scale for transforms and classifiers."
    )
    balance: float = Field(
        default=0.5, ge=0, le=1, description="In standardising, 0 gives each column the same say and 1 each modality."
    )
    dropout: float = Field(
        default=0.25, ge=0, le=1, description="The share of training rows also shown with some modalities hidden."
    )
    unreliable: tuple[str, ...] = Field(
        default=(), max_length=100, description="The modalities that `dropout` hides; by default any."
    )
    components: int | None = Field(
        default=None, ge=1, le=WIDE, description=f"Principal components kept of a track with over {WIDE} columns."
    )
    calibration: Calibration = Field(
        default="auto", description="How decisions become probabilities; auto is sigmoid unless they are already."
    )
    folds: int = Field(default=3, ge=2, le=20, description="Inner folds, for calibration and a combiner.")
    seed: int = Field(default=0, ge=0, lt=2**32, description="Picks the rows and modalities that are hidden.")


class Stated(Settings):
    """How a branch with published weights joins the learned ones when no training row had its columns."""

    weight: float = Field(default=1.0, ge=0, le=100, description="Multiplies its evidence: log-odds above resting.")
    overlap: float = Field(
        default=0.0, ge=0, le=1, description="The share of the learned evidence that it repeats, and so replaces."
    )
    resting: Magnitude | tuple[Magnitude, ...] | None = Field(
        default=None,
        description="Its log-odds where nothing is happening. A list gives each column's usual value instead, which "
        "stays right when some are unknown. By default every predicate is usually false.",
    )


class LateSettings(Settings):
    """A classifier for each branch, and a combiner over those that are present."""

    combiner: Use[Combiner] = Field(default=DEFAULT, validate_default=True, description="Joins the branches' scores.")
    normalisation: Normalisation = Field(
        default="none", description="Puts the branches' calibrated scores on a common scale before they are joined."
    )
    calibration: Calibration = Field(
        default="auto", description="How the joined score becomes a probability; auto is sigmoid unless it is already."
    )
    stated: dict[str, Stated] | None = Field(
        default=None, max_length=64, description="By branch: how it joins the others if it cannot be trained."
    )
