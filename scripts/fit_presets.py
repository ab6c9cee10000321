"""Refit the shipped presets, and the weights that pick among them.

    python -m scripts.fit_presets DATA [PRESET ...]

DATA holds `timelines/`, whose sets are described in docs/accuracy.md.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cuefuse import Model, Pipeline
from cuefuse.model.training import fit_examples
from scripts.examples import chapter_examples, news_examples
from scripts.fit_commercials import model_path, sponsor_learners
from scripts.fit_genre import fit_genre

RECIPES = {
    "news": ("cable-news",),
    "news_multilingual": ("cable-news", "cctv-news"),
    "chapters": ("shows", "ami", "datatalks", "syntax"),
    "chapters_multilingual": ("shows-zh", "engineering-kiosk"),
}
"""The sets that each preset is fitted on. They build on `ads`, which fit_commercials.py fits."""
REPEATS = {"ami": 3, "engineering-kiosk": 2}
"""The only meetings, and the only German, would be drowned by the rest."""
CHAPTER_SETTINGS = {"folds": 6, "fusion.early.classifier.network": {"epochs": 6, "members": 4}}
"""So many rows need fewer passes than a user's do. A model that is fitted once can afford more folds and members."""


def fit_on_sets(preset: str, data: Path, names: Sequence[str]) -> Model:
    """A preset fitted on the training parts of these sets, with the sponsor reads that `ads` has learned."""
    pipeline = Pipeline.load(preset)
    examples_of = news_examples if preset.startswith("news") else chapter_examples
    examples = [
        replace(example)
        for name in names
        for example in examples_of(pipeline, data, name)
        for _ in range(REPEATS.get(name, 1))
    ]
    start = None
    if preset == "chapters_multilingual":
        # The network reads no words itself, so what it learned of English holds for other languages.
        start = {key: Pipeline.load("chapters").model.state[key] for key in ("series", "fusion")}
    settings = CHAPTER_SETTINGS if preset.startswith("chapters") else {}
    state, facts = fit_examples(pipeline.changed(settings), examples, start=start)
    return Model(pipeline, state | {"learners": state["learners"] | sponsor_learners(preset)}, facts)


def fit_preset(preset: str, data: Path) -> None:
    model = fit_on_sets(preset, data, RECIPES[preset])
    model.save(model_path(model.pipeline), overwrite=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "presets", nargs="*", metavar="PRESET", help=f"of {', '.join(RECIPES)} and auto; all by default"
    )
    arguments = parser.parse_args()
    for preset in arguments.presets or [*RECIPES, "auto"]:
        if preset == "auto":
            fit_genre(arguments.data)
        else:
            fit_preset(preset, arguments.data)
        print(f"Fitted {preset}.", flush=True)


if __name__ == "__main__":
    main()
