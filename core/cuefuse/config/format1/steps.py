"""The steps from format 1 to format 2.

Each edits a pipeline's merged settings and its model's state, which is empty for a pipeline file, in place. It leaves
alone what has today's shape, even in part: a pipeline file has no format number, and is known to be old by that.
"""

from typing import Any

from cuefuse.base.arrays import State
from cuefuse.base.errors import CuefuseError
from cuefuse.config.format1.networks import networks_to_fusions

REPLACED_PLUGINS = ("learner commercial", "learner openings", "learner label_odds")
SHARE, SIGN = {"measure": "share"}, {"track": "commercial_signs", "measure": "value"}
MUSIC = {"track": "music", "window": {"around": 2.5}, "resting": 0.25, **SHARE}
SIGNS: list[tuple[str, float, float, dict[str, Any]]] = [
    ("music", 2.8, 0.5, MUSIC),
    ("music", 2.8, 0.5, {"label": "speech over music", **MUSIC}),
    ("loudness", 0.8, 1, {"column": "loudness", **SIGN}),
    ("cut_rate", 0.8, 1, {"column": "cut_rate", **SIGN}),
    ("spot_lengths", 1.5, 1, {"column": "spot_lengths", **SIGN}),
    ("black_frames", 1.2, 1, {"column": "black_frames", **SIGN}),
    ("no_logo", 1.0, -2, {"track": "logo", "window": {"around": 1.5}, "resting": 0.5, **SHARE}),
    ("anchor", -2.5, 1, {"track": "anchor", **SHARE}),
    ("sports", -1.0, 1, {"track": "sports", **SHARE}),
    ("repeats", 1.5, 1, {"track": "repeats", **SHARE}),
]
"""A weight's name and stated value, the factor that suits it to its column, and that column."""


def commercial_as_fusion(pipeline: dict[str, Any], state: State) -> None:
    """The learner `commercial` becomes a fusion of the signs that it read, and the learner `breaks`."""
    learners = pipeline.get("learners")
    for alias, settings in list(learners.items()) if isinstance(learners, dict) else ():
        settings = {} if settings is None else settings
        if not isinstance(settings, dict) or settings.keys() - {"use", "words", "familiar", "cost"}:
            continue
        if settings.get("use", alias) != "commercial" and (alias != "breaks" or "familiar" not in settings):
            continue
        fitted = (state.get("learners", {}).pop(alias, None) or {}).get("weights", {})
        familiar = [("familiar", 3.0, 1, {"track": settings["familiar"], **SHARE})] if settings.get("familiar") else []
        columns = [
            {**column, "weight": factor * float(fitted.get(name, stated))}
            for name, stated, factor, column in SIGNS + familiar
        ]
        classifier = {"evidence": {"prior": -1.4 + float(fitted.get("offset", 0)), "penalty": 15}}
        fusion = {"early": {"columns": columns, "classifier": classifier, "dropout": 0}}
        kept = {name: settings[name] for name in ("words", "cost") if name in settings}
        signs = {"use": "fusion", "track": "sign_odds", "labels": ["commercial"], "fusion": fusion}
        del pipeline["learners"][alias]
        pipeline["learners"] |= {"commercial": signs, "breaks": {"signs": "sign_odds", **kept}}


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


def migrated(pipeline: dict[str, Any], state: State, *, name: str) -> tuple[dict[str, Any], State]:
    """`name` is the file that they came from."""
    pipeline, state = _copied(pipeline), _copied(state)
    try:
        for step in (commercial_as_fusion, networks_to_fusions, large_as_v1, habits_as_label_counts):
            step(pipeline, state)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise CuefuseError(f"{name}: its settings or weights of format 1 are damaged ({error}).") from error
    return pipeline, state


def _copied(value: Any) -> Any:
    """New mappings and lists around the same values, so that what YAML shared through an anchor is edited apart."""
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return list(map(_copied, value)) if isinstance(value, list) else value
