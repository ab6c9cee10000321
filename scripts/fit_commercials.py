"""Refit `ads`, and hand what it learned of sponsor reads to the presets that share its learners.

    python -m scripts.fit_commercials DATA [PRESET ...]
    python -m scripts.fit_commercials --share

DATA holds `timelines/`, whose sets are described in docs/accuracy.md.
"""

import argparse
from pathlib import Path

from cuefuse import Model, Pipeline, State
from cuefuse.model.model_file import SUFFIX, read_model
from scripts.sponsor_reads import ADS, podcast_examples

ENGLISH = (ADS, "syntax", "shows", "datatalks", "ami")
RECIPES = {"ads": ENGLISH, "ads_multilingual": (*ENGLISH, "shows-zh", "engineering-kiosk")}


def model_path(pipeline: Pipeline) -> Path:
    return pipeline.registry.presets[str(pipeline.preset)].with_suffix(SUFFIX)


def sponsor_learners(preset: str) -> State:
    """What the `ads` preset of the same language has learned of commercials."""
    ads = Pipeline.load("ads_multilingual" if preset.endswith("_multilingual") else "ads")
    return dict(ads.model.state["learners"])


def share(preset: str) -> None:
    """The sets with chapters leave their sponsor reads unmarked, and the sets with sponsor reads have no chapters."""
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
        model = pipeline.fit(podcast_examples(pipeline, arguments.data, RECIPES[preset]))
        model.save(model_path(pipeline), overwrite=True)
    for preset in ("chapters", "chapters_multilingual"):
        share(preset)


if __name__ == "__main__":
    main()
