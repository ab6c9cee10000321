"""A model's fusions, read label by label.

Each label has a fusion of its own, against all else. Labels that exclude each other share one instead, whose state
lists its `labels` in the order of its classes, with "" for the background.
"""

from collections.abc import Mapping

import numpy as np

from cuefuse.base.arrays import Floats, State
from cuefuse.fusion import odds
from cuefuse.fusion.base import Fusion


def states_by_label(states: Mapping[str, State]) -> dict[str, State]:
    """For each label, the state with which `Fusion.log_odds` answers for it."""
    found = {name: state for name, state in states.items() if "labels" not in state}
    for state in states.values():
        found |= {label: state | {"class": number} for number, label in enumerate(state.get("labels", ())) if label}
    return found


def log_odds_by_label(fusion: Fusion, states: Mapping[str, State], X: Floats) -> dict[str, Floats]:
    if not len(X):
        return dict.fromkeys(states_by_label(states), np.empty(0))
    found: dict[str, Floats] = {}
    for name, state in states.items():
        if "labels" in state:
            each = odds.against_the_rest(fusion.log_probabilities(state, X))
            found |= {label: own for label, own in zip(state["labels"], each.T, strict=True) if label}
        else:
            found[name] = fusion.log_odds(state, X)
    return found
