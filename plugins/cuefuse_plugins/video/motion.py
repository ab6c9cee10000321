"""How much the picture moves."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Series, Spans, Track, Want, intervals


class Motion(Extractor):
    """The mean optical flow within shots, in picture widths a second. Transitions do not count as motion."""

    name = "motion"

    every: float = Field(0.5, ge=0.1, le=60, description="The seconds that each sample covers, from its time on.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("motion", Series, "picture", "the motion in the picture")]

    def wants(self) -> Sequence[Want]:
        return [Needs("flow", Series), Needs("rough_transitions", Spans)]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        flow, rough = inputs.tracks.required("flow", Series), inputs.tracks.required("rough_transitions", Spans)
        if len(flow) < 2:
            return {"motion": Series(np.empty(0), np.empty(0), ["motion"])}
        times = flow.starts
        in_shot = ~intervals.contains(intervals.union(rough.starts, rough.ends), times[:-1])
        if flow.examined is not None:
            in_shot &= intervals.contains(flow.examined, (times[:-1] + times[1:]) / 2)
        edges = np.arange(np.floor(times[0] / self.every), np.ceil(times[-1] / self.every) + 1) * self.every
        travel, seconds = (
            np.diff(np.interp(edges, times, np.r_[0.0, np.cumsum(amounts * in_shot, dtype=float)]))
            for amounts in (flow.column("widths")[1:], np.diff(times))
        )
        known = seconds > 1e-6
        return {"motion": Series(edges[:-1][known], travel[known] / seconds[known], ["motion"], examined=flow.examined)}
