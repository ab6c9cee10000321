import base64
import json
import pickle
import shutil
from datetime import date, datetime, timedelta, timezone

import cv2
import numpy as np
import pytest

import cuefuse
from cuefuse import Broadcast, CuefuseError, Dataset
from cuefuse.demo import BULLETIN
from cuefuse.io.recordings.broadcast import broadcast_of, tagged
from cuefuse.model.describing import RecordingDescriber
from tests.synthetic import scene, tone, write_sound


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)[..., ::-1]


def shows(jpeg, seed):
    return np.abs(cv2.resize(decoded(jpeg), (160, 96)).astype(int) - scene(seed)).mean() < 12


def test_a_story_is_a_record(records):
    tariffs, snow = records.stories
    assert (tariffs.people, tariffs.organisations) == (["Angela Merkel"], ["Reuters"])
    assert (sorted(tariffs.places), snow.people) == (["Germany", "Paris"], [])
    assert [(s.start, s.speaker) for s in tariffs.transcript] == [(0, "Ann"), (2, "Bob")]
    assert "steel tariffs" in tariffs.terms and "snow" in snow.summary and "snow" not in tariffs.summary
    assert (tariffs.checked, snow.checked) == (True, False)
    assert shows(tariffs.key_frame.jpeg, 1) and shows(snow.key_frame.jpeg, 2) and snow.key_frame.time > 6
    assert records.broadcast == ("WXYZ", "Evening News", datetime(2016, 1, 31, 18, 30))
    assert pickle.loads(pickle.dumps(records)).stories[0].people == tariffs.people


def test_names_in_captions_that_are_all_capitals(tmp_path):
    (path := tmp_path / "a.vtt").write_text(
        "WEBVTT\n\n00:00.000 --> 00:05.000\nJOHN MCCAIN CALLED THE FBI FROM OHIO.\n"
    )
    names = cuefuse.extract(path, "names")
    assert dict(zip(names.labels, names.texts, strict=True)) == {
        "person": "John McCain",
        "organisation": "FBI",
        "place": "Ohio",
    }


def test_voices_stand_in_where_the_transcript_names_nobody():
    labels = cuefuse.read_labels(BULLETIN.with_suffix(".chapters.csv"))
    stories = cuefuse.describe(labels, BULLETIN, pipeline="longest_pauses").stories
    assert all(sentence.speaker.startswith("speaker ") for story in stories for sentence in story.transcript)
    assert stories[0].transcript[0].speaker != stories[2].transcript[1].speaker


def test_json_holds_it_all_and_still_serves_as_labels(cli, evening, records, tmp_path):
    path = tmp_path / "a.json"
    assert cli("segment", evening.path, "-p", "equal_spacing", "-o", path).status == 0
    document = json.loads(path.read_text())
    first = document["segments"][0]
    assert (document["channel"], document["aired"], first["checked"]) == ("WXYZ", "2016-01-31T18:30:00", False)
    assert first["summary"] and first["terms"] and first["people"] == ["Angela Merkel"]
    assert first["transcript"][1] == {"start": 2, "end": 3.9, "speaker": "Bob", "text": first["transcript"][1]["text"]}
    assert decoded(base64.b64decode(first["key_frame"]["image"].partition(",")[2])).shape[1] == 320
    assert {segment.label for segment in cuefuse.checked_parts(cuefuse.read_labels(path))} == {"story"}
    assert "summary" not in cuefuse.render(records, "json", records=False)


def test_convert_describes_corrections_from_the_recording_beside_them(cli, evening):
    stories = json.loads(cli("convert", evening.labels, "-f", "json").out)["segments"]
    assert [(s["checked"], s["people"], s["end"]) for s in stories] == [(True, ["Angela Merkel"], 4), (False, [], None)]


@pytest.mark.parametrize("format, parts", [("csv", set()), ("md", {"broadcast", "summaries"})])
def test_only_what_the_writer_reads_is_worked_out(cli, evening, monkeypatch, format, parts):
    asked, work_out = set(), RecordingDescriber._part
    monkeypatch.setattr(RecordingDescriber, "_part", lambda *given: asked.add(given[1]) or work_out(*given))
    assert cli("segment", evening.path, "-p", "equal_spacing", "-f", format).status == 0
    assert asked == parts


def test_a_part_that_fails_loses_no_other(cli, evening, tmp_path):
    broken = f"extractors.names.model={tmp_path}"
    done = cli("segment", evening.path, "-p", "equal_spacing", "-f", "json", "--set", broken)
    document = json.loads(done.out)
    assert done.status == 0 and "without their names" in done.err and document["failed"] == ["names"]
    assert document["segments"][0]["people"] == [] and document["segments"][0]["transcript"]


