import numpy as np
import pytest

import cuefuse
from cuefuse import CuefuseError


@pytest.fixture
def read(tmp_path):
    (tmp_path / "talk.vtt").write_text("WEBVTT\n\n00:00.000 --> 02:00.000\nHello.\n")

    def extract(content, **settings):
        if isinstance(content, str):
            (tmp_path / "talk.mine.csv").write_text(content)
        elif isinstance(content, bytes):
            (tmp_path / "talk.mine.npy").write_bytes(content)
        else:
            np.save(tmp_path / "talk.mine.npy", content)
        overrides = {"extractors.mine": {"use": "features", "file": "mine", **settings}}
        return cuefuse.extract(tmp_path / "talk.vtt", "mine", overrides=overrides)

    return extract


@pytest.mark.parametrize(
    "content",
    [
        "time,a,b\n0.5,1.5,\n61,2,3\n",
        "\ufeffMy features\r\n\r\nTime (s);a;b\r\n1:01;2;3\r\n0,5;1,5;NA\r\n",
        ",start_ms,end_ms,a,b\n0,500,600,1.5,\n1,61000,61100,2,3\n",
        np.array([[0.5, 1.5, np.nan], [61, 2, 3]]),
    ],
)
def test_a_series_however_it_was_saved(read, content):
    track = read(content)
    assert track.starts.tolist() == [0.5, 61]
    np.testing.assert_equal(track.values, [[1.5, np.nan], [2, 3]])


def test_rows_at_a_rate(read):
    track = read(np.array([3, 1, 2]), rate=2)
    assert (track.starts.tolist(), track.values.ravel().tolist()) == ([0, 0.5, 1], [3, 1, 2])


def test_spans_and_points(read):
    spans = read("start,end,label,score\n9,12,laugh,0.5\n1,2,clap,1\n", holds="spans", modality="sound")
    assert (spans.ends.tolist(), spans.labels, spans.values.tolist()) == ([2, 12], ("clap", "laugh"), [1, 0.5])
    assert spans.modality == "sound"
    assert read("time\n4\n7\n", holds="points").starts.tolist() == [4, 7]


HUGE = b"\x93NUMPY\x01\x00\x76\x00" + b"{'descr': '<f8', 'fortran_order': False, 'shape': (99999999999,), }".ljust(118)


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("a,b\n1,2\n", {}, "no column 'time'"),
        ("time,a\n1,2\n,3\n", {}, "line 3"),
        ("time,a\n1,loud\n", {}, "line 2"),
        ("start,end\n5,4\n", {"holds": "spans"}, "ends before it starts"),
        (np.array([{"a": 1}], dtype=object), {}, "not a NumPy array of numbers"),
        (np.array(["a"]), {}, "rows of numbers"),
        (np.ones(4), {}, "set `rate`"),
        (np.array([[3, 1], [2, 1]]), {}, "set `rate`"),
        (np.array([[1, np.inf]]), {}, "impossible"),
        (HUGE, {}, "not a NumPy array"),
        (b"", {}, "not a NumPy array"),
    ],
)
def test_bad_files_are_named(read, content, settings, message):
    with pytest.raises(CuefuseError, match=rf"talk\.mine\..*{message}"):
        read(content, **settings)
