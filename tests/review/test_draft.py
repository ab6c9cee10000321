from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Segment, Segments
from cuefuse.apps.review.draft import draft_of, labels_of_draft

PROPOSALS = Segments(Segment(a, b, title=f"p{a}", confidence=0.5) for a, b in pairwise([0, 20, 40.5, 60, 80, 100]))


def test_proposals_fill_only_what_is_unknown():
    labels = Segments([Segment(0, 40, title="mine"), Segment(40, 70, "unknown"), Segment(75, 100, "commercial")])
    pieces = draft_of(labels, PROPOSALS, 100)
    assert [(p.start, p.label, p.title, p.checked) for p in pieces] == [
        (0, "story", "mine", True),
        (40, "story", "p40.5", False),
        (60, "story", "p60", False),
        (70, "", "", True),
        (75, "commercial", "", True),
    ]
    assert labels_of_draft(pieces, 100) == labels


@given(st.lists(st.booleans(), min_size=5, max_size=5))
def test_reopening_gives_the_draft_that_was_saved(checked):
    pieces = [
        piece.model_copy(update={"checked": True, "confidence": None}) if is_checked else piece
        for piece, is_checked in zip(draft_of(None, PROPOSALS, 100), checked, strict=True)
    ]
    assert draft_of(labels_of_draft(pieces, 100), PROPOSALS, 100) == pieces
