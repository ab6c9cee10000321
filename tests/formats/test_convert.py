import json

import cuefuse
from tests.synthetic import shot, tone, write_sound, write_video

LABELS = "start,end,label,title,confidence\n0.000,12.000,story,One,\n12.000,30.000,commercial,Soap,\n"


def test_labels_go_to_another_format_and_back(cli, tmp_path):
    (tmp_path / "a.csv").write_text(LABELS)
    assert cli("convert", tmp_path / "a.csv", "-o", tmp_path / "b.vtt").status == 0
    assert cli("convert", tmp_path / "b.vtt", "-f", "csv").out == LABELS
    assert "never written over" in cli("convert", tmp_path / "a.csv", "-o", tmp_path / "a.csv").err


def test_cues_are_speech_unless_they_are_said_to_be_labels(cli, tmp_path):
    path = tmp_path / "a.srt"
    path.write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    assert cli("convert", path, "-f", "vtt").out == "WEBVTT\n\n00:00:01.000 --> 00:00:02.000\nHello\n"
    assert cli("convert", path, "-f", "csv", "--labels").out.endswith("1.000,2.000,story,Hello,\n")


def test_starts_alone_get_their_last_end_from_the_user_or_the_recording(cli, tmp_path):
    notes = tmp_path / "talk.chapters.txt"
    notes.write_text("0:00 One\n0:01 Two\n")
    assert cli("convert", notes).out.splitlines()[-1].split() == ["0:01", "story", "Two"]
    assert "--duration" in cli("convert", notes, "-f", "ffmetadata").err
    assert "END=62000" in cli("convert", notes, "-f", "ffmetadata", "--duration", "1:02").out
    write_video(tmp_path / "talk.mp4", shot(1, 2))
    as_json = "-f", "json", "--format-option", "records=false"
    found = json.loads(cli("convert", notes, *as_json, "--media", tmp_path / "talk.mp4").out)
    assert (found["segments"][-1]["end"], found["frame_rate"]) == (2, 25)


def test_chapters_inside_media(cli, tmp_path):
    write_sound(tmp_path / "a.mp3", tone(2), chapters=[(0, 1, "One"), (1, 2, "Ad break")])
    rows = cli("convert", tmp_path / "a.mp3", "-f", "csv").out.splitlines()[1:]
    assert rows == ["0.000,1.000,story,One,", "1.000,2.000,commercial,Ad break,"]
    write_sound(tmp_path / "b.mp3", tone(1))
    assert "no chapters" in cli("convert", tmp_path / "b.mp3").err


def test_a_format_takes_settings_from_its_schema(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("start,end,title\n0,70,A\n70,100,B\n100,200,C\n200,300,D\n")
    done = cli("convert", path, "-f", "youtube", "--format-option", "shortest=60")
    assert done.out == "0:00 A\n1:40 C\n3:20 D\n" == cuefuse.render(cuefuse.read_labels(path), "youtube", shortest=60)
    for setting, message in {"shortest=5": "greater than or equal to 10, not 5", "shortst=60": "'shortest'?"}.items():
        assert message in cli("convert", path, "-f", "youtube", "--format-option", setting).err
    words = cuefuse.Text([0, 0.5, 1, 1.5], [0.5, 1, 1.5, 2], ["one", "two", "six", "ten"])
    cuefuse.write(words, tmp_path / "a.srt", cue_characters=7)
    assert list(cuefuse.read_transcript(tmp_path / "a.srt").texts) == ["one two", "six ten"]


def test_a_broken_writer_stops_no_other(cli, tmp_path):
    (tmp_path / "a.csv").write_text(LABELS)
    (tmp_path / "mine.yaml").write_text("plugins: [{kind: writer, name: lost, import: 'nowhere:Lost'}]")
    assert (
        cli("convert", tmp_path / "a.csv", "-o", tmp_path / "b.csv", "--registry", tmp_path / "mine.yaml").status == 0
    )


def test_a_wrong_name_pattern_is_refused_and_does_not_cost_the_records(cli, saved):
    saved("talk.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\nHi\n")
    done = cli("convert", saved("talk.chapters.csv", "start,title\n0,One\n"), "-f", "md", "--name-pattern", "%Q")
    assert done.status == 1 and "a name pattern is made of" in done.err
