"""The markers of editors and other lists of chapters, and how any file is put on its recording's clock."""

import math

import pytest

from cuefuse import CuefuseError, read_sheet, read_transcript
from cuefuse.config.table_section import TableSource
from cuefuse.model.tables.table import FeatureTable
from cuefuse.plugin.streams import MediaInfo
from tests.synthetic import tone, write_sound

TITLES = ["Welcome", "Tomatoes", "Compost heaps"]
CHAPTERS = [(0, 32.4, "story", TITLES[0]), (32.4, 95, "story", TITLES[1]), (95, math.inf, "story", TITLES[2])]
CLOCK = ["00:00:00.000", "00:00:32.400", "00:01:35.000"]
CODES = ["01:00:00:00", "01:00:32:10", "01:01:35:00"]
AUDITION = "Name\tStart\tDuration\tTime Format\tType\tDescription\n"


def lines(layout, times=CLOCK):
    return "".join(
        layout.format(n=n, t=t, title=title) for n, (t, title) in enumerate(zip(times, TITLES, strict=True), 1)
    )


ATOM = "<ChapterAtom><ChapterTimeStart>{t}</ChapterTimeStart><ChapterDisplay><ChapterString>{title}</ChapterString></ChapterDisplay></ChapterAtom>"  # noqa: E501
HIDDEN = "<ChapterAtom><ChapterTimeStart>9</ChapterTimeStart><ChapterFlagHidden>1</ChapterFlagHidden></ChapterAtom>"
FILES = {
    "audition.csv": AUDITION + lines("{title}\t{t}\t0:00.000\tdecimal\tCue\t\n"),
    "samples.txt": AUDITION + lines("{title}\t{t}\t0\t1000 Hz\tTrack\t\n", [0, 32400, 95000]),
    "cd.csv": AUDITION + lines("{title}\t{t}\t0:00:00\tCD 75 fps\tCue\t\n", ["0:00:00", "0:32:30", "1:35:00"]),
    "premiere.csv": (
        "Marker Name\tDescription\tIn\tOut\tDuration\tMarker Type\t\n"
        + lines("\t{title}\t{t}\t{t}\t00:00:00:00\tComment\t\n", [f"00{code[2:]}" for code in CODES])
    ).encode("utf-16"),
    "resolve.csv": "#,Source In,Record In,Duration,Name,Notes\n" + lines("{n},,{t},00:00:00:01,,{title}\n", CODES),
    "typed.csv": lines("{t},{title}\n", CODES),
    "resolve.edl": "TITLE: T\nFCM: NON-DROP FRAME\n\n"
    + lines("00{n}  001  V  C  {t} {t} {t} {t}  \n |C:ResolveColorBlue |M:{title} |D:1\n\n", CODES),
    "avid.edl": f"001 AX V C {CODES[0]} 01:02:00:00 {CODES[0]} 01:02:00:00\n"
    + lines("* LOC: {t} RED  {title}\n", CODES),
    "ogm.txt": lines("CHAPTER0{n}={t}\nCHAPTER0{n}NAME={title}\n"),
    "matroska.xml": '<!DOCTYPE Chapters SYSTEM "matroskachapters.dtd"><Chapters><EditionEntry/><EditionEntry>'
    f"<EditionFlagDefault>1</EditionFlagDefault>{HIDDEN}{lines(ATOM)}</EditionEntry></Chapters>",
    "a.psc": '<p:chapters xmlns:p="urn:p">'
    + lines('<p:chapter start="{t}" title="{title}"/>', [0, 32.4, "1:35"])
    + "</p:chapters>",
    "a.cue": 'TITLE "All"\nFILE "a.mp3" MP3\n'
    + lines(
        ' TRACK 0{n} AUDIO\n  TITLE "{title}"\n  INDEX 00 00:00:00\n  INDEX 01 {t}\n',
        ["00:00:00", "00:32:30", "01:35:00"],
    ),
    "points.csv": "start,end,title\n" + lines("{t},{t},{title}\n"),
    "points.TextGrid": '"ooTextFile" "TextGrid" 0 99 <exists> 1 "TextTier" "marks" 0 99 3\n'
    + lines('{t} "{title}"\n', [0, 32.4, 95]),
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_chapters(labels, name):
    assert labels(name, FILES[name], frame_rate=25) == CHAPTERS


def test_the_clips_of_an_edit_decision_list(labels):
    content = (
        "TITLE: Cut\n001 BL V C 00:00:00:00 00:00:02:00 10:00:00:00 10:00:02:00\n"
        "002 A1 AA C 05:00:00:00 05:00:09:00 10:00:02:00 10:00:11:00\n"
        "003 A1 V C 05:00:00:00 05:00:08:00 10:00:02:00 10:00:10:00\n* FROM CLIP NAME: Rain\n"
        "004 A1 V C 05:00:08:00 05:00:08:00 10:00:10:00 10:00:10:00\n"
        "004 A2 V D 025 06:00:00:00 06:00:05:00 10:00:10:00 10:00:15:00\n* FROM CLIP NAME: Rain\n* TO CLIP NAME: Ad\n"
    )
    assert labels("a.edl", content) == [(2, 10, "story", "Rain"), (10, 15, "commercial", "Ad")]


def test_timecodes_are_counted_by_the_recording(labels):
    def starts(*codes, **facts):
        media = MediaInfo(duration=4000, **facts)
        return [round(row[0], 2) for row in labels("a.csv", "\n".join(["in", *codes]), media=media)]

    assert starts("01;00;00;00", "01;10;00;15") == [0, 600.5]
    assert starts("01:00:00:00", "02:00:00:00", frame_rate=24000 / 1001) == [0, 3603.6]
    assert starts("14:20:10:00", "14:21:00:05", frame_rate=25, timecode="14:20:00:00") == [10, 60.2]
    assert starts("01:00:10:00", frame_rate=25, timecode="14:20:00:00") == [10]
    assert starts("09:59:30:00", "10:00:00:00", "10:00:09:00") == [0, 9]
    for facts, cause in (({}, "--frame-rate"), ({"frame_rate": 25}, "too many frames")):
        with pytest.raises(CuefuseError, match=f"line 2: .*{cause}"):
            starts("00:00:01:29", **facts)


def test_elan_counts_from_the_time_origin(labels):
    content = (
        '<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR TIME_ORIGIN="30000"/></HEADER>'
        '<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="9000"/>'
        '<TIER><ALIGNABLE_ANNOTATION TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"/></TIER></ANNOTATION_DOCUMENT>'
    )
    assert labels("a.eaf", content) == [(30, 39, "story", "")]


def test_commercials_under_other_names(labels):
    commercials = ["[SponsorBlock]: Sponsor", "Commercial Segment", "Sponsor: Soap", "Soap (Ad)", "Sponsored by Soap"]
    stories = [
        "[SponsorBlock]: Intro",
        "Commercial fishing",
        "AD: a history",
        "Finding sponsors",
        *["Show Segment"] * 20,
    ]
    notes = "".join(f"{n}:00 {title}\n" for n, title in enumerate(commercials + stories))
    assert [row[2] for row in labels("a.txt", notes)] == ["commercial"] * 5 + ["story"] * 24
    assert {row[2] for row in labels("a.csv", "start,label\n0,Commercials\n5,ad\n9,Ad break")} == {"commercial"}


def test_totals_at_the_foot_are_no_rows(saved, labels):
    assert len(read_sheet(saved("a.csv", "x,label\n1,a\n2,b\nTotal,\nAverage:,1.5\n")).without_totals().rows) == 2
    assert len(read_sheet(saved("a.csv", "label,x\nmean,1\nkind,2\nmean,3\n")).without_totals().rows) == 3
    assert [row[3] for row in labels("a.csv", "title,start\nIntro,0\nTotal,9\n")] == ["Intro", "Total"]


def test_a_file_that_runs_far_past_its_media_is_refused(cli, saved, tmp_path):
    write_sound(tmp_path / "talk.wav", tone(2))
    cue = "WEBVTT\n\n00:{0}.000 --> 00:{0}.900\nHello.\n"
    saved("talk.vtt", cue.format(20))
    assert "Hello" in cli("extract", tmp_path / "talk.wav", "captions").out
    saved("talk.vtt", cue.format(50))
    for command in (["segment"], ["cut", "--stories", "--labels", saved("a.txt", "0:00 A"), "-o", tmp_path / "out"]):
        done = cli(*command, tmp_path / "talk.wav")
        assert done.status and "talk.vtt: its times run to 0:50, far past the end" in " ".join(done.err.split())
    done = cli("convert", saved("a.csv", "start,title\n0,A\n1500,B"), "--media", tmp_path / "talk.wav")
    assert done.status and "line 3: 25:00 lies past the end" in done.err


def test_subtitles_count_from_the_timecode_of_their_recording(saved):
    content = '<tt timeBase="smpte" frameRate="25"><body><div><p begin="10:00:01:00" dur="1s">Hi</p></div></body></tt>'
    media = MediaInfo(duration=60, frame_rate=25, timecode="09:59:30:00")
    assert read_transcript(saved("a.ttml", content), media=media).starts.tolist() == [31]


@pytest.mark.parametrize(("name", "content"), [("a.srt", ""), ("a.vtt", "WEBVTT\n"), ("a.ttml", "<tt/>")])
def test_empty_subtitles_do_not_convert(cli, saved, name, content):
    done = cli("convert", saved(name, content), "-f", "csv")
    assert done.status and "empty" in done.err


def test_a_feature_table_is_split_as_if_it_had_no_total(saved):
    text = "time,x,label\n" + "".join(f"{n},{n % 3},{'ab'[n % 2]}\n" for n in range(30))
    clean, summed = (FeatureTable.read(TableSource(), [saved("a.csv", text + end)]) for end in ("", ",30,Total\n"))
    assert summed.groups.tolist() == clean.groups.tolist()
