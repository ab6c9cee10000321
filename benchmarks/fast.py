"""What `--fast` loses on cable news, which has captions and no sound: python -m benchmarks.fast DATA [SHARE...]

The cascade sees only when cues begin and end, in place of speech and pauses. The model reads only the cues that it
chose. Real sound and pictures tell the cascade more than these whole-second times do.
"""

import argparse
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cuefuse import Dataset, Extractor, Gives, Inputs, Needs, Pipeline, Registry, Spans, Text, Track, Want, intervals
from cuefuse.evaluation.boundaries import boundary_counts
from cuefuse.evaluation.counts import Counts
from cuefuse.io.exchange.reading import read_labels
from cuefuse_plugins.speech.cascade import WorthHearing


class ChosenCaptions(Extractor):
    """The captions that the cascade would have had transcribed."""

    name = "chosen_captions"
    share: float = 1.0

    def provides(self) -> Sequence[Gives]:
        return [Gives("words", Text, "words")]

    def wants(self) -> Sequence[Want]:
        return [Needs("captions", Text)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        captions = inputs.tracks.required("captions", Text)
        chosen = WorthHearing(share=self.share).choose(Spans(captions.starts, captions.ends), inputs.tracks)
        examined = np.column_stack([chosen.starts, chosen.ends])
        kept = captions.take(intervals.contains(examined, (captions.starts + captions.ends) / 2))
        return {"words": replace(kept, examined=examined, meta={"language": "en"})}


def measure(recordings: Dataset, share: float | None) -> tuple[int, float]:
    """The number of words read, and story F1 at 5 s."""
    overrides = {"extractors.chosen_captions.share": share} if share else {}
    model = Pipeline.load("news", overrides=overrides, registry=Registry(plugins=[ChosenCaptions])).model
    words, counts = 0, []
    for recording in recordings:
        assert recording.labels
        analysis = model.analyse(recording)
        words += sum(len(text.split()) for text in analysis.tracks.required("sentences", Text).texts)
        counts.append(boundary_counts(read_labels(recording.labels), analysis.segments, tolerance=5, stories=True))
    return words, Counts.pooled(counts).f1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("shares", type=float, nargs="*", default=[WorthHearing().share])
    arguments = parser.parse_args()
    recordings = Dataset(arguments.data / "timelines" / "cable-news" / "dev")
    all_words, full = measure(recordings, None)
    print(f"| `share` | words read | story F1 | loss |\n|---|---|---|---|\n| without `--fast` | 100% | {full:.3f} | |")
    for share in arguments.shares:
        words, f1 = measure(recordings, share)
        print(f"| {share} | {words / all_words:.0%} | {f1:.3f} | {full - f1:.3f} |", flush=True)


if __name__ == "__main__":
    main()
