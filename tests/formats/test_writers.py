"""Every writer's output is read back by the format's own tool, and by our reader."""

import csv
import html
import io
import json
import math
from dataclasses import replace
from itertools import accumulate, pairwise

import av
import opentimelineio as otio
import pympi
import pysubs2
import pytest
import webvtt
from hypothesis import example, given
from hypothesis import strategies as st
from praatio import textgrid

from cuefuse import CuefuseError, Points, Segment, Segments, Series, Spans, Text, read_labels, render, write
from cuefuse.io.exchange.names import is_labels_name
from cuefuse.io.exchange.reading import is_transcript
from cuefuse.io.exchange.writing import format_of, writer_for

TITLES = [
    'She said "no", it\'s over',
    "Two\nlines",
    "<script>alert(1)</script> & <b>co</b> &amp;",
    "a --> b",
    "=1+2; #3",
    "C:\\new\\hour\\",
    "新闻 أخبار Новости 🎙",
    "'-quoted",
]
AWKWARD = Segments(
    Segment(n * 61.25, (n + 1) * 61.25, "commercial" if n == 3 else "story", title) for n, title in enumerate(TITLES)
)
EXPECTED = [(s.start, s.end, s.title) for s in AWKWARD]
LOSSLESS = ["csv", "json", "vtt", "podcast", "ffmetadata", "otio", "textgrid", "elan"]
FORMATS = [*LOSSLESS, "youtube", "edl", "audacity", "rttm", "srt"]


def written(result, format, folder):
    path = folder / f"talk{writer_for(format, {}).suffix}"
    write(result, path, format=format, overwrite=True)
    return path


@st.composite
def segmentations(draw, titles):
    lengths = draw(st.lists(st.integers(1, 4_000_000), min_size=1, max_size=5))
    labels = st.sampled_from(["story", "commercial", "unknown", "weather report"])
    edges = pairwise(accumulate(lengths, initial=0))
    return Segments(Segment(start / 1000, end / 1000, draw(labels), draw(titles)) for start, end in edges)


PIECES = [*"=+-@'\"\\;#,<>&{}[]!\n\t é新1", "-->", "\n\n", "&lt;", "00:01", "NOTE", "{\\an8}", "[CHAPTER]", "<v A>"]
titles = (st.lists(st.sampled_from(PIECES)).map("".join) | st.text(st.characters(categories=["L", "P", "S"]))).map(
    str.strip
)


@pytest.mark.parametrize("format", LOSSLESS)
@given(segments=segmentations(titles))
@example(segments=AWKWARD)
def test_write_then_read_is_the_identity(format, segments, tmp_path_factory):
    assert read_labels(written(segments, format, tmp_path_factory.getbasetemp())) == segments


@given(segments=segmentations(titles.map(lambda title: " ".join(title.split())).filter(bool)))
@example(segments=Segments([Segment(0, 1, title="News"), Segment(1, 2, title="News")]))
def test_audacity_keeps_labels_and_one_line_titles(segments, tmp_path_factory):
    assert read_labels(written(segments, "audacity", tmp_path_factory.getbasetemp())) == segments


@pytest.mark.parametrize("format", [*LOSSLESS, "audacity", "rttm"])
def test_gaps_and_overlaps_survive(format, tmp_path):
    events = Segments([Segment(1, 5, "laugh", "a"), Segment(2, 3, "clap", "b"), Segment(9, 12, "laugh", "c")])
    back = read_labels(written(events, format, tmp_path))
    assert [(s.start, s.end, s.label) for s in back] == [(s.start, s.end, s.label) for s in events]


def test_csv_holds_no_formula():
    rows = list(csv.DictReader(io.StringIO(render(AWKWARD, "csv"))))
    assert list(rows[0]) == ["start", "end", "label", "title", "confidence"]
    assert [row["title"] for row in rows] == [f"'{t}" if t[0] in "='" else t for t in TITLES]


def test_json_records_what_made_it(tmp_path):
    meta = {"model": "news", "settings": {"detail": 1}, "duration": 490.0, "timecode": "10:00:00:00"}
    path = written(Segments(AWKWARD, meta=meta), "json", tmp_path)
    assert json.loads(path.read_text()).items() >= meta.items()
    assert read_labels(path).meta.items() >= meta.items()


def test_webvtt_py_reads_the_chapters(tmp_path):
    cues = webvtt.read(written(AWKWARD, "vtt", tmp_path))
    seconds = [cue.start_in_seconds + cue.start_time.milliseconds / 1000 for cue in cues]
    assert list(zip(seconds, (html.unescape(cue.text) for cue in cues), strict=True)) == [e[::2] for e in EXPECTED]


def test_pysubs2_reads_the_subtitles(tmp_path):
    path = written(AWKWARD, "srt", tmp_path)
    cues = [(cue.start / 1000, cue.end / 1000, cue.plaintext.replace("\u2060", "")) for cue in pysubs2.load(path)]
    assert cues == EXPECTED
    assert [s.title for s in read_labels(path)] == TITLES


def test_ffmpeg_reads_the_metadata(tmp_path):
    with av.open(written(AWKWARD, "ffmetadata", tmp_path), format="ffmetadata") as container:
        chapters = container.chapters()
    found = [
        (c["start"] * c["time_base"], c["end"] * c["time_base"], c["metadata"]["title"].rstrip()) for c in chapters
    ]
    assert found == EXPECTED


