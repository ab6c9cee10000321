"""The one look at the moving picture, from which shots, black frames and motion are all told."""

import itertools
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Frames, Gives, Inputs, Needs, Points, Series, Spans, Track, Want
from cuefuse.toolkit.framing import cover
from cuefuse_plugins.video.shots.cuts import find_cuts
from cuefuse_plugins.video.shots.gradual import find_gradual
from cuefuse_plugins.video.shots.steps import (
    WIDTH,
    Step,
    Thumbnail,
    highlight,
    is_blank,
    steps,
    thumbnails,
    without_flashes,
)

CUT, DISSOLVE, FADE = "cut", "dissolve", "fade"
_BATCH = 1000
"""Steps are judged this many at a time, which keeps memory flat."""
_CONTEXT = 300
_LONGEST_STEP = 0.2


class Transition(NamedTuple):
    start: float
    end: float
    strength: float
    label: str


def as_spans(transitions: Iterable[Transition]) -> Spans:
    rows = sorted(transitions)
    starts, ends, strengths = np.reshape([row[:3] for row in rows], (-1, 3)).T
    return Spans(starts, ends, strengths, [row.label for row in rows])


class ShotScan(Extractor):
    """Finds cuts, dissolves and fades among the glimpses, and notes their motion and brightness.

    A rough cut runs from the last glimpse of one shot to the first of the next.
    """

    name = "shot_scan"

    least_change: float = Field(
        9.0, ge=1, le=100, description="The least change that is a cut, in levels of 255, after allowing for motion."
    )

    def provides(self) -> Sequence[Gives]:
        return [
            Gives("rough_transitions", Spans, "picture"),
            Gives("highlights", Series, "picture"),
            Gives("flow", Series, "picture"),
        ]

    def wants(self) -> Sequence[Want]:
        frames = Frames(width=WIDTH, draft=True, at="glimpses", over="worth_seeing")
        return [Needs("glimpses", Points), Needs("worth_seeing", Spans, optional=True), frames]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        highlights, flow = array("d"), array("d")

        def noting_highlight(thumbnail: Thumbnail) -> Thumbnail:
            highlights.extend((thumbnail.time, highlight(thumbnail.pixels)))
            return thumbnail

        def noting_flow(step: Step) -> Step:
            flow.extend((step.time, step.travel))
            return step

        seen = map(noting_highlight, thumbnails(inputs.frames()))
        spans = inputs.tracks.optional("worth_seeing", Spans)
        examined = cover(spans) if spans else None
        stretches = itertools.groupby(seen, lambda each: np.searchsorted(spans.ends, each.time) if spans else 0)
        found = as_spans(
            transition
            for _, stretch in stretches
            for transition in self._transitions(map(noting_flow, steps(without_flashes(stretch))))
        )
        return {
            "rough_transitions": found,
            "highlights": Series(np.array(highlights[::2]), np.array(highlights[1::2]), ["level"], examined=examined),
            "flow": Series(np.array(flow[::2]), np.array(flow[1::2]), ["widths"], examined=examined),
        }

    def _transitions(self, stream: Iterable[Step]) -> Iterator[Transition]:
        source = iter(stream)
        held = list(itertools.islice(source, _BATCH + _CONTEXT))
        done = -np.inf  # transitions that start before this have been given
        while held:
            more = list(itertools.islice(source, _BATCH))
            sure = held[-_CONTEXT].time if more else np.inf
            rows = [row for row in self._within(held) if done <= row.start < sure]
            yield from rows
            done = max([sure, *(row.end for row in rows)])
            held = held[-2 * _CONTEXT :] + more if more else []

    def _within(self, held: Sequence[Step]) -> Iterator[Transition]:
        cuts = find_cuts(held, self.least_change)
        for number in cuts:
            yield Transition(held[number - 1].time, held[number].time, held[number].mismatch, CUT)
        for change in find_gradual(held, cuts, self.least_change):
            way = held[change.first : change.last + 1]
            label = FADE if any(is_blank(step.pixels) for step in way) else DISSOLVE
            # A step across frames that were not worth decoding says little of when the change began or ended.
            start = max(way[0].time, way[1].time - _LONGEST_STEP)
            end = min(way[-1].time, max(way[-2].time, start) + _LONGEST_STEP)
            yield Transition(start, end, change.strength, label)
