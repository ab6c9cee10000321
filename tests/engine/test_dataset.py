import os

import pytest

from cuefuse import CuefuseError, Dataset, Recording

CUE = "WEBVTT\n\n00:01.000 --> 00:02.000\nHello.\n"


def lay(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(CUE if name.endswith(".vtt") else "{}")
    return folder


def files_by_id(dataset):
    return {recording.id: [path.name for path in recording.files] for recording in dataset}


def test_files_that_share_a_stem_are_one_recording(tmp_path):
    lay(
        tmp_path, "talk.MP4", "talk.en-GB.vtt", "talk.chapters.csv", "talk.info.json", "talk.segments.vtt", "._talk.mp4"
    )
    lay(tmp_path, "2024/ep.1.mp3", "2024/ep.1.chapters.vtt", "2024/ep.1.chapters.csv.bak", "notes.txt", "solo.de.vtt")
    lay(tmp_path, "day.am.vtt", "day.pm.vtt")
    assert files_by_id(Dataset(tmp_path)) == {
        "talk": ["talk.MP4", "talk.en-GB.vtt", "talk.chapters.csv"],
        "2024/ep.1": ["ep.1.mp3", "ep.1.chapters.vtt"],
        "solo": ["solo.de.vtt"],
        "day.am": ["day.am.vtt"],
        "day.pm": ["day.pm.vtt"],
    }


def test_a_named_file_brings_its_siblings_and_wins_over_them(tmp_path):
    lay(tmp_path, "talk.mp4", "talk.mp3", "talk.en.vtt", "talk.de.vtt")
    assert files_by_id(Dataset(tmp_path / "talk.de.vtt")) == {"talk": ["talk.mp4", "talk.de.vtt"]}
    assert files_by_id(Dataset(tmp_path / "talk.mp3")) == {"talk": ["talk.mp3", "talk.en.vtt"]}


def test_inputs_with_the_same_stem_get_distinct_ids(tmp_path):
    lay(tmp_path, "mon/news.ts", "tue/news.ts")
    assert [r.id for r in Dataset(tmp_path / "mon", tmp_path / "tue", tmp_path / "mon/news.ts")] == [
        "mon/news",
        "tue/news",
    ]


def test_named_files_of_one_stem_are_all_used_and_stay_in_one_group(tmp_path):
    lay(tmp_path, "talk.mp4", "talk.mp3", "talk.en.vtt", "talk.de.vtt")

    def found(*names):
        dataset = Dataset(*(tmp_path / f"talk.{name}" for name in names))
        assert {(recording.group, recording.stem) for recording in dataset} == {("talk", "talk")}
        return files_by_id(Dataset(*dataset))

    assert found("mp3", "de.vtt") == {"talk": ["talk.mp3", "talk.de.vtt"]}
    assert found("mp4", "mp3") == {"talk.mp4": ["talk.mp4", "talk.en.vtt"], "talk.mp3": ["talk.mp3", "talk.en.vtt"]}
    assert list(found("en.vtt", "de.vtt")) == ["talk.en.vtt", "talk.de.vtt"]
    assert len(found("mp4", "mp3", "en.vtt", "de.vtt")) == 3


def test_broken_links_pipes_and_anybodys_index_stop_nothing(tmp_path):
    lay(tmp_path, "talk.wav", "talk.vtt", "lost.wav")
    for name in ("gone.vtt", "talk.json", "lost.srt", "loop.srt"):
        (tmp_path / name).symlink_to("loop.srt" if name == "loop.srt" else "nowhere")
    for name in ("pipe.json", "talk.srt", "talk.mp4"):
        os.mkfifo(tmp_path / name)
    # A recording whose only transcript is lost keeps it, and fails when it is read.
    assert files_by_id(Dataset(tmp_path)) == {"talk": ["talk.wav", "talk.vtt"], "lost": ["lost.wav", "lost.srt"]}
    (tmp_path / "index.csv").write_text("date,price\n2024,3\n")
    assert Recording.from_path(tmp_path / "talk.wav").transcript == tmp_path / "talk.vtt"
    with pytest.raises(CuefuseError, match="is a pipe"):
        Dataset(tmp_path / "talk.mp4")


def test_the_index_gives_groups_and_clip_labels(tmp_path):
    lay(tmp_path, "a.wav", "b.wav", "c.wav")
    (tmp_path / "index.csv").write_text("ID;Group;Label\na;rerun;applause\nb.wav;rerun;\n")
    assert [(r.group, r.clip_label) for r in Dataset(tmp_path)] == [("rerun", "applause"), ("rerun", None), ("c", None)]


def test_a_link_back_up_the_tree_is_walked_once(tmp_path):
    lay(tmp_path, "in/a.wav")
    (tmp_path / "in" / "up").symlink_to(tmp_path)
    assert [recording.id for recording in Dataset(tmp_path)] == ["in/a"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("gone.mp4", "no such file"), ("empty", "holds no media"), ("a.chapters.csv", "is a label file")],
)
def test_what_is_no_recording_is_refused_by_name(tmp_path, name, cause):
    lay(tmp_path, "a.chapters.csv", "empty/notes.txt")
    with pytest.raises(CuefuseError, match=f"{name}: {cause}"):
        Dataset(tmp_path / name)


@pytest.mark.parametrize(
    ("media", "transcript"),
    [
        ("talk.mp3", "talk.mp3.vtt"),
        ("talk.mp4", "talk.wav.en.vtt"),
        ("Talk.mp3", "talk_otter_ai.vtt"),
        ("talk (May) - Recording.mp4", "talk (May) - Transcript.vtt"),
        ("GMT20260304-150000_Recording_gallery_640x360.mp4", "GMT20260304-150000_Recording.transcript.vtt"),
    ],
)
def test_a_transcript_is_found_under_its_tools_name(tmp_path, media, transcript):
    lay(tmp_path, media, transcript)
    for given in (tmp_path, tmp_path / media, tmp_path / transcript):
        assert list(files_by_id(Dataset(given)).values()) == [[media, transcript]]


def test_a_zoom_meeting_is_one_recording(tmp_path):
    stem = "GMT20260304-150000_Recording"
    lay(tmp_path, *(stem + ending for ending in (".m4a", "_640x360.mp4", ".cc.vtt", ".transcript.vtt")))
    (tmp_path / f"{stem}newChat.txt").write_text("00:00:01\tAna Reed:\tHello.\n00:00:05\tAna Reed:\tBye.\n")
    assert files_by_id(Dataset(tmp_path)) == {f"{stem}_640x360": [f"{stem}_640x360.mp4", f"{stem}.transcript.vtt"]}


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("talk (1).vtt", "its name does not match"),
        ("captions.vtt", "its name does not match"),
        ("talk.txt", "it has no times"),
        ("talk_transcript.pdf", "it is a PDF"),
        ("talk.info.json", None),
        ("talk.segments.vtt", None),
    ],
)
def test_what_looks_like_a_transcript_and_is_not_used_is_pointed_out(tmp_path, caplog, name, why):
    assert Recording.from_path(lay(tmp_path, "talk.mp3", name) / "talk.mp3").transcript is None
    assert f"{name} is not used for talk.mp3: {why}" in caplog.text if why else not caplog.text
