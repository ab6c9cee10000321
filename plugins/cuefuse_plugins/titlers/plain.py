"""Titles that need no words."""

from collections import Counter
from collections.abc import Sequence

from cuefuse import COMMERCIAL, Segments, State, Titler, Tracks


class Plain(Titler):
    """The segment's label and its number, as in "Story 3". A commercial is "Commercial"."""

    name = "plain"
    default = True

    def titles(self, state: State, segments: Segments, tracks: Tracks) -> Sequence[str]:
        so_far, titles = Counter[str](), []
        for segment in segments:
            so_far[segment.label] += 1
            name = segment.label[:1].upper() + segment.label[1:].replace("_", " ")
            # Formats that hold a title and no label know a commercial by this very title.
            titles.append(name if segment.label == COMMERCIAL else f"{name} {so_far[segment.label]}")
        return titles
