"""The accuracy of each sound cue beside its peer, and what the cues cost.

python -m benchmarks.sound DATA

Praat is measured if praat-parselmouth is installed.
"""

import argparse
import csv
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.io import wavfile

import cuefuse
from cuefuse import (
    Array,
    Example,
    Floats,
    Segment,
    Segments,
    Series,
    Sound,
    SoundBlock,
    Spans,
    Track,
    Tracks,
    intervals,
)
from cuefuse.evaluation.boundaries import match_times
from cuefuse.evaluation.counts import Counts
from cuefuse.io.media.file import Media
from cuefuse.toolkit.framing import RATE, cover
from cuefuse_plugins.audio.jingle import Jingle

Truth = list[tuple[float, float, str]]
Row = tuple[str, str, str]


def labelled(folder: Path, what: str, pattern: str = "*") -> Iterator[tuple[Path, Truth]]:
    for labels in sorted(folder.glob(f"{pattern}.{what}.csv")):
        [media] = [path for path in folder.glob(f"{labels.name.split('.')[0]}.*") if path.suffix != ".csv"]
        rows = csv.DictReader(labels.read_text().splitlines())
        yield media, sorted((float(row["start"]), float(row["end"]), row["label"]) for row in rows)


def decoded(path: Path) -> Floats:
    return np.concatenate([b.samples for (b,) in Media(path).stream([Sound(rate=RATE)]) if isinstance(b, SoundBlock)])


def spoken_at(truth: Truth, times: Floats) -> Array:
    return intervals.contains(np.array([row[:2] for row in truth if row[2] == "speech"]), times)


def speech(media: Path) -> Iterator[Row]:
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    def silero(path: Path) -> Floats:
        options = VadOptions(threshold=0.35, neg_threshold=0.35, min_silence_duration_ms=0, speech_pad_ms=0)
        found = get_speech_timestamps(decoded(path), options)
        return np.reshape([(span["start"], span["end"]) for span in found], (-1, 2)) / RATE

    def accuracy(detect: Callable[[Path], Floats]) -> str:
        right = []
        for path, truth in labelled(media / "vad-ten", "vad"):
            times = np.arange(0.005, truth[-1][1], 0.01)
            right.append(intervals.contains(detect(path), times) == spoken_at(truth, times))
        return f"{np.concatenate(right).mean():.3f}"

    peer = f"Silero, tuned, {accuracy(silero)}"
    yield "`speech`, frame accuracy", accuracy(lambda path: cover(cuefuse.extract(path, "speech"))), peer
    yield "`quick_speech`, frame accuracy", accuracy(lambda path: cover(cuefuse.extract(path, "quick_speech"))), peer


def music(media: Path) -> Iterator[Row]:
    alone: list[bool] = []
    at_all: list[bool] = []
    for path, [(start, end, kind)] in labelled(media / "speech-music-gtzan", "class", "test_*"):
        found = cuefuse.extract(path, "music")
        assert isinstance(found, Spans)
        for right, spans in ((at_all, found), (alone, found.take(np.array(found.labels, str) == "music"))):
            right.append((intervals.covered(cover(spans), start, end) > (end - start) / 2) == (kind == "music"))
    yield "music against speech, clips: mostly `music`", f"{np.mean(alone):.3f}", ""
    yield "the same, counting `speech over music` as music", f"{np.mean(at_all):.3f}", ""


def beds(media: Path) -> Iterator[Row]:
    voices, tunes = (
        [decoded(path)[: 25 * RATE] for path, _ in labelled(media / "speech-music-gtzan", "class", f"test_{kind}_*")]
        for kind in ("speech", "music")
    )
    for name, gain in (("10 dB down", 10**-0.5), ("20 dB down", 0.1), ("left out", 0.0)):
        mixes = [voice / voice.std() + gain * tune / tune.std() for voice, tune in zip(voices, tunes, strict=True)]
        share = np.mean([intervals.covered(cover(heard(mix, "music")), 0, 25) / 25 for mix in mixes])
        yield f"speech over music: seconds found with the music {name}", f"{share:.0%}", ""


