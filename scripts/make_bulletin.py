"""Voice and draw the fictional news bulletin that `cuefuse demo` segments.

Needs piper-tts and Pillow, which cuefuse itself does not, and the ffmpeg command:

    python -m scripts.make_bulletin
"""

import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from piper import PiperVoice, SynthesisConfig

from cuefuse import COMMERCIAL, STORY, Array, Floats, fetch_weights, write_text
from scripts.bulletin_pictures import HEIGHT, WIDTH, picture

FOLDER = Path(__file__).parents[1] / "core" / "cuefuse" / "demo"
RATE, FPS = 22_050, 25
BLACK_SECONDS, SPOT_SECONDS = 0.6, 30.0
PRESENTER = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
REPORTER = "en/en_US/john/medium/en_US-john-medium"
ANNOUNCER = "en/en_GB/cori/high/en_GB-cori-high"


@dataclass(frozen=True)
class Item:
    """`lines` holds (voice, scene, sentence). The picture cuts where the scene changes."""

    label: str
    title: str
    lines: list[tuple[str, str, str]]


# fmt: off
ITEMS = [
    Item(STORY, "Storm closes harbour bridge", [
        (PRESENTER, "studio", "Good evening, and welcome to the Port Example news."),
        (PRESENTER, "studio", "We begin tonight with the harbour bridge, which is closed after a night of storms."),
        (PRESENTER, "studio", "Our reporter is at the scene."),
        (REPORTER, "bridge", "Engineers found cracks in two cables when they inspected the bridge this morning."),
        (REPORTER, "bridge", "They say the repairs will take at least three weeks."),
        (REPORTER, "ferry", "Until then, drivers face long delays, and extra ferries will cross the harbour."),
        (REPORTER, "ferry", "The bridge carries forty thousand cars a day. Back to you."),
    ]),
    Item(STORY, "Council approves new library", [
        (PRESENTER, "studio", "In other news, the city council has voted to build a new public library."),
        (PRESENTER, "studio", "The plan passed by nine votes to four, after months of debate."),
        (PRESENTER, "library", "The library will cost twelve million dollars, and hold half a million books."),
        (PRESENTER, "books", "Opponents on the council say the money should have gone to schools."),
        (PRESENTER, "books", "The new library is due to open in two years."),
        (PRESENTER, "studio", "Still ahead, sports and the weather. We'll be right back."),
    ]),
    Item(COMMERCIAL, "Cloud Nap mattress", [
        (ANNOUNCER, "night", "Tired of tossing and turning all night?"),
        (ANNOUNCER, "bed", "You deserve the Cloud Nap mattress."),
        (ANNOUNCER, "layers", "Five layers of cooling foam give you the best sleep of your life."),
        (ANNOUNCER, "night", "Try it in your own home for a hundred nights, risk free."),
        (ANNOUNCER, "offer", "Order today and save thirty percent, with free delivery."),
        (ANNOUNCER, "layers", "Call now, or visit our website."),
        (ANNOUNCER, "bed", "The Cloud Nap mattress. Wake up happy."),
    ]),
    Item(STORY, "Rovers reach cup final", [
        (PRESENTER, "studio", "Welcome back. In sports, the Rovers have reached the cup final for the first time."),
        (PRESENTER, "studio", "They won three goals to two, in front of a record crowd."),
        (REPORTER, "pitch", "The Rovers were two goals down at half time, and the match looked lost."),
        (REPORTER, "goal", "But their captain scored twice, and the winning goal came in the last minute."),
        (REPORTER, "pitch", "Tickets for the cup final go on sale to fans on Friday."),
    ]),
    Item(STORY, "Heavy snow this weekend", [
        (PRESENTER, "studio", "And finally, the weather. Forecasters are warning of heavy snow this weekend."),
        (PRESENTER, "map", "A cold front will move in from the north on Saturday, with strong winds."),
        (PRESENTER, "map", "Temperatures will fall below freezing, and the hills could see a foot of heavy snow."),
        (PRESENTER, "snow", "The snow should clear by Monday, leaving a cold but sunny week."),
        (PRESENTER, "studio", "That's all for tonight. Thanks for watching, and good night."),
    ]),
]
# fmt: on


@dataclass(frozen=True)
class Cue:
    start: float
    end: float
    scene: str
    text: str


@cache
def _voice(name: str) -> PiperVoice:
    folder = fetch_weights("rhasspy/piper-voices", files=[f"{name}.onnx", f"{name}.onnx.json"])
    return PiperVoice.load(folder / f"{name}.onnx")


