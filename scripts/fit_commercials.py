"""Refit `ads`, and hand what it learned of sponsor reads to the presets that share its learners.

    python -m scripts.fit_commercials DATA [PRESET ...]
    python -m scripts.fit_commercials --share

DATA holds `timelines/`, whose sets are described in docs/accuracy.md.
"""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from cuefuse import Model, Pipeline, State
from cuefuse.model.model_file import SUFFIX, read_model
from scripts.sponsor_reads import ADS, podcast_examples

ENGLISH = (ADS, "syntax", "shows", "datatalks", "ami")
RECIPES = {"ads": (), "ads_multilingual": ("shows-zh", "engineering-kiosk")}
"""The sets that each preset is fitted on besides the English ones."""
NAMES_IN_NEWS = {"label_terms": "sponsor_terms", "label_odds": "sponsor_odds"}


def model_path(pipeline: Pipeline) -> Path:
    return pipeline.registry.presets[str(pipeline.preset)].with_suffix(SUFFIX)


def sponsor_learners(preset: str) -> State:
    """What the `ads` preset of the same language has learned, under the names that this preset has for it."""
    ads = Pipeline.load("ads_multilingual" if preset.endswith("_multilingual") else "ads")
    learners: State = ads.model.state["learners"]
    return dict(_renamed(learners, NAMES_IN_NEWS if preset.startswith("news") else {}))


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {names.get(key, key): _renamed(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [_renamed(item, names) for item in value]
    return names.get(value, value) if isinstance(value, str) else value


def share(preset: str) -> None:
    """The sets with stories leave their sponsor reads unmarked, and those with sponsor reads have no stories."""
    pipeline = Pipeline.load(preset)
    stored = read_model(model_path(pipeline))
    stored.state["learners"] |= sponsor_learners(preset)
    Model(pipeline, stored.state, stored.trained_on).save(model_path(pipeline), overwrite=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("data", type=Path, nargs="?")
    source.add_argument("--share", action="store_true", help="fit nothing")
    parser.add_argument("presets", nargs="*", metavar="PRESET", help=f"of {', '.join(RECIPES)}; all by default")
    arguments = parser.parse_args()
    for preset in () if arguments.share else arguments.presets or RECIPES:
        pipeline = Pipeline.load(preset)
        # Of the embeddings only their cohesion is read, which means much the same whichever model gave them.
        english = podcast_examples(Pipeline.load("ads"), arguments.data, ENGLISH)
        model = pipeline.fit(english + podcast_examples(pipeline, arguments.data, RECIPES[preset]))
        model.save(model_path(pipeline), overwrite=True)
    for preset in ("chapters", "chapters_multilingual", "news", "news_multilingual"):
        share(preset)


if __name__ == "__main__":
    main()