def pitch(media: Path) -> Iterator[Row]:
    def ours(path: Path, times: Floats) -> Floats:
        track = cuefuse.extract(path, "pitch")
        assert isinstance(track, Series)
        return np.asarray(track.values[intervals.nearest(track.starts, times), 0])

    def praat(path: Path, times: Floats) -> Floats:
        sound = __import__("parselmouth").Sound(decoded(path).astype(float), RATE)
        contour = sound.to_pitch(pitch_floor=60, pitch_ceiling=500)
        return np.array([contour.get_value_at_time(moment) for moment in times])

    def errors(measure: Callable[[Path, Floats], Floats]) -> tuple[str, str]:
        files = [(path, np.array(truth, float)) for path, truth in labelled(media / "pitch-fda", "f0")]
        true = np.concatenate([truth[:, 2] for _, truth in files])
        found = np.concatenate([measure(path, truth[:, 0]) for path, truth in files])
        both = (true > 0) & (found > 0)
        return f"{np.mean(abs(found[both] / true[both] - 1) > 0.2):.1%}", f"{np.mean((true > 0) != (found > 0)):.1%}"

    peer = [f"Praat {error}" for error in errors(praat)] if find_spec("parselmouth") else ["", ""]
    yield from zip(["pitch, gross errors over 20%", "pitch, voicing errors"], errors(ours), peer, strict=True)


def speakers(media: Path) -> Iterator[Row]:
    counts = []
    for path, turns in labelled(media / "speakers", "speakers"):
        changes = [turn[0] for last, turn in pairwise(turns) if last[2] != turn[2]]
        counts.append(match_times(changes, cuefuse.extract(path, "speaker_changes").starts, tolerance=1.0))
    pooled = Counts.pooled(counts)
    figure = f"{pooled.f1:.2f} (precision {pooled.precision:.2f}, recall {pooled.recall:.2f})"
    yield "speaker changes, F1 at 1 s", figure, ""


def jingles(media: Path) -> Iterator[Row]:
    """Two seconds of each test clip of music is a jingle. Each is played once, at a random moment of a news report."""
    clips = [decoded(path) for path, _ in labelled(media / "speech-music-gtzan", "class", "test_music_*")]
    report, jingle, random = decoded(media / "audio-genres" / "news_cnn.mp3"), Jingle(), np.random.default_rng(0)
    tunes = [clip[10 * RATE : 12 * RATE] / clip[10 * RATE : 12 * RATE].std() for clip in clips]
    labels = Segments(Segment(2.0 * n, 2.0 * n + 2, str(n)) for n in range(len(tunes)))
    state = jingle.fit([Example("marked", "marked", fingerprinted(np.concatenate(tunes)), labels)])
    for under in (None, 10, 0):
        sound = np.resize(report / report.std(), 4 * RATE * len(tunes)) * (0 if under is None else 10 ** (-under / 20))
        for number, tune in enumerate(tunes):
            start = 4 * RATE * number + random.integers(RATE)
            sound[start : start + len(tune)] += tune
        found = jingle.apply(state, fingerprinted(sound))["jingle"]
        hits = sum(int(label) == start // 4 for start, label in zip(found.starts + 0.1, found.labels, strict=True))
        voice = "alone" if under is None else f"with a voice {under} dB down"
        yield f"2 s jingles found, {voice}", f"{hits} of {len(tunes)}", ""
    others = np.concatenate([decoded(path) for path, _ in labelled(media / "speech-music-gtzan", "class", "train_*")])
    false = len(jingle.apply(state, fingerprinted(others))["jingle"])
    yield f"false finds of them in {len(others) / RATE / 60:.0f} minutes of other music and speech", str(false), ""


def fingerprinted(sound: Floats) -> Tracks:
    return Tracks({"fingerprint": heard(sound, "fingerprint")}, duration=len(sound) / RATE)


def heard(sound: Floats, track: str) -> Track:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sound.wav")
        wavfile.write(path, RATE, (sound / np.abs(sound).max()).astype(np.float32))
        return cuefuse.extract(path, track)


def costs(media: Path) -> Iterator[Row]:
    path = media / "radio-talk" / "wbap_a1-15.mp3"
    began = time.process_time()
    minutes = len(decoded(path)) / RATE / 60
    decoding = time.process_time() - began
    yield "decoding, CPU seconds for five minutes", f"{decoding * 5 / minutes:.2f}", ""
    for track in ("voice", "pitch", "loudness", "sound_peaks", "music", "speakers", "fingerprint", "mfcc", "spectrum"):
        began = time.process_time()
        cuefuse.extract(path, track)
        yield f"`{track}`, beyond decoding", f"{(time.process_time() - began - decoding) * 5 / minutes:.2f}", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    media = parser.parse_args().data / "media"
    print("| measure | cuefuse | peer |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as cache:
        os.environ["CUEFUSE_CACHE"] = cache
        for benchmark in (speech, music, beds, pitch, speakers, jingles, costs):
            for row in benchmark(media):
                print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
