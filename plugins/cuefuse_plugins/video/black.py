"""Black frames, which broadcasters put around commercials."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from cuefuse import Extractor, Gives, Inputs, Needs, Series, Spans, Track, Want, intervals


class Black(Extractor):
    """Stretches in which the picture is black, apart from at most a small logo."""

    name = "black"

    level: float = Field(0.08, ge=0, le=0.5, description="How bright black may be, as a share of white.")

    def provides(self) -> Sequence[Gives]:
        return [Gives("black", Spans, "picture", "a black picture")]

    def wants(self) -> Sequence[Want]:
        return [
            Needs("highlights", Series),
            Needs("unseen_highlights", Series, optional=True),
            Needs("transitions", Spans),
        ]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        highlights = inputs.tracks.required("highlights", Series)
        if unseen := inputs.tracks.optional("unseen_highlights", Series):
            seen_at, levels = np.r_[highlights.starts, unseen.starts], np.r_[highlights.values, unseen.values]
            highlights = Series(np.sort(seen_at), levels[np.argsort(seen_at)], ["level"])
        transitions = inputs.tracks.required("transitions", Spans)
        times = np.r_[highlights.starts, inputs.tracks.duration]
        rows = intervals.runs(highlights.column("level") <= self.level)
        # The first glimpse after a cut may be a few frames late.
        cuts = np.r_[-np.inf, transitions.starts[transitions.starts == transitions.ends]]
        last_cut = cuts[np.searchsorted(cuts, times[rows], side="right") - 1]
        starts, ends = np.where(last_cut > times[np.maximum(rows - 1, 0)], last_cut, times[rows]).T
        return {"black": Spans(starts, np.maximum(starts, ends), labels=["black"] * len(starts))}
