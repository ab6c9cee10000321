import math
from xml.etree.ElementTree import fromstring

import pytest

from cuefuse import Points, Segment, Segments, Series, Spans, Text


def test_segments_as_a_frame_and_in_a_notebook():
    segments = Segments(
        [Segment(0, 65, title="<script>"), Segment(65, math.inf, "commercial", confidence=0.5, label_confidence=0.9)]
    )
    frame = segments.to_frame()
    assert frame.iloc[1].to_dict() == {
        "start": 65,
        "end": math.inf,
        "label": "commercial",
        "title": "",
        "confidence": 0.5,
        "label_confidence": 0.9,
    }
    cells = [cell.text for cell in fromstring(segments._repr_html_()).iter("td")]
    assert cells[:4] == ["0:00", "1:05", "story", "<script>"]
    assert list(Segments().to_frame()) == list(frame)


@pytest.mark.parametrize(
    ("track", "columns"),
    [
        (Points([1], labels=["<b"]), ["start", "value", "label"]),
        (Spans([], []), ["start", "end", "value", "label"]),
        (Text([1], [2], ["a & b"]), ["start", "end", "text", "speaker"]),
        (Series([0, 1], [[math.nan, 1], [2, 3]], ["start", "f0"]), ["start", "start", "f0"]),
        (Series(range(100_000), range(100_000)), ["start", "0"]),
    ],
)
def test_tracks_as_a_frame_and_in_a_notebook(track, columns):
    assert (list(track.to_frame()), len(track.to_frame())) == (columns, len(track))
    page = track._repr_html_()
    assert [cell.text for cell in fromstring(page).iter("th")] == columns
    assert len(page) < 50_000