def test_praatio_reads_the_textgrid(tmp_path):
    grid = textgrid.openTextgrid(written(AWKWARD, "textgrid", tmp_path), includeEmptyIntervals=False)
    assert [tuple(entry) for entry in grid.getTier("title").entries] == EXPECTED
    assert grid.getTier("label").entries[3].label == "commercial"


def test_pympi_reads_the_elan_file(tmp_path):
    document = pympi.Eaf(str(written(AWKWARD, "elan", tmp_path)))
    assert [(a / 1000, b / 1000, title) for a, b, title in document.get_annotation_data_for_tier("title")] == EXPECTED
    assert document.get_annotation_data_for_tier("label")[3][2] == "commercial"


@pytest.mark.parametrize(("rate", "timecode"), [(25, "10:00:00:00"), (30000 / 1001, "01:02:03;04")])
def test_otio_keeps_the_source_timecode(rate, timecode, tmp_path):
    meta = {"media": "/shows/a b.mxf", "frame_rate": rate, "timecode": timecode}
    timeline = otio.adapters.read_from_file(str(written(Segments(AWKWARD, meta=meta), "otio", tmp_path)))
    (clips,), (sound,) = timeline.video_tracks(), timeline.audio_tracks()
    assert [clip.source_range for clip in sound] == [clip.source_range for clip in clips]
    assert '"Audio"' not in render(Segments(AWKWARD, meta=meta | {"mute": True}), "otio")
    origin = otio.opentime.from_timecode(timecode, rate)
    assert [clip.name for clip in clips] == TITLES
    assert [(clip.source_range.start_time - origin).value for clip in clips] == [round(s.start * rate) for s in AWKWARD]
    assert clips[0].media_reference.target_url.endswith("/shows/a%20b.mxf")


def test_podcast_chapters_follow_the_namespace():
    document = json.loads(render(AWKWARD, "podcast"))
    assert document["version"] == "1.2.0"
    assert [(c["startTime"], c["endTime"], c["title"]) for c in document["chapters"]] == EXPECTED


def test_youtube_chapters_start_at_zero_and_last_ten_seconds_after_rounding():
    edges = [3, 8, 100.4, 109.4, 200, 206, 213, 3700, 3709]
    segments = Segments(Segment(a, b, title=f"t\n{a}") for a, b in pairwise(edges))
    assert render(segments, "youtube") == "0:00 t 8\n1:49 t 109.4\n3:20 t 206\n3:33 t 213\n"


def test_youtube_titles_hold_no_angle_brackets():
    assert render(Segments([Segment(0, 30, title="Vec<T>")]), "youtube") == "0:00 Vec＜T＞\n"


def test_too_few_youtube_chapters_are_pointed_out(caplog):
    assert render(Segments([Segment(0, 30), Segment(30, 60)]), "youtube") == "0:00 Chapter 1\n0:30 Chapter 2\n"
    assert "three or more" in caplog.text


def test_edl_marks_commercials_with_action_three(tmp_path):
    path = written(AWKWARD, "edl", tmp_path)
    assert [line for line in path.read_text().splitlines() if line[-1] != "2"] == ["183.750\t245.000\t3"]
    assert read_labels(path).closed_at(490) == Segments(replace(s, title="") for s in AWKWARD)


def test_rttm_gives_onset_and_duration():
    turns = Spans([1.5], [4.0], labels=["Ann Lee"], meta={"recording": "my talk"})
    assert render(turns, "rttm") == "SPEAKER my_talk 1 1.500 2.500 <NA> <NA> Ann_Lee <NA> <NA>\n"


TRACKS = {
    "start,end,label\n1.000,1.000,cut\n": Points([1], labels=["cut"]),
    "start,end,label\n1.000,2.000,-0.5\n": Spans([1], [2], values=[-0.5]),
    "start,end,label\n1.000,2.000,'=hello\n": Text([1], [2], ["=hello"], ["Ann"]),
    "start,end,label\n0.000,0.000,110.1\n1.000,1.000,\n": Series([0, 1], [110.1, math.nan]),
    "start,end,label,a,b\n0.000,0.000,1,1,-2\n": Series([0], [[1, -2]], ["a", "b"]),
    "start,end,label\n": Spans([], []),
}


@pytest.mark.parametrize(("expected", "track"), list(TRACKS.items()))
def test_tracks_as_csv(expected, track):
    assert render(track, "csv") == expected


@pytest.mark.parametrize("format", FORMATS)
def test_every_writer_takes_every_track_and_names_its_file_safely(format, tmp_path):
    for result in (*TRACKS.values(), Segments(), AWKWARD):
        path = written(result, format, tmp_path)
        assert not is_transcript(path)
    assert not is_labels_name(path)
    assert format_of(path) == format


def test_a_name_that_fits_several_formats_asks_which():
    assert [format_of(name) for name in ("a.json", "a.VTT", "a.eaf", "a.srt")] == ["json", "vtt", "elan", "srt"]
    with pytest.raises(CuefuseError, match="audacity, youtube"):
        format_of("a.txt")


def test_inputs_are_never_written_over(tmp_path):
    given, labels, link = tmp_path / "talk.vtt", tmp_path / "talk.chapters.csv", tmp_path / "link.csv"
    for path in (given, labels):
        path.write_text("precious")
    link.symlink_to(labels)
    for path in (given, labels, link):
        with pytest.raises(CuefuseError, match="never written over"):
            write(AWKWARD, path, inputs=[given, labels], overwrite=True)
        assert path.read_text() == "precious"


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = written(AWKWARD, "vtt", tmp_path)
    before = path.read_text()
    with pytest.raises(CuefuseError, match="--duration"):
        write(Segments([Segment(0, math.inf)]), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], before)
