"""Who speaks when. pyannote's segmentation network tells voices apart within a window, and `Voices` across them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from pydantic import Field

from cuefuse import Floats, Gives, Inputs, Points, Series, Spans, Track, WeightsName, fetch_weights, intervals
from cuefuse.toolkit import networks
from cuefuse.toolkit.framing import RATE, Listener, framed, sampled, samples
from cuefuse_plugins.audio.spectra import cepstra, power_spectra
from cuefuse_plugins.audio.voices import Voices, moments

MODEL_FILE = "onnx/model.onnx"
HOP, FIELD = 270, 991
"""The network answers every 270 samples, from the 991 around that moment."""
SPEAKING = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)
"""Which of three voices speak in each of its classes."""
MARGIN = 30
"""Frames at each end of a window that only serve to match it with its neighbour."""
SHORTEST, BREATH, TURN_PAUSE = 0.2, 0.2, 2.0


class Speakers(Listener):
    """Speaker turns, which may overlap, and the moments at which another speaker comes in."""

    name = "speakers"
    version = 2
    model: WeightsName = Field(
        "onnx-community/pyannote-segmentation-3.0", description=f"A repository or folder that holds {MODEL_FILE}."
    )
    window: float = Field(5.0, ge=3, le=30, description="Seconds heard at once. Longer windows find fewer turns.")
    threshold: float = Field(0.25, gt=0, lt=1, description="The probability above which a voice is speaking.")
    apart: float = Field(2.0, gt=0, le=100, description="How unlike two voices must be. Raise it for fewer speakers.")

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("speakers", Spans, "sound", "a speaker's turn"),
            Gives("speaker_changes", Points, "sound", "a change of speaker"),
            Gives("anyone_speaking", Series, "sound", "the chance that anyone speaks"),
        ]

    def download(self) -> None:
        self._weights()

    def _weights(self) -> Path:
        return fetch_weights(self.model, files=[MODEL_FILE]) / MODEL_FILE

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        heard, anyone = defaultdict(list), []
        for stretches, chances in self._listen(samples(inputs)):
            anyone.append(chances[:, None])
            for voice, edges in stretches.items():
                heard[voice].append(np.clip(edges, 0, inputs.tracks.duration))
        turns = _turns({voice: np.concatenate(parts) for voice, parts in heard.items()})
        changes = [row for row in range(1, len(turns)) if turns.labels[row] != turns.labels[row - 1]]
        return {
            "speakers": turns,
            "speaker_changes": Points(turns.starts[changes], labels=[turns.labels[row] for row in changes]),
            "anyone_speaking": sampled(anyone, step=HOP / RATE, columns=["probability"]).between(
                0, inputs.tracks.duration
            ),
        }

    def _listen(self, sound: Iterable[Floats]) -> Iterator[tuple[dict[int, Floats], Floats]]:
        """For each window: the stretches, shape (n, 2), in which each voice speaks, and the chances that any does."""
        session, voices = networks.session(self._weights()), Voices(apart=self.apart)
        count = round(self.window * RATE / HOP)
        stride = count - 2 * MARGIN
        batches = framed(sound, length=(count - 1) * HOP + FIELD, hop=stride * HOP, lead=MARGIN * HOP + FIELD // 2)
        tails: dict[int, Floats] = {}
        for index, window in enumerate(window for batch in batches for window in batch):
            (scores,) = session.run(None, {"input_values": window[None, None] / (window.std() + 1e-6)})
            chances = (np.exp(scores[0]) @ SPEAKING).T
            # The low threshold finds faint interjections, but only in a window where someone surely speaks.
            lasts = np.sum(chances > self.threshold, axis=1) * HOP > SHORTEST / 2 * RATE
            chances = chances[lasts & (chances.sum(axis=0).max() > 0.5)]
            speaking = chances > self.threshold
            continues = [{voice: _agreement(own, tail) for voice, tail in tails.items()} for own in chances]
            numbers = voices.identify(_voiceprints(window, speaking), continues)
            tails = dict(zip(numbers, chances[:, -2 * MARGIN :], strict=True))
            edges = [(intervals.runs(flags[MARGIN:-MARGIN]) + index * stride) * HOP / RATE for flags in speaking]
            yield dict(zip(numbers, edges, strict=True)), 1 - np.exp(scores[0, MARGIN:-MARGIN, 0])


def _agreement(chances: Floats, tail: Floats) -> float:
    head = chances[: len(tail)]
    return float(head @ tail / (np.maximum(head, tail).sum() + MARGIN / 2))


def _voiceprints(window: Floats, speaking: Floats) -> list[Floats]:
    """The moments of each voice's cepstra, from where it speaks alone if it does so for long enough."""
    frames = sliding_window_view(window[FIELD // 2 - 256 :], 512)[::HOP][: speaking.shape[1]]
    shapes = cepstra(power_spectra(frames), 20)[:, 1:]
    alone = speaking * (speaking.sum(axis=0) == 1)
    return [moments(shapes[solo if solo.sum() > 20 else own]) for solo, own in zip(alone, speaking, strict=True)]


def _turns(heard: Mapping[int, Floats]) -> Spans:
    """A turn goes on through its speaker's pauses, unless somebody else comes in."""
    pieces = sorted(
        (start, end, voice)
        for voice, stretches in heard.items()
        for start, end in intervals.union(*stretches.T, bridge=BREATH)
        if end - start > SHORTEST
    )
    starts: list[float] = []
    ends: list[float] = []
    labels: list[str] = []
    names: dict[int, str] = {}
    for start, end, voice in pieces:
        name = names.setdefault(voice, f"speaker {len(names) + 1}")
        if labels and labels[-1] == name and start - ends[-1] < TURN_PAUSE:
            ends[-1] = end
        else:
            starts.append(start)
            ends.append(end)
            labels.append(name)
    return Spans(np.array(starts), np.array(ends), labels=labels)
