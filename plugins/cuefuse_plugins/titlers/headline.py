"""Titles read off the screen."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from pydantic import Field

from cuefuse import COMMERCIAL, Needs, Segments, State, Text, Titler, TrackName, Tracks
from cuefuse.toolkit.language import written_language
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.lexicon import tokens


def _recased(headline: str, language: str) -> str:
    return Spelling([tokens(headline)], language).title(headline.lower()) if headline.isupper() else headline


class Headline(Titler):
    """The on-screen headline that is shown longest during a segment."""

    name = "headline"
    track: TrackName = Field("screen_text", description="The text on the screen; `slide_headings` for slides.")
    shortest: float = Field(2.0, ge=0, le=600, description="A headline shown for fewer seconds is passed over.")

    def wants(self) -> Sequence[Needs]:
        return [Needs(self.track, Text)]

    def titles(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        screen = tracks.required(self.track, Text)
        shown = screen.take(np.array([role == "headline" for role in screen.labels], dtype=bool))
        language = written_language(shown.texts) or "en"
        titles = []
        for segment in segments:
            inside = np.minimum(shown.ends, segment.end) - np.maximum(shown.starts, segment.start)
            # A headline that lingers from the story before, or comes up early, is not this one's.
            own = inside >= np.minimum(shown.ends - shown.starts, segment.duration) / 2
            seconds = Counter[str]()
            for row in np.flatnonzero(own).tolist():
                seconds[" ".join(shown.texts[row].split())] += inside[row]
            best = [text for text, total in seconds.most_common(1) if total >= self.shortest]
            titles.append(_recased(best[0], language) if best and segment.label != COMMERCIAL else "")
        return titles
