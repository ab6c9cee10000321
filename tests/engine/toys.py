"""The smallest plugins that exercise the engine. Also loaded as a file, with --plugin."""

from itertools import pairwise

import numpy as np

import cuefuse
from cuefuse import Gives, Needs, Points, Segment, Segments, Spans, Text


class Hush(cuefuse.Extractor):
    """Gaps between words."""

    name = "hush"
    shortest: float = 0.1

    def provides(self):
        return [Gives("hush", Spans, "words")]

    def wants(self):
        return [Needs("words", Text)]

    def extract(self, inputs):
        words = inputs.tracks["words"]
        gaps = Spans(words.ends[:-1], np.maximum(words.starts[1:], words.ends[:-1]))
        return {"hush": gaps.take(gaps.ends - gaps.starts >= self.shortest)}


class Openers(cuefuse.Learner):
    """Marks cues whose first word opened a segment in training."""

    name = "openers"

    def provides(self):
        return [Gives("openers", Points, "words")]

    def wants(self):
        return [Needs("words", Text)]

    def fit(self, examples, *, start=None):
        found = set()
        for example in examples:
            words = example.tracks["words"]
            targets = cuefuse.boundary_targets(words.starts, example.labels, tolerance=1)
            found |= {text.split()[0] for text in words.take(targets == 1).texts}
        return {"words": sorted(found), "groups": sorted({example.group for example in examples})}

    def apply(self, state, tracks):
        words = tracks["words"]
        opens = np.array([text.split()[0] in state["words"] for text in words.texts], dtype=bool)
        return {"openers": Points(words.starts[opens], meta={"fitted_on": state["groups"]})}


class Likely(cuefuse.Decoder):
    """A boundary wherever one is more likely than not."""

    name = "likely"

    def decode(self, state, scores, tracks, controls):
        edges = [0.0, *scores.starts[scores.log_odds[:, 0] > 0].tolist(), tracks.duration]
        return Segments(Segment(start, end) for start, end in pairwise(edges))
