"""The learners `openings` and `label_odds` become `fusion` learners around the classifier `network`."""

from typing import Any

import numpy as np

from cuefuse.base.arrays import State
from cuefuse.fusion.components import WIDE
from cuefuse.timeline.scores import BOUNDARY

OLD_DEFAULTS: dict[str, Any] = {
    "reads": ["pacing", "lexical_cohesion"],
    "unreliable": ["lulls", "punctuation", "turns", "embeddings"],
    "hiding": 0.35,
    "components": 32,
    "epochs": 16,
    "spread": 1.25,
}
NEW_SETTINGS = {"candidates", "fusion", "labels", "plus", "modality", "tolerance"}
SENTENCE_SECONDS = 5.0


def networks_to_fusions(pipeline: dict[str, Any], state: State) -> None:
    learners, fitted = pipeline.get("learners"), state.get("learners", {})
    for alias, old in learners.items() if isinstance(learners, dict) else ():
        name = str(old.get("use", alias)).rpartition(":")[2] if isinstance(old, dict) else None
        if name in ("openings", "label_odds") and not old.keys() & NEW_SETTINGS:
            settings = OLD_DEFAULTS | {"track": name} | old
            settings["reads"] = list(dict.fromkeys(settings["reads"]))
            pipeline["learners"][alias] = _learner(dict(settings), of_boundaries=name == "openings")
            if fitted.get(alias):
                fitted[alias] = _learner_state(fitted[alias], settings["reads"])


def _learner(old: dict[str, Any], *, of_boundaries: bool) -> dict[str, Any]:
    """What is not taken out of `old` is a setting of the network."""
    old.pop("use", None)
    reads, unreliable, spread, hiding = (old.pop(key) for key in ("reads", "unreliable", "spread", "hiding"))
    # A share of the rows is now shown twice, and in the copies each unreliable track is hidden half of the time.
    dropout = round(2 * hiding / (1 - 2 * hiding), 2) if hiding < 0.25 else 1.0
    learner = {
        "use": "fusion",
        "track": old.pop("track"),
        "modality": "words",
        "candidates": {"spans": "sentences"},
        "plus": old.pop("sharpen", None),
    }
    branch = {
        "columns": [{"track": track, "measure": "first"} for track in reads],
        "unreliable": [track for track in unreliable if track in reads],
        "components": old.pop("components"),
        "dropout": dropout,
    }
    network = old | {"epochs": round(old["epochs"] / (1 + dropout), 3)}
    if of_boundaries:
        learner |= {"labels": [BOUNDARY], "tolerance": 600}
        network["spread"] = spread / SENTENCE_SECONDS
    return learner | {"fusion": {"early": branch | {"classifier": {"network": network}}}}


def _learner_state(old: State, reads: list[str]) -> State:
    """One network had an output for each label. Each label now has a copy, with that output and the side task's."""
    steps, inputs = _steps(old["scalings"], reads)
    fusions = {}
    for output, label in enumerate(old["outputs"]):
        members = [
            weights
            | {"input": np.pad(weights["input"], ((0, 1), (0, 0)))[inputs]}
            | {name: weights[name][..., [output, -1]] for name in ("output", "output_bias")}
            for weights in old["members"]
        ]
        own = steps | {"classifier": {"dilations": old["dilations"], "members": members}}
        fusions[label] = {"prior": np.log([0.5, 0.5]), "seen": np.arange(2), "steps": own, "calibration": {}}
    return {
        "kinds": {track: ["Series", "words"] for track in reads},
        "series": {track: scaling["columns"] for track, scaling in old["scalings"].items()},
        "fusion": fusions,
    }


def _steps(scalings: State, reads: list[str]) -> tuple[State, list[int]]:
    """Early fusion's fitted steps; and for each input that they give, its old row of weights, or -1 for none."""
    # The old inputs were the series by name, each followed by its presence.
    sizes = {track: scalings[track]["projection"].shape[1] for track in sorted(scalings)}
    firsts = dict(zip(sizes, np.cumsum([0, *(size + 1 for size in sizes.values())]).tolist(), strict=False))
    sources = [track for track in reads for _ in (scalings[track]["mean"] if track in scalings else [0])]
    wide = [track for track in reads if sources.count(track) > WIDE]
    inputs: list[int] = []
    means: list[float] = []
    scales: list[float] = []
    watched = {}
    for track in sorted(reads, key=lambda track: track in wide):
        if track not in scalings:
            inputs, means, scales = [*inputs, -1], [*means, 0.0], [*scales, 1.0]
            continue
        scaling, size = scalings[track], sizes[track]
        watched[len(inputs)] = firsts[track] + size
        inputs += range(firsts[track], firsts[track] + size)
        means += [0.0] * size if track in wide else list(scaling["mean"])
        scales += [1.0] * size if track in wide else list(1 / scaling["projection"].diagonal())
    steps = {
        "known": np.isin(sources, list(scalings)),
        "sources": sources,
        "compact": False,
        "reductions": [
            {"columns": np.flatnonzero(np.array(sources) == track)}
            | {part: scalings[track][part] for part in ("mean", "projection")}
            for track in wide
        ],
        "filling": {
            "fill": np.array(means),
            "shift": np.array(means),
            "scale": np.array(scales),
            "watched": [*watched],
        },
        "transforms": [],
    }
    return steps, [*inputs, *watched.values()]
