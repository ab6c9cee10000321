"""A span task: label some applause and whistles, train the `events` preset, and find them in a new recording.

The sound is made up, so that this runs anywhere. Yours goes in a folder as match.mp4 and match.chapters.csv.
"""

import wave
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import cuefuse

RATE, SECONDS = 16_000, 40


def write_recording(path: Path, events: list[tuple[int, int, str]]) -> Path:
    """A hum, with noise for applause and a high tone for a whistle. The labels go beside it."""
    random, time = np.random.default_rng(events[0][0]), np.arange(SECONDS * RATE) / RATE
    sounds = {"applause": random.normal(0, 0.1, len(time)), "whistle": 0.3 * np.sin(2 * np.pi * 2500 * time)}
    samples = 0.05 * np.sin(2 * np.pi * 120 * time) + random.normal(0, 0.005, len(time))
    for start, end, label in events:
        samples += sounds[label] * ((start <= time) & (time < end))
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 2**15).astype("<i2").tobytes())
    rows = "".join(f"{start},{end},{label}\n" for start, end, label in events)
    path.with_suffix(".chapters.csv").write_text("start,end,label\n" + rows)
    return path


with TemporaryDirectory() as scratch:
    labelled = Path(scratch, "labelled")
    write_recording(labelled / "one.wav", [(3, 11, "applause"), (8, 13, "whistle"), (24, 28, "whistle")])
    write_recording(labelled / "two.wav", [(5, 9, "whistle"), (18, 30, "applause"), (22, 26, "whistle")])
    write_recording(labelled / "three.wav", [(9, 15, "applause"), (20, 23, "whistle"), (31, 37, "applause")])
    small_ears = {"extractors.sound_embeddings.model": "openai/whisper-tiny"}  # enough for made-up sound
    model = cuefuse.train(labelled, pipeline="events", overrides=small_ears, workers=cuefuse.Workers(jobs=1))

    new = write_recording(Path(scratch, "new.wav"), [(6, 16, "applause"), (12, 19, "whistle"), (30, 35, "applause")])
    print(model.segment(new).to_frame())
    report = cuefuse.evaluate(new, model=model)
    print(report)
