from dataclasses import replace
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Segment, Segments, Text, Tracks, checked_parts
from cuefuse.apps.review.draft import Draft, draft_of, labels_of_draft
from cuefuse.apps.review.lanes import transcript_lines
from cuefuse_plugins.formats.csv_writer import CsvWriter
from cuefuse_plugins.formats.spreadsheet import CsvReader

PROPOSALS = Segments(Segment(a, b, title=f"p{a}", confidence=0.5) for a, b in pairwise([0, 20, 40.5, 60, 80, 100]))
ANOTHER_MODELS = Segments([Segment(0, 100, title="other")])


def test_proposals_fill_only_what_is_unknown():
    labels = Segments([Segment(0, 40, title="mine"), Segment(40, 70, "unknown"), Segment(75, 100, "commercial")])
    draft = draft_of(labels, PROPOSALS, 100)
    assert [(p.start, p.label, p.title, p.checked) for p in draft.segments] == [
        (0, "story", "mine", True),
        (40, "story", "p40.5", False),
        (60, "story", "p60", False),
        (70, "", "", True),
        (75, "commercial", "", True),
    ]
    truth = checked_parts(labels_of_draft(draft, 100))
    assert [replace(segment, checked=None) for segment in truth] == list(labels)


EDITS = st.fixed_dictionaries(
    {
        "checked": st.booleans(),
        "label": st.sampled_from(["story", "commercial", ""]),
        "title": st.sampled_from(["", "Ad"]),
        "notes": st.sampled_from([{"notes": ""}, {"notes": "=mine"}]),
    }
)


@given(st.lists(EDITS, min_size=5, max_size=5))
def test_reopening_gives_the_draft_that_was_saved_whether_checked_or_not(edits):
    segments = [
        segment.model_copy(update=edit | ({"confidence": None} if edit["checked"] else {}))
        for segment, edit in zip(draft_of(None, PROPOSALS, 100).segments, edits, strict=True)
    ]
    draft = Draft(segments=segments, dismissed=[s.start + 7 for s in segments if not s.checked])
    saved = CsvReader().labels(CsvWriter().segments(labels_of_draft(draft, 100)))
    assert without_empty_notes(draft_of(saved, ANOTHER_MODELS, 100)) == without_empty_notes(draft)


def without_empty_notes(draft):
    return draft.dismissed, [s.model_dump() | {"notes": s.notes.get("notes") or None} for s in draft.segments]


def test_the_page_joins_unspaced_words_without_spaces():
    words = Text(range(4), range(1, 5), "今晚新闻", modality="words")
    assert [line["text"] for line in transcript_lines(Tracks({"words": words}, duration=4))] == ["今晚新闻"]