def speak(voice: str, sentence: str) -> Floats:
    chunks = _voice(voice).synthesize(sentence, SynthesisConfig(length_scale=0.95))
    samples = np.concatenate([np.r_[chunk.audio_float_array, np.zeros(RATE // 5)] for chunk in chunks])
    audible = np.flatnonzero(np.abs(samples) > 0.01)
    samples = samples[audible[0] : audible[-1]]
    return samples * 0.07 / samples.std()


def music(seconds: float) -> Floats:
    """Four chords at 120 beats a minute: held notes, a bass line and an arpeggio."""
    time = np.arange(round(seconds * RATE)) / RATE
    chord = np.array([[60, 64, 67], [55, 59, 62], [57, 60, 64], [53, 57, 60]])[(time // 2).astype(int) % 4]
    arpeggio = chord[np.arange(len(time)), (time * 4).astype(int) % 3] + 12

    def play(notes: Array, *, every: float, decay: float) -> Floats:
        since = time % every
        phase = 2 * np.pi * 440 * 2 ** ((notes - 69) / 12) * since
        envelope = np.exp(-decay * since) * np.clip(np.minimum(since, every - since) * 200, 0, 1)
        return envelope * sum(np.sin(k * phase) / k**1.5 for k in range(1, 6))

    mix = sum(play(notes, every=2, decay=0.4) for notes in chord.T) / 2
    mix += play(chord[:, 0] - 24, every=0.5, decay=4) + play(arpeggio, every=0.25, decay=7)
    return mix * 0.04 / mix.std() * np.clip((seconds - time) * 2, 0, 1)


def record(item: Item) -> tuple[Floats, list[Cue]]:
    """The item's sound, a whole number of frames long, and its cues from its own start."""
    advert = item.label == COMMERCIAL
    sound, cues = np.zeros(round(RATE * (BLACK_SECONDS + 1.0 if advert else 0.3))), []
    for voice, scene, sentence in item.lines:
        speech = speak(voice, sentence)
        cues.append(Cue(len(sound) / RATE, (len(sound) + len(speech)) / RATE, scene, sentence))
        sound = np.r_[sound, speech, np.zeros(round(RATE * 0.4))]
    frames = round(FPS * (SPOT_SECONDS + 2 * BLACK_SECONDS if advert else len(sound) / RATE + 0.3))
    sound = np.pad(sound, (0, frames * RATE // FPS - len(sound)))
    if advert:
        sound = 1.3 * sound + np.pad(music(SPOT_SECONDS), round(BLACK_SECONDS * RATE))
    return sound, cues


def film(item: Item, sound: Floats, cues: list[Cue]) -> Iterator[bytes]:
    advert = item.label == COMMERCIAL
    for index, samples in enumerate(sound.reshape(-1, RATE // FPS)):
        time = index / FPS
        if advert and not BLACK_SECONDS <= time < BLACK_SECONDS + SPOT_SECONDS:
            yield bytes(WIDTH * HEIGHT * 3)
            continue
        scene = [cue.scene for cue in cues if cue.start - 0.2 <= time or cue is cues[0]][-1]
        yield picture(scene, time, loudness=float(samples.std()), headline=None if advert else item.title).tobytes()


def _stamp(seconds: float) -> str:
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}"


def main() -> None:
    takes = [record(item) for item in ITEMS]
    edges = np.cumsum([0, *(len(sound) / RATE for sound, _ in takes)])
    captions, chapters = "WEBVTT\n", "start,end,label,title\n"
    for item, (_, cues), start, end in zip(ITEMS, takes, edges, edges[1:], strict=False):
        chapters += f"{start:.2f},{end:.2f},{item.label},{item.title}\n"
        captions += "".join(f"\n{_stamp(start + c.start)} --> {_stamp(start + c.end)}\n{c.text}\n" for c in cues)
    write_text(FOLDER / "bulletin.vtt", captions)
    write_text(FOLDER / "bulletin.chapters.csv", chapters)

    with tempfile.NamedTemporaryFile() as samples:
        np.concatenate([sound for sound, _ in takes]).astype("<f4").tofile(samples.name)
        # fmt: off
        command = [
            "ffmpeg", "-v", "error", "-y",
            "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{WIDTH}x{HEIGHT}", "-r", str(FPS), "-i", "-",
            "-f", "f32le", "-ar", str(RATE), "-i", samples.name,
            "-c:v", "libx264", "-preset", "faster", "-crf", "27", "-g", "50", "-pix_fmt", "yuv420p",
            "-c:a", "aac", "-b:a", "48k", "-movflags", "+faststart", str(FOLDER / "bulletin.mp4"),
        ]
        # fmt: on
        with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
            for item, take in zip(ITEMS, takes, strict=True):
                encoder.stdin.writelines(film(item, *take))
    raise SystemExit(encoder.returncode)


if __name__ == "__main__":
    main()
