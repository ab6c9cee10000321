"""Where a pipeline that needs only some cuts on their frame should spend its decoding."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import (
    Array,
    Extractor,
    Floats,
    Gives,
    Inputs,
    Needs,
    Packets,
    Points,
    Series,
    Spans,
    Track,
    Tracks,
    Want,
    intervals,
)
from cuefuse.toolkit.framing import sliding
from cuefuse_plugins.video.shots.cuts import LEAST_SPREAD

ALWAYS = 30.0
"""Seconds' worth of packets that are scanned however short the recording is."""
_LONGEST_GROUP = 30.0
"""Seconds. Key frames further apart than this say too little of the cuts between them."""
_LONG_PAUSE = 1.0
_DARK = 0.08
_DIP, _DIP_FRAMES = 0.2, 7
"""Where so many packets have this share of the usual size, the picture stands still or goes through black."""
_SILENCE, _BLACK, _AT_REST = 1.0, 1.5, 0.45
"""Merits, beside that of a long pause, which is 1."""


class WorthSeeing(Extractor):
    """The groups of pictures in which cuts are looked for frame by frame. In the others they are only estimated.

    First come those with a pause, a silence or black, where a story or a commercial may start, and then those beside a
    picture at rest, such as a presenter's. Where the picture never rests, it is enough to know how often it is cut.
    """

    name = "worth_seeing"
    share: float = Field(1.0, ge=0, le=1, description="The share of the picture's packets that is decoded.")

    def provides(self) -> Sequence[Gives]:
        kinds = {self.name: Spans, "unseen_cuts": Spans, "unseen_highlights": Series}
        return [Gives(name, kind, "picture") for name, kind in kinds.items()]

    def wants(self) -> Sequence[Want]:
        sounds = (Needs(name, Spans, optional=True) for name in ("quick_speech", "silence"))
        cues = [Needs("glimpses", Points), Needs("key_frames", Series), Needs("estimated_cuts", Spans), *sounds]
        return [Packets(), *(cues if self.share < 1 else ())]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        tracks = inputs.tracks
        if self.share == 1 or tracks.duration <= ALWAYS or not len(keys := tracks.required("key_frames", Series)):
            return {}  # all of the picture is scanned
        packets, glimpses = inputs.packets(), tracks["glimpses"].starts
        starts, ends = keys.starts, np.r_[keys.starts[1:], tracks.duration]
        has_glimpses = np.searchsorted(glimpses, ends) - np.searchsorted(glimpses, starts) > 1
        differs = keys.column("spread") >= LEAST_SPREAD
        paid = np.r_[0, np.cumsum(packets.column("bytes"), dtype=float)]
        costs = np.diff(paid[np.searchsorted(packets.starts, np.r_[starts, np.inf])]) * (has_glimpses | differs)
        order = np.argsort(-_merits(keys, differs, packets, tracks), kind="stable")
        chosen = ends - starts > _LONGEST_GROUP
        budget = paid[-1] * max(self.share, ALWAYS / tracks.duration)
        chosen[order] |= np.cumsum((costs * ~chosen)[order]) <= budget
        chosen &= costs > 0
        seen, cuts = intervals.union(starts[chosen], ends[chosen] + 0.01), tracks.required("estimated_cuts", Spans)
        is_unseen = ~intervals.contains(seen, starts)
        return {
            self.name: Spans(*seen.T),
            "unseen_cuts": cuts.take(~intervals.contains(seen, (cuts.starts + cuts.ends) / 2)),
            "unseen_highlights": Series(starts[is_unseen], keys.column("level")[is_unseen], ["level"]),
        }


def _merits(keys: Series, differs: Array, packets: Series, tracks: Tracks) -> Floats:
    """How likely a story or a break is to start in each group. One `differs` if the next opens on another picture."""
    starts, resting = keys.starts, np.r_[False, ~differs, False].astype(float)
    merits = _AT_REST * (resting[:-2] + resting[2:]) * differs
    if speech := tracks.optional("quick_speech", Spans):
        pauses = np.column_stack([speech.ends[:-1], speech.starts[1:]])
        lengths = np.minimum(np.diff(pauses) / _LONG_PAUSE, 1)
        merits += _largest_near(pauses.ravel(), np.repeat(lengths, 2), starts)
    if silence := tracks.optional("silence", Spans):
        merits += _largest_near(silence.ends, _SILENCE * np.minimum((silence.ends - silence.starts) * 2, 1), starts)
    sizes = packets.column("bytes").astype(float)
    is_dip = sliding(sizes, _DIP_FRAMES).mean(axis=-1) < _DIP * sizes.mean()
    # Unseen, a black key frame would count as black until the next, however brief it was.
    is_dark = keys.column("level") <= _DARK
    merits += np.maximum(_largest_near(packets.starts[is_dip], _BLACK, starts, near=0), _BLACK * is_dark) * differs
    return np.asarray(merits * np.where(differs, 1, 0.5))


def _largest_near(times: Floats, values: Floats | float, starts: Floats, *, near: float = 0.4) -> Floats:
    """For each group, the largest value whose time lies in it or just outside."""
    largest = np.zeros(len(starts))
    for shift in (-near, 0, near) if len(starts) else ():
        np.maximum.at(largest, np.maximum(np.searchsorted(starts, times + shift) - 1, 0), values)
    return largest
