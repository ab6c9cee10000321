"""The steps from format 1 to format 2.

Each edits a pipeline's merged settings and its model's state, which is empty for a pipeline file, in place. It leaves
alone what has today's shape, even in part: a pipeline file has no format number, and is known to be old by that.
"""

from collections.abc import Callable
from typing import Any

from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError
from cuefuse.config.format1.commercials import commercial_as_fusion
from cuefuse.config.format1.networks import networks_to_fusions


def large_as_v1(pipeline: dict[str, Any], state: State) -> None:
    """Whisper's `large` was its first large model, with whose words a stored model was fitted."""
    for section in ("extractors", "fast") if state else ():
        for alias, settings in (pipeline.get(section) or {}).items():
            is_large = isinstance(settings, dict) and settings.get("model") == "large"
            if is_large and str(settings.get("use", alias)).rpartition(":")[2] in ("whisper", "caption_lag"):
                settings["model"] = "large-v1"


def habits_as_label_counts(pipeline: dict[str, Any], state: State) -> None:
    """The decoder `durations` had another name for what it counts of each label."""
    if (state.get("decoder") or {}).keys() == {"labels", "habits", "calibration"}:
        state["decoder"]["label_counts"] = state["decoder"].pop("habits")


STEPS: list[Callable[[dict[str, Any], State], None]] = [
    commercial_as_fusion,
    networks_to_fusions,
    large_as_v1,
    habits_as_label_counts,
]
REPLACED_PLUGINS = ("learner commercial", "learner openings", "learner label_odds")


def migrated(pipeline: dict[str, Any], state: State, *, name: str) -> tuple[dict[str, Any], State]:
    """`name` is the file that they came from."""
    pipeline, state = _copied(pipeline), _copied(state)
    try:
        for step in STEPS:
            step(pipeline, state)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise CuefuseError(f"{name}: its settings or weights of format 1 are damaged ({error}).") from error
    return pipeline, state


def _copied(value: Any) -> Any:
    """New mappings and lists around the same values, so that what YAML shared through an anchor is edited apart."""
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value
