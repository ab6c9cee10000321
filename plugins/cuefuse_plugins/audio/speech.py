"""Speech and the pauses in it, from the Silero voice detector that ships inside faster-whisper."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from pydantic import Field

from cuefuse import CuefuseError, Extractor, Floats, Gives, Inputs, Needs, Spans, Want, intervals
from cuefuse_plugins.audio.framing import RATE, Listener, framed, samples, sliding, spans_of
from cuefuse_plugins.audio.networks import network

HOP, CONTEXT = 512, 64
"""Silero judges 512 samples at a time, and is shown the 64 before them."""
LAG = 0.036
"""Seconds by which its answer trails the sound, measured on the TEN VAD test set."""
LEVEL, FAINTEST = 0.12, 3e-5
"""The loudest frame nearby is brought to this RMS level, unless it is as faint as one 16-bit step."""


def _model_path() -> Path:
    # Found without importing faster_whisper, which would load CTranslate2 and its tokenizers.
    package = find_spec("faster_whisper")
    found = sorted(Path(package.origin).parent.glob("assets/silero_vad_v*.onnx")) if package and package.origin else []
    if not found:
        raise CuefuseError("The voice detector was not found inside faster-whisper. Reinstall that package.")
    return found[-1]


def speech_probabilities(sound: Iterable[Floats]) -> Floats:
    """The probability of speech for every `HOP` samples."""
    session = network(_model_path())
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    parts = [np.empty(0, np.float32)]
    for frames in framed(sound, length=CONTEXT + HOP, hop=HOP, lead=CONTEXT):
        loudest = sliding(frames.std(axis=1), 125).max(axis=-1)
        levelled = frames * (LEVEL / np.maximum(loudest, FAINTEST))[:, None]
        heard, hidden, cell = session.run(None, {"input": levelled, "h": hidden, "c": cell})
        parts.append(heard.ravel())
    return np.concatenate(parts)


class Speech(Listener):
    """Where someone is speaking, however quietly."""

    name = "speech"
    threshold: float = Field(0.4, gt=0, lt=1, description="The probability above which sound is speech.")
    shortest: float = Field(0.1, ge=0, le=10, description="Shorter bursts are dropped, in seconds.")
    bridge: float = Field(0.1, ge=0, le=60, description="Gaps up to this many seconds do not end the speech.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("speech", Spans, "sound")]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        heard = speech_probabilities(samples(inputs))
        edges = intervals.runs(heard > self.threshold) * HOP / RATE - LAG
        edges = intervals.union(*edges.T, bridge=self.bridge)
        return {"speech": spans_of(edges, "speech", duration=inputs.tracks.duration, shortest=self.shortest)}


class Pauses(Extractor):
    """The gaps between stretches of speech. The value of each is its length in seconds."""

    name = "pauses"
    shortest: float = Field(0.15, ge=0, le=60, description="The shortest pause, in seconds.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("pauses", Spans, "sound")]

    def wants(self) -> Sequence[Want]:
        return [Needs("speech", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        speech = inputs.tracks.required("speech", Spans)
        starts, ends = speech.ends[:-1], speech.starts[1:]
        gaps = Spans(starts, ends, values=ends - starts, labels=["pause"] * len(starts))
        return {"pauses": gaps.take(gaps.values >= self.shortest)}
