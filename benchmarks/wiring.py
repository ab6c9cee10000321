"""Checks on spliced programmes that every cue is wired in. Splices are easier than real joins: this is no accuracy.

python -m benchmarks.wiring PROGRAMMES

PROGRAMMES is a folder of videos, each with its <id>.chapters.csv. Whisper runs once on each, unless it is cached.
"""

import argparse
from pathlib import Path
from statistics import fmean

import cuefuse
from cuefuse import COMMERCIAL, Model, Segments, Tracks
from cuefuse.evaluation.boundaries import boundary_counts
from cuefuse.evaluation.counts import Counts
from cuefuse.evaluation.spans import span_counts
from cuefuse.io.exchange.reading import read_labels

RUNS = {
    "`hsu2003`": ("hsu2003", []),
    "`news`": ("news", []),
    "`news`, words alone": ("news", ["picture", "sound"]),
    "`news` without the picture": ("news", ["picture"]),
    "`news` without the sound": ("news", ["sound"]),
    "`news` without the words": ("news", ["words"]),
}
CUES = {
    "faces and the anchor": ["faces", "anchor"],
    "the logo": ["logo"],
    "sports": ["sports"],
    "the picture's novelty": ["picture_novelty"],
    "pitch": ["significant_pauses"],
    "music": ["music"],
    "repeats": ["repeats", "fingerprint"],
}
RUNS |= {f"`news` without {cue}": ("news", tracks) for cue, tracks in CUES.items()}


def segmented(model: Model, video: Path, without: list[str]) -> Segments:
    """The tracks are hidden after extraction, so that Whisper's words outlive the sound, as captions would."""
    tracks = model.tracks(video, model.pipeline.extracted_tracks())
    kept = {name: track for name, track in tracks.items() if not {name, track.modality} & set(without)}
    return model.segment(Tracks(kept, duration=tracks.duration))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programmes", type=Path)
    videos = sorted(parser.parse_args().programmes.rglob("*.mp4"))
    truths = [read_labels(video.with_suffix(".chapters.csv")) for video in videos]
    print(
        "| pipeline | joins found at 5 s | false joins | F1 | breaks found | false breaks | confidence |\n"
        + "|---" * 7
        + "|"
    )
    for name, (preset, without) in RUNS.items():
        model = cuefuse.Pipeline.load(preset, overrides={"titlers": []}).model
        pairs = [(truth, segmented(model, video, without)) for truth, video in zip(truths, videos, strict=True)]
        joins = Counts.pooled(boundary_counts(truth, found, tolerance=5) for truth, found in pairs)
        breaks = Counts.pooled(span_counts(truth, found, COMMERCIAL) for truth, found in pairs)
        confidence = fmean([segment.confidence or 0 for _, found in pairs for segment in found[1:]] or [0])
        print(
            f"| {name} | {joins.hits} of {joins.hits + joins.misses} | {joins.false_alarms} | {joins.f1:.2f} "
            f"| {breaks.hits} of {breaks.hits + breaks.misses} | {breaks.false_alarms} | {confidence:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
