import json
import shutil
import subprocess

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import CuefuseError, Segment, Segments, intervals
from cuefuse.apps.cutting.cut import cut
from cuefuse.apps.cutting.edit_list import EditList
from cuefuse.io.exchange.reading import read_labels, read_transcript
from cuefuse.io.exchange.writing import write
from cuefuse.io.media.file import Media
from tests.media.broadcast import teletext
from tests.media.reading import heard, number_of, numbered, onsets, seen
from tests.synthetic import RATE, cover_art, silence, subtitles, tone, write_sound, write_video

AWKWARD = 'Q&A: "a=b; #1" <b>\\ 新闻\nsecond line\\'
LABELS = "start,end,label,title\n0,2.4,story,First/one\n2.4,5.6,commercial,\n5.6,8,story,Second\n"
WORDS = "WEBVTT\n\n00:01.000 --> 00:02.000\nhello\n\n00:03.000 --> 00:04.000\nbuy\n\n00:07.000 --> 00:07.500\nagain\n"
BEEPS = np.r_[silence(1), tone(0.3), silence(1.7), tone(0.3), silence(3.7), tone(0.3), silence(0.7)]
"""One at 1 s, one in the commercial, and one at 7 s."""


def ffprobe(path):
    if not shutil.which("ffprobe"):
        pytest.skip("ffprobe is not installed")
    command = ["ffprobe", "-v", "error", "-show_format", "-show_streams", "-show_chapters", "-of", "json", path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def chapters_in(path):
    return [(float(c["start_time"]), float(c["end_time"]), c["tags"]["title"]) for c in ffprobe(path)["chapters"]]


def coded(path):
    with av.open(path) as container:
        return [bytes(packet) for packet in container.demux(audio=0) if packet.size]


def programme(folder, suffix=".mp4", **coding):
    (folder / "show.chapters.csv").write_text(LABELS)
    (folder / "show.vtt").write_text(WORDS)
    frames = numbered(80) if suffix in (".mp4", ".mkv", ".ts", ".avi") else []
    return write_video(folder / f"show{suffix}", frames, sound=BEEPS, **{"fps": 10, "gop": 10} | coding)


def shown(path):
    return [number_of(frame) for frame in seen(path)]


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".mp4", ".mkv"])
def test_chapters_replace_the_old_ones_and_all_else_is_kept(tmp_path, suffix):
    def tagged(container):
        container.metadata.update(artist="Zoë", title="The show")
        container.streams.audio[0].metadata["language"] = "fra"
        return cover_art(container)

    source = programme(tmp_path, suffix, chapters=[(0, 1, "old"), (1, 2, "older"), (2, 8, "oldest")], prepare=tagged)
    before = source.read_bytes()
    segments = Segments([Segment(0, 3.25, title=AWKWARD), Segment(3.25, 8, "commercial")])
    [copy] = cut(source, tmp_path / f"copy{suffix}", segments=segments)
    assert chapters_in(copy) == [(0, 3.25, AWKWARD), (3.25, pytest.approx(8), "commercial")]
    report = ffprobe(copy)
    tags = {key.lower(): value for key, value in report["format"]["tags"].items()}
    assert (tags["artist"], tags["title"]) == ("Zoë", "The show")
    assert sum(stream["disposition"]["attached_pic"] for stream in report["streams"]) == 1
    [sound] = [stream for stream in report["streams"] if stream["codec_type"] == "audio"]
    assert suffix == ".mp3" or sound["tags"]["language"] == "fra"
    assert coded(copy) == coded(source)
    assert onsets(heard(copy)) == pytest.approx([1, 3, 7], abs=0.01)
    assert source.read_bytes() == before


@pytest.mark.parametrize("suffix", [".m4a", ".ogg", ".flac"])
def test_a_gap_moves_no_chapter(tmp_path, suffix):
    segments = Segments([Segment(2, 4, title="A"), Segment(6, 8, title="B")])
    [copy] = cut(programme(tmp_path, suffix), tmp_path / f"copy{suffix}", segments=segments)
    assert [(start, title) for start, _, title in chapters_in(copy)] == [
        (0, "unknown"),
        (2, "A"),
        (4, "unknown"),
        (6, "B"),
    ]


def test_a_whole_copy_keeps_a_last_frame_that_states_no_length(tmp_path):
    source = write_video(tmp_path / "a.ts", numbered(30), times=np.arange(30) / 10)
    [copy] = cut(source, tmp_path / "copy.mkv", segments=Segments([Segment(0, 3, title="All")]))
    assert shown(copy) == list(range(30))


