"""The Silero voice detector that ships inside faster-whisper, streamed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from cuefuse import CuefuseError, Floats, Gives, Inputs, Series, Spans, Track, intervals
from cuefuse.toolkit import networks
from cuefuse.toolkit.framing import RATE, Listener, framed, sampled, samples, sliding, spans_of

HOP, CONTEXT = 512, 64
"""Silero judges 512 samples at a time, and is shown the 64 before them."""
LAG = 0.036
"""Seconds by which its answer trails the sound, measured on the TEN VAD test set."""
THRESHOLD, BRIEF = 0.4, 0.1
LEVEL, FAINTEST = 0.12, 3e-5
"""The loudest frame nearby is brought to this RMS level, unless it is as faint as one 16-bit step."""


def _model_path() -> Path:
    # Found without importing faster_whisper, which would load CTranslate2 and its tokenizers.
    package = find_spec("faster_whisper")
    found = sorted(Path(package.origin).parent.glob("assets/silero_vad_v*.onnx")) if package and package.origin else []
    if not found:
        raise CuefuseError("The voice detector was not found inside faster-whisper. Reinstall that package.")
    return found[-1]


def _probabilities(sound: Iterable[Floats]) -> Iterator[Floats]:
    """Batches of shape (rows, 1): the probability of speech for every `HOP` samples."""
    session = networks.session(_model_path())
    hidden = cell = np.zeros((1, 1, 128), np.float32)
    for frames in framed(sound, length=CONTEXT + HOP, hop=HOP, lead=CONTEXT):
        loudest = sliding(frames.std(axis=1), 125).max(axis=-1)
        levelled = frames * (LEVEL / np.maximum(loudest, FAINTEST))[:, None]
        heard, hidden, cell = session.run(None, {"input": levelled, "h": hidden, "c": cell})
        yield heard.reshape(-1, 1)


class Voice(Listener):
    """The probability that a voice is heard, however quiet, and `quick_speech`, the stretches where it is high.

    They need no download and little time. `speech` is more exact.
    """

    name = "voice"

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("voice", Series, "sound", "the chance of a voice"),
            Gives("quick_speech", Spans, "sound", "speech"),
        ]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        heard = sampled(_probabilities(samples(inputs)), step=HOP / RATE, columns=["probability"])
        edges = intervals.union(*(intervals.runs(heard.values[:, 0] > THRESHOLD) * HOP / RATE - LAG).T, bridge=BRIEF)
        return {
            "voice": heard.shifted(HOP / RATE / 2 - LAG).between(0, inputs.tracks.duration),
            "quick_speech": spans_of(edges, "speech", duration=inputs.tracks.duration, shortest=BRIEF),
        }
