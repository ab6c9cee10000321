"""Refit the shipped presets, and the weights that pick among them.

    python -m scripts.fit_presets DATA [PRESET ...]

DATA holds `timelines/`, whose sets are described in docs/accuracy.md.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from cuefuse import STORY, Dataset, Example, Model, Pipeline, Recording, Segments, Text, extract, write
from cuefuse.model.model_file import SUFFIX
from cuefuse.model.training import fit_examples
from cuefuse.toolkit.tokens import normalise, timed_words
from cuefuse_plugins.text import genre
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL, MULTILINGUAL_MODEL
from cuefuse_plugins.text.sentence_encoder import encode
from scripts.fit_commercials import sponsor_learners
from scripts.sponsor_reads import ADS

ENGLISH_TALK = ("ami", "datatalks", "syntax")
RECIPES = {
    "news": ("cable-news",),
    "news_multilingual": ("cable-news", "cctv-news"),
    "chapters": (*ENGLISH_TALK, "cable-news"),
    "chapters_multilingual": (*ENGLISH_TALK, "cable-news", "engineering-kiosk"),
}
"""The sets that each preset is fitted on. They build on `ads`, which fit_commercials.py fits."""
GENRE_SETS = {
    "english": (ENGLISH_MODEL, ("cable-news", ADS, *ENGLISH_TALK)),
    "multilingual": (MULTILINGUAL_MODEL, ("cable-news", "cctv-news", ADS, *ENGLISH_TALK, "engineering-kiosk")),
}


def part(data: Path, name: str, split: str) -> Dataset:
    """A set's train or dev part; all of it if it is unsplit."""
    folder = data / "timelines" / name
    return Dataset(folder / split if (folder / split).is_dir() else folder)


def stripped(cues: Text) -> Text:
    """The same words in cues of six, in lower case, with no punctuation, speakers or gaps."""
    words = sorted(timed_words(cues), key=lambda word: word.start)
    starts = np.array([word.start for word in words[::6]])
    texts = [normalise("".join(word.text for word in words[first : first + 6])) for first in range(0, len(words), 6)]
    return Text(starts, np.append(starts[1:], max(word.end for word in words)), texts)


def stripped_examples(pipeline: Pipeline, recordings: Sequence[Recording]) -> list[Example]:
    """The recordings as the poorest automatic captions would give them. Each stays in its group."""
    with TemporaryDirectory() as scratch:
        copies = [replace(r, id=f"{r.id}-stripped", transcript=Path(scratch, f"{r.id}.vtt")) for r in recordings]
        for recording in recordings:
            write(stripped(text_track(recording, "words")), Path(scratch, f"{recording.id}.vtt"))
        return pipeline.examples(copies)


def text_track(recording: Recording, name: str) -> Text:
    track = extract(recording, name)
    assert isinstance(track, Text)
    return track


def fit_on_sets(preset: str, data: Path, names: Sequence[str]) -> Model:
    """A preset fitted on the training parts of these sets. `chapters` learns boundaries alone here."""
    pipeline = Pipeline.load(preset)
    examples: list[Example] = []
    for name in names:
        recordings = part(data, name, "train")
        examples += pipeline.examples(recordings)
        examples += stripped_examples(pipeline, list(recordings)[:: 2 if preset.startswith("news") else 8])
    if preset.startswith("chapters"):
        examples = [replace(e, labels=Segments(replace(s, label=STORY) for s in e.labels)) for e in examples]
    # Captioned commercials alone would teach too little of those that Whisper hears.
    start = {"learners": sponsor_learners(preset)} if preset.startswith("news") else None
    return Model(pipeline, *fit_examples(pipeline, examples, start=start))


def fit_preset(preset: str, data: Path) -> None:
    model = fit_on_sets(preset, data, RECIPES[preset])
    if preset.startswith("chapters"):
        # The sets with chapters leave their sponsor reads unmarked, and the set with sponsor reads has no chapters.
        model.state["learners"] |= sponsor_learners(preset)
    model.save(model.pipeline.registry.presets[preset].with_suffix(SUFFIX), overwrite=True)


def fit_genre(data: Path) -> None:
    """Logistic regression on single sentences, with news and talk weighed equally."""
    from sklearn.linear_model import LogisticRegression

    weights = {}
    for key, (model, names) in GENRE_SETS.items():
        texts: list[str] = []
        is_news: list[bool] = []
        for name in names:
            for recording in list(part(data, name, "train"))[:30]:
                texts += genre.sample_of(text_track(recording, "sentences"))
                is_news += ["news" in name] * (len(texts) - len(is_news))
        fitted = LogisticRegression(class_weight="balanced").fit(encode(model, texts), is_news)
        weights[key] = np.r_[fitted.coef_[0], fitted.intercept_].astype(np.float32)
    np.savez(genre.WEIGHTS, english=weights["english"], multilingual=weights["multilingual"])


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