def test_more_chapters_than_id3_holds_are_refused_and_fit_an_m4a(tmp_path):
    segments = Segments(Segment(n / 40, (n + 1) / 40, title=f"{n}") for n in range(300))
    with pytest.raises(CuefuseError, match="255 chapters"):
        cut(programme(tmp_path, ".mp3"), tmp_path / "out" / "copy.mp3", segments=segments)
    assert not any((tmp_path / "out").iterdir())
    [copy] = cut(write_sound(tmp_path / "b.m4a", BEEPS), tmp_path / "copy.m4a", segments=segments)
    assert len(chapters_in(copy)) == 300


@pytest.mark.parametrize(("source", "copy"), [(".mp4", ".mp4"), (".mkv", ".mp4"), (".mp4", ".mkv"), (".ts", ".ts")])
def test_without_commercials_all_moves_together_and_no_story_is_lost(tmp_path, cli, source, copy):
    path = tmp_path / f"clean{copy}"
    result = cli("cut", programme(tmp_path, source), "--no-commercials", "-o", path)
    assert (result.status, result.out) == (0, f"{path}\n")
    assert "of commercials stay" in result.err
    numbers, frames = shown(path), seen(path)
    assert {*range(24), *range(56, 80)} <= set(numbers) <= {*range(28), *range(50, 80)}
    times = dict(zip(numbers, (frame.time for frame in frames), strict=True))
    assert onsets(heard(path)) == pytest.approx([times[10], times[70]], abs=0.04)
    words = read_transcript(tmp_path / "clean.vtt")
    assert words.texts == ("hello", "again")
    assert words.starts == pytest.approx([times[10], times[70]], abs=0.07)
    chapters = read_labels(tmp_path / "clean.segments.csv" if copy == ".ts" else path)
    assert [chapter.title for chapter in chapters] == ["First/one", "Second"]
    assert chapters[0].end == chapters[1].start == pytest.approx(times[50], abs=0.07)


@pytest.mark.parametrize("suffix", [".mp4", ".avi", ".mp3", ".flac", ".ogg"])
def test_an_exact_cut_is_on_the_frame_and_the_sample(tmp_path, suffix):
    source = programme(tmp_path, suffix, sound_codec="pcm_s16le" if suffix == ".avi" else None)
    path = tmp_path / f"clean{suffix.replace('avi', 'mkv')}"
    cut(source, path, mode="no-commercials", exact=True)
    first, _, last = onsets(heard(source))
    assert onsets(heard(path)) == pytest.approx([first, last - 3.2], abs=0.011)
    assert [start for start, _, _ in chapters_in(path)] == [0, 2.4]
    if suffix == ".mp4":
        assert shown(path) == [*range(24), *range(56, 80)]


@pytest.mark.parametrize("suffix", [".mp4", ".mp3", ".wav"])
def test_a_file_for_each_story(tmp_path, suffix):
    first, second = cut(programme(tmp_path, suffix), tmp_path / "stories", mode="stories")
    assert (first.name, second.name) == (f"01 First one{suffix}", f"02 Second{suffix}")
    assert ffprobe(first)["format"]["tags"]["title"] == "First/one"
    assert float(ffprobe(second)["format"]["duration"]) == pytest.approx(2.4, abs=0.1)
    assert onsets(heard(second)) == pytest.approx([1.4], abs=0.1)
    assert read_transcript(second.with_suffix(".vtt")).starts == pytest.approx([1.4])
    if suffix == ".mp4":
        assert shown(second) == list(range(56, 80))


def test_subtitles_and_rotation_come_along(tmp_path):
    def extras(container):
        container.streams.video[0].set_display_rotation(90)
        return subtitles(container, [(1, 2, "hello"), (3, 4, "buy"), (7, 7.5, "again")])

    source = programme(tmp_path, ".mkv", prepare=extras)
    for exact in (False, True):
        [copy] = cut(source, tmp_path / "clean.mkv", mode="no-commercials", exact=exact)
        inside, beside = Media(copy).captions(), read_transcript(tmp_path / "clean.vtt")
        assert inside.texts == beside.texts == ("hello", "again")
        assert [*inside.starts, *inside.ends] == pytest.approx([*beside.starts, *beside.ends])
        assert seen(copy)[0].pixels.shape == seen(source)[0].pixels.shape == (43, 32, 3)


def test_a_title_cannot_lead_out_of_the_folder(tmp_path):
    segments = Segments([Segment(0, 8, title="../../" + "é" * 300 + ".chapters")])
    [story] = cut(programme(tmp_path, ".wav"), tmp_path / "stories", mode="stories", segments=segments)
    assert story.parent == tmp_path / "stories"
    assert len(heard(story)) == 8 * RATE


