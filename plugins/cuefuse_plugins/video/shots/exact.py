"""Shots, with each cut put on its very frame."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cuefuse import Extractor, Frames, Gives, Inputs, Needs, Packets, Points, Spans, Track, Want, intervals
from cuefuse_plugins.video.shots.cuts import SHORT_SHOT
from cuefuse_plugins.video.shots.gradual import mixing
from cuefuse_plugins.video.shots.scan import CUT, DISSOLVE, Transition, as_spans
from cuefuse_plugins.video.shots.steps import WIDTH, Thumbnail, difference, thumbnails

_STANDS_OUT = 1.7


class CutFrames(Extractor):
    """Lists the frames around each cut that fell between two glimpses with other frames between them."""

    name = "cut_frames"

    def provides(self) -> Sequence[Gives]:
        return [Gives("cut_frames", Points, "picture")]

    def wants(self) -> Sequence[Want]:
        return [Needs("rough_transitions", Spans), Packets()]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        rough, times = inputs.tracks.required("rough_transitions", Spans), inputs.packets().starts
        cuts = rough.take(np.array(rough.labels, str) == CUT)
        brackets = zip(intervals.nearest(times, cuts.starts), intervals.nearest(times, cuts.ends), strict=True)
        frames = {frame for first, last in brackets if last - first > 1 for frame in range(first, last + 1)}
        return {"cut_frames": Points(times[sorted(frames)])}


class Shots(Extractor):
    """Shots, and the cuts, dissolves and fades between them. Flashes, insets and tickers start no shot.

    A shot starts on its first frame after a cut, or in the middle of a gradual transition.
    """

    name = "shots"

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("shots", Spans, "picture", "a shot"),
            Gives("transitions", Spans, "picture", "a cut, dissolve or fade"),
        ]

    def wants(self) -> Sequence[Want]:
        frames = Frames(width=WIDTH, draft=True, at="cut_frames")
        unseen = Needs("unseen_cuts", Spans, optional=True)
        return [Needs("rough_transitions", Spans), Needs("cut_frames", Points), unseen, frames]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        rough = inputs.tracks.required("rough_transitions", Spans)
        found = list(_settled(rough, thumbnails(inputs.frames())))
        if unseen := inputs.tracks.optional("unseen_cuts", Spans):
            near = intervals.union([row.start - SHORT_SHOT for row in found], [row.end + SHORT_SHOT for row in found])
            unseen = unseen.take(~intervals.contains(near, unseen.ends))
            found += map(Transition, unseen.ends, unseen.ends, unseen.values, unseen.labels)
        transitions = as_spans(found)
        edges = np.r_[0.0, (transitions.starts + transitions.ends) / 2, inputs.tracks.duration]
        edges[-1] = edges.max()
        return {"shots": Spans(edges[:-1], edges[1:], labels=["shot"] * (len(edges) - 1)), "transitions": transitions}


def _settled(rough: Spans, seen: Iterator[Thumbnail]) -> Iterator[Transition]:
    """Seen frame by frame, a rough cut is a cut, a quick dissolve, or only quick motion."""
    held: list[Thumbnail] = []
    for row in map(Transition, rough.starts, rough.ends, rough.values, rough.labels):
        if row.label != CUT:
            yield row
            continue
        while (not held or held[-1].time < row.end) and (thumbnail := next(seen, None)):
            held.append(thumbnail)
        held = [thumbnail for thumbnail in held if thumbnail.time >= row.start]
        way = [thumbnail for thumbnail in held if thumbnail.time <= row.end]
        if len(way) < 3:
            yield row._replace(start=row.end)
            continue
        changes = np.array([difference(a.pixels, b.pixels) for a, b in itertools.pairwise(way)])
        if changes.max() >= _STANDS_OUT * np.median(np.sort(changes)[:-1]):
            time = way[int(changes.argmax()) + 1].time
            yield row._replace(start=time, end=time)
        elif mixing(way, most_misfit=0.3) is not None:
            yield row._replace(label=DISSOLVE)
