"""The learner `commercial` of format 1 becomes a fusion of the signs that it read, and the learner `breaks`."""

from typing import Any

from cuefuse.base.arrays import State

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
