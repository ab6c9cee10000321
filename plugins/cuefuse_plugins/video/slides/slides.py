"""The slides of a lecture."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from cuefuse import Array, Extractor, Frames, Gives, Inputs, Needs, Points, Says, Series, Spans, Track, Want
from cuefuse_plugins.video.slides.headings import Line, heading_of, only_adds, shows, strokes_of
from cuefuse_plugins.video.slides.holds import WIDTH, Hold, holds

HEADING, CONTINUED = "heading", "continued"
FEWEST_HEADINGS = 3
"""Fewer make no deck: a podcast's cover, say."""
LONGEST_SECTION = 420.0
"""Under one heading for longer than this, the speaker has left the slides behind."""
BATCH = 200
"""So many slides are compared at a time to find their template, which keeps memory flat."""
REMEMBERED = 2
"""Going back to one of so many headings starts nothing new."""


@dataclass(frozen=True, eq=False)
class _Heading:
    strokes: Array
    line: Line

    def is_in(self, strokes: Array) -> bool:
        return shows(strokes, self.strokes, self.line)


class Slides(Extractor):
    """Slides, text-only ones included. One with a new heading is a `heading`; a new bullet or figure is `continued`.

    A slide section runs from one heading to the next. A recording with fewer than three headings has none.
    """

    name = "slides"

    def provides(self) -> Sequence[Gives]:
        new_slide = Says("the slide changes", "the slide stays", "starts")
        new_heading = Says("a slide with a new heading appears", "the slide's heading stays", "starts")
        within = Says("slides are being shown", "no slides are shown")
        return [
            Gives("slides", Spans, "picture", "a slide", (new_slide,)),
            Gives("slide_sections", Spans, "picture", "a run of slides under one heading", (new_heading, within)),
            Gives("heading_places", Series, "picture"),
        ]

    def wants(self) -> Sequence[Want]:
        return [Needs("slide_moments", Points), Frames(width=WIDTH, colour="gray", at="slide_moments")]

    def extract(self, inputs: Inputs) -> Mapping[str, Track]:
        rows, places = [], []
        for hold, line in _slides(holds(inputs.frames(), end=inputs.tracks.duration)):
            rows.append((hold.start, hold.end, HEADING if line else CONTINUED))
            if line:
                centre = [
                    (part.start + part.stop) / 2 / side for part, side in zip(line, hold.pixels.shape, strict=True)
                ]
                places.append((hold.seen, *centre))
        starts, ends = np.reshape([row[:2] for row in rows], (-1, 2)).T
        slides = Spans(starts, ends, labels=[row[2] for row in rows])
        if len(places) < FEWEST_HEADINGS:
            return {"slides": slides}
        firsts = np.flatnonzero(np.array(slides.labels) == HEADING)
        closes = np.minimum(ends[np.append(firsts[1:], len(ends)) - 1], starts[firsts] + LONGEST_SECTION)
        return {
            "slides": slides,
            "slide_sections": Spans(starts[firsts], closes),
            "heading_places": Series(np.array(places)[:, 0], np.array(places)[:, 1:], ("down", "across")),
        }


def _slides(held: Iterator[Hold]) -> Iterator[tuple[Hold, Line | None]]:
    """Each slide, with its heading if that is new. A picture without text is a slide only if it follows one at once."""
    recent: deque[_Heading] = deque(maxlen=REMEMBERED)
    last_end = -np.inf
    while batch := list(islice(held, BATCH)):
        strokes = [strokes_of(hold.pixels) * hold.steady for hold in batch]
        builds = [False, *map(only_adds, strokes[1:], strokes)]
        pages = [own for own, is_build in zip(strokes, builds, strict=True) if not is_build]
        for hold, own, is_build in zip(batch, strokes, builds, strict=True):
            line = heading_of(own, pages)
            if not line and hold.start > last_end:
                continue
            last_end = hold.end
            if not line or (is_build and recent and recent[-1].is_in(own)):
                yield hold, None
                continue
            heading = _Heading(own, line)
            same = [other for other in recent if other.is_in(own) and heading.is_in(other.strokes)]
            yield hold, None if same else line
            for other in same:
                recent.remove(other)
            recent.append(heading)