def test_segments_come_from_a_named_file_or_from_the_chapters_inside(tmp_path, cli):
    source = write_sound(tmp_path / "a.m4a", BEEPS, chapters=[(0, 5, "Talk"), (5, 8, "Ad break")])
    assert [path.name for path in cut(source, tmp_path / "own", mode="stories")] == ["01 Talk.m4a"]
    (tmp_path / "mine.csv").write_text(LABELS)
    assert cli("cut", source, "--labels", tmp_path / "mine.csv", "-o", tmp_path / "b.m4a").status == 0
    assert [title for _, _, title in chapters_in(tmp_path / "b.m4a")] == ["First/one", "commercial", "Second"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "show.mp4"], "is an input"),
        (["-o", "link.mp4"], "is an input"),
        (["-o", "show.mkv", "--no-commercials"], "show.vtt: is an input"),
        (["-o", "other.mkv", "--no-commercials"], "other.vtt: exists"),
        (["-o", "copy.wav"], "holds no chapters"),
        (["-o", "copy.txt"], "must end in"),
        (["-o", "copy.mp3"], "cannot hold aac"),
        (["-o", "show.vtt", "--stories"], "need a folder"),
        (["-o", "copy.mp4", "--stories", "--no-commercials"], "choose"),
    ],
)
def test_a_refusal_changes_nothing(tmp_path, monkeypatch, cli, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "link.mp4").symlink_to(programme(tmp_path))
    (tmp_path / "other.vtt").write_text(WORDS)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = cli("cut", "show.mp4", *arguments)
    assert result.status == 1
    assert cause in result.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@given(st.lists(st.tuples(st.integers(1, 50), st.booleans()), max_size=8))
def test_chapters_fill_the_copy_without_gaps(parts):
    lengths, are_commercials = zip((5, False), *parts, strict=True)
    edges = np.cumsum([0, *lengths]).tolist()
    segments = Segments(
        Segment(start, end, "commercial" if is_commercial else "story")
        for start, end, is_commercial in zip(edges, edges[1:], are_commercials, strict=False)
    )
    kept = segments.intervals("story")
    edit = EditList(intervals.union(np.maximum(kept[:, 0] - 0.7, 0), np.minimum(kept[:, 1] + 0.2, edges[-1])))
    chapters = edit.chapters(segments, without=[segment for segment in segments if segment.label == "commercial"])
    assert len(chapters) == are_commercials.count(False)
    assert [*(c.start for c in chapters), edit.duration] == pytest.approx([0, *(c.end for c in chapters)])


def test_hevc_keeps_the_tag_that_apple_needs(tmp_path):
    def tagged(container):
        container.streams.video[0].codec_context.codec_tag = "hvc1"

    options = {"x265-params": "log-level=none:pools=1", "preset": "ultrafast"}
    source = write_video(tmp_path / "a.mov", numbered(5), codec="libx265", options=options, prepare=tagged)
    [copy] = cut(source, tmp_path / "b.mov", segments=Segments([Segment(0, 0.2)]))
    assert ffprobe(copy)["streams"][0]["codec_tag_string"] == "hvc1"


def test_teletext_stays_in_a_transport_stream_and_is_named_where_it_cannot(tmp_path, caplog):
    source = programme(tmp_path, ".ts", prepare=lambda container: teletext(container, [(1, 2, "hi"), (7, 7.5, "bye")]))
    for story in cut(source, tmp_path / "stories", mode="stories"):
        with av.open(story) as container:
            assert container.streams.subtitles[0].language == "eng"
            assert sum(packet.size > 0 for packet in container.demux(subtitles=0)) == 2
        assert ffprobe(story)["streams"][-1]["codec_name"] == "dvb_teletext"
    assert "cannot hold" not in caplog.text
    cut(source, tmp_path / "copy.mka")
    assert "leaves out: the picture (h264), the subtitles (dvb_teletext, eng)." in caplog.text


def test_a_long_cue_stays_with_each_part_of_it(tmp_path):
    source = programme(tmp_path, ".mkv", gop=1, prepare=lambda file: subtitles(file, [(0.1, 7.9, "a long answer")]))
    (tmp_path / "show.vtt").write_text("WEBVTT\n\n00:00.100 --> 00:07.900\na long answer\n")
    for copy in [*cut(source, tmp_path / "b.mkv", mode="no-commercials"), *cut(source, tmp_path / "c", mode="stories")]:
        inside, beside = Media(copy).captions(), read_transcript(copy.with_suffix(".vtt"))
        assert inside.texts == beside.texts == ("a long answer",)
        assert [*inside.starts, *inside.ends] == pytest.approx([*beside.starts, *beside.ends])


