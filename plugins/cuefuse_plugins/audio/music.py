"""Music, alone or under speech, from a small network that scripts/fit_music.py fits."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from cuefuse import Floats, Gives, Inputs, Spans, intervals
from cuefuse.toolkit.framing import Listener, gathered, samples, sliding, spans_from
from cuefuse_plugins.audio.music_features import music_features

WEIGHTS = Path(__file__).with_name("music.npz")
NO_MUSIC, MUSIC, SPEECH_OVER_MUSIC = range(3)


def described(sound: Iterable[Floats]) -> Floats:
    """What the network is shown of each second: its features, averaged with those of its neighbours."""
    return np.asarray(sliding(gathered(music_features(sound)), 3).mean(axis=-1))


def _probabilities(features: Floats) -> Floats:
    with np.load(WEIGHTS) as layers:
        hidden = np.maximum(features @ layers["hidden"] + layers["hidden_bias"], 0)
        scores = hidden @ layers["output"] + layers["output_bias"]
    return np.asarray(np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)))


class Music(Listener):
    """Where music plays, to the second, labelled `music` or `speech over music`. The value is its probability."""

    name = "music"
    threshold: float = Field(0.5, gt=0, lt=1, description="The probability above which there is music.")
    smoothing: int = Field(5, ge=1, le=61, description="The seconds over which the probability is averaged.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("music", Spans, "sound", "music")]

    def extract(self, inputs: Inputs) -> Mapping[str, Spans]:
        features = described(samples(inputs))
        chances = _probabilities(features) if len(features) else np.empty((0, 3))
        chances = sliding(chances, self.smoothing).mean(axis=-1)
        playing = 1 - chances[:, NO_MUSIC]
        alone = chances[:, MUSIC] > chances[:, SPEECH_OVER_MUSIC]
        rows = [
            (start, end, playing[start:end].mean(), label)
            for label, kind in (("music", alone), ("speech over music", ~alone))
            for start, end in intervals.runs(kind & (playing > self.threshold))
        ]
        return {"music": spans_from(rows, duration=inputs.tracks.duration)}