def test_a_writer_plugin_gets_it_all_in_workers(cli, evening, records, tmp_path):
    (plugin := tmp_path / "who.py").write_text(
        "import cuefuse\nclass Who(cuefuse.Writer):\n    'Speakers.'\n    name, suffix = 'who', '.who'\n"
        "    def segments(self, segments):\n        return segments.stories[0].transcript[1].speaker\n"
    )
    for name in "ab":
        shutil.copy(evening.transcript, tmp_path / f"{name}.vtt")
    done = cli("segment", tmp_path, "-p", "equal_spacing", "-f", "who", "-o", tmp_path, "--plugin", plugin, "-j", 2)
    assert [path.read_text() for path in tmp_path.glob("*.who")] == ["Bob", "Bob"], done.err


def broadcasts(folder, **options):
    return {r.id: broadcast_of(r, tagged(r)) for r in Dataset(folder, index=False, **options)}


def transcripts(folder, *names):
    for name in names:
        cuefuse.write_text(folder / f"{name}.vtt", "WEBVTT\n\n00:00.000 --> 00:01.000\nHello\n")


def test_the_broadcast_from_an_index_as_people_save_it(tmp_path, caplog):
    transcripts(tmp_path, "a", "sub/b", "c", "d 2016-02-03_0700")
    (tmp_path / "index.csv").write_text(
        "File;Station;Show;Date;Time\na.vtt;BBC One;News;31/01/2016;18:00\nsub\\b;;;1/2/2016;\nc;ITV;;soon;\n"
        "d 2016-02-03_0700;Sky;;2016-02-03;\n"
    )
    assert broadcasts(tmp_path) == {
        "a": ("BBC One", "News", datetime(2016, 1, 31, 18)),
        "sub/b": ("", "", date(2016, 2, 1)),
        "c": ("ITV", "", None),
        "d 2016-02-03_0700": ("Sky", "", datetime(2016, 2, 3, 7)),
    }
    assert "index.csv, line 4" in caplog.text
    (tmp_path / "index.csv").write_text("id,date\na,1/2/2016\n")
    assert broadcasts(tmp_path)["a"] == Broadcast() and "could be" in caplog.text


def test_the_broadcast_from_a_pattern(tmp_path, caplog):
    transcripts(tmp_path, "Radio 4/31.01.16 0600 The_Briefing", "other 99999999")
    found = broadcasts(tmp_path, name_pattern="{channel}/%d.%m.%y %H%M {programme}")
    assert list(found.values()) == [Broadcast(), ("Radio 4", "The Briefing", datetime(2016, 1, 31, 6))]
    assert "other 99999999.vtt: does not fit" in caplog.text
    for wrong in ("{chanel}", "%H%M", "{channel}{channel}"):
        with pytest.raises(CuefuseError, match="name pattern"):
            Dataset(tmp_path, name_pattern=wrong)


@pytest.mark.parametrize("suffix", [".mka", ".flac", ".ogg"])
def test_the_broadcast_from_tags(tmp_path, suffix):
    tags = {"network": "Ö1", "show": "Journal", "date": "2016-01-31T07:00:00+01:00"}
    write_sound(tmp_path / f"a{suffix}", tone(0.3, rate=48000), rate=48000, prepare=lambda f: f.metadata.update(tags))
    aired = datetime(2016, 1, 31, 7, tzinfo=timezone(timedelta(hours=1)))
    assert broadcasts(tmp_path) == {"a": ("Ö1", "Journal", aired)}


def test_cut_puts_each_picture_beside_its_story_or_chapter(cli, evening, tmp_path):
    assert cli("cut", evening.path, "--stories", "--pictures", "-o", tmp_path / "parts").status == 0
    pictures = sorted((tmp_path / "parts").glob("*.jpg"))
    assert [shows(path.read_bytes(), seed) for seed, path in enumerate(pictures, 1)] == [True, True]
    assert all(path.with_suffix(".mp4").exists() for path in pictures)
    for _ in range(2):
        assert cli("cut", evening.path, "--pictures", "-o", tmp_path / "all.mp4").status == 0
    assert shows((tmp_path / "all 02 Snow.jpg").read_bytes(), 2)
    (tmp_path / "all 02 Snow.jpg").write_text("mine")
    assert "--overwrite" in cli("cut", evening.path, "--pictures", "-o", tmp_path / "all.mp4").err
    assert cli("cut", evening.path, "-o", tmp_path / "all.mp4").status == 0
    assert [path.read_text() for path in tmp_path.glob("*.jpg")] == ["mine"]