def test_each_language_gets_a_moved_subtitle_file(tmp_path):
    source = programme(tmp_path, ".m4a")
    (tmp_path / "show.vtt").rename(tmp_path / "show.en.vtt")
    (tmp_path / "show.de.srt").write_text("1\n00:00:07,000 --> 00:00:07,500\nwieder\n")
    cut(source, tmp_path / "clean.m4a", mode="no-commercials")
    english, german = (read_transcript(tmp_path / name) for name in ("clean.en.vtt", "clean.de.srt"))
    assert (english.texts, german.texts) == (("hello", "again"), ("wieder",))
    assert english.starts[1] == german.starts[0] == pytest.approx(3.8)


def test_what_is_dropped_is_listed_with_who_chose_it(tmp_path, cli):
    source, labels = programme(tmp_path, ".mp3"), tmp_path / "mine.json"
    guess = Segment(5, 8, "commercial", label_confidence=0.75, checked=False)
    write(Segments([Segment(0, 2, "commercial", checked=True), Segment(2, 5, checked=True), guess]), labels)
    command = ["cut", source, "--no-commercials", "-o", tmp_path / "clean.mp3"]
    assert cli(*command, "--labels", labels).err.splitlines()[-3:] == [
        "Dropping 0:00 to 0:02 (2.0 s): commercial, as labelled.",
        "Dropping 0:05 to 0:08 (3.0 s): commercial, chosen by a model with probability 0.75.",
        "Dropping 5.0 s in all, of 0:08. A model chose 3.0 s of that.",
    ]
    assert "No model chose" in cli(*command).err
    (tmp_path / "show.chapters.csv").write_text("start,end,label,title,confidence\n0,5,story,,\n5,8,commercial,,0.4\n")
    assert "A model chose 3.0 s" in cli(*command).err


def test_a_model_fills_what_older_corrections_left_unknown(tmp_path):
    source = programme(tmp_path, ".mp3")
    (tmp_path / "show.chapters.csv").write_text("start,end,label,title,confidence\n0,3,story,Mine,\n3,8,unknown,,\n")
    first, second = Media(cut(source, tmp_path / "copy.mp3")[0]).chapters()
    assert (first.title, second.start, second.label) == ("Mine", 3, "story")
    assert second.title != "unknown"


def test_a_rerun_replaces_its_own_stories_and_nothing_else(tmp_path):
    source, folder = programme(tmp_path, ".wav"), tmp_path / "stories"
    cut(source, folder, mode="stories")
    (folder / "02 Second.vtt").write_text("edited")
    one = Segments([Segment(0, 8, title="First one")])
    cut(source, folder, mode="stories", segments=one)
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert set(before) == {"01 First one.wav", "01 First one.vtt", "02 Second.vtt"}
    other = write_sound(tmp_path / "other.wav", tone(8))
    with pytest.raises(CuefuseError, match="--overwrite"):
        cut(other, folder, mode="stories", segments=one)
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == before
    cut(other, folder, mode="stories", segments=one, overwrite=True)
    assert {path.name for path in folder.iterdir()} == {"01 First one.wav", "02 Second.vtt"}


def test_stories_in_mp4_show_exactly_their_own_frames(tmp_path):
    fps, options = 30000 / 1001, {"bf": "3", "b_strategy": "0"}
    source = write_video(tmp_path / "a.mp4", numbered(90), fps=fps, sound=tone(3), options=options)
    edges = [round(frame / fps, 3) for frame in (0, 31, 62, 90)]
    stories = cut(source, tmp_path / "stories", mode="stories", segments=Segments(map(Segment, edges, edges[1:])))
    for story, frames in zip(stories, (range(31), range(31, 62), range(62, 90)), strict=True):
        with av.open(story) as container:
            assert len(list(container.decode(video=0))) == len(frames)
        assert shown(story) == list(frames)


@pytest.mark.parametrize(("codec", "loudest"), [("pcm_f32le", 1.5), ("pcm_s32le", 2**31 - 1)])
def test_a_field_recorder_s_32_bits_are_cut_to_the_sample_and_kept_whole(tmp_path, codec, loudest):
    samples = np.random.default_rng(0).uniform(-loudest, loudest, RATE).astype("<f4" if loudest < 2 else "<i4")
    with av.open(tmp_path / "take.wav", "w") as container:
        frame = av.AudioFrame.from_ndarray(samples[None], "flt" if loudest < 2 else "s32", "mono")
        frame.sample_rate = RATE
        container.mux(container.add_stream(codec, RATE, layout="mono").encode(frame))
    segments = Segments([Segment(0, 0.25, "commercial"), Segment(0.25, 1)])
    for exact in (True, False):
        [copy] = cut(
            tmp_path / "take.wav", tmp_path / f"{exact}.wav", mode="no-commercials", segments=segments, exact=exact
        )
        assert b"".join(coded(copy)) == samples[RATE // 4 :].tobytes()
