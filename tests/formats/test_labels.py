import math

import pytest

from cuefuse import CuefuseError, Reader, Registry, Segment, Segments, read_labels, read_sheet

CLEAN = [(0, 62.5, "story", "Rain, again"), (62.5, 3723, "commercial", "Soap"), (3723, 3800, "story", "")]


@pytest.mark.parametrize(
    "content",
    [
        'start,end,label,title\n0,62.5,story,"Rain, again"\n62.5,3723,commercial,Soap\n3723,3800,story,\n',
        "sep=;\nStart;End;Label;Title\n0;62,5;Story;Rain, again\n62,5;3.723,0;COMMERCIAL;Soap\n3.723;3 800;story\n",
        "Evening news, 2 May\n\n\tSTART (s)\tEnd Time\tType\tTitle\n\t0:00\t1:02.5\t\tRain, again\n\t\t\t\t\n"
        "\t1:02:03\t1h 3m 20s\tstory\t\n\t00:01:02,5\t1:02:03 AM\tcommercial\tSoap\n",
        'name, start_ms, length, label\n"Rain, again", 0, 62.5, story\nSoap, 62500, 3660.5, commercial\n,3723000,77\n',
        'start,end,label,title\n[min],s,,\n０,62.5,Story.,"Rain, again"\n1:02.5,3723,commercial,Soap\n62.05,3800,,\n',
        '0,62.5,story,"Rain, again"\n62.5,3723,commercial,Soap\n3723,3800,story,\n',
        'start,end,label,title\n0,,story,"Rain, again"\n"62,5",,commercial,Soap\n3723,3800,story,\n',
    ],
)
def test_spreadsheets_read_as_the_clean_file(labels, content):
    assert labels("a.csv", content) == CLEAN


def test_starts_and_titles_alone(labels):
    expected = [
        (0, 65, "story", "Intro"),
        (65, 90, "commercial", "Ad break"),
        (90, math.inf, "story", "Commercial fishing"),
    ]
    assert labels("a.csv", "Time,Chapter\n1:05,Ad break\n0:00,Intro\n1:30,Commercial fishing\n") == expected
    assert labels("b.csv", "0\n65\n") == [(0, 65, "story", ""), (65, math.inf, "story", "")]


def test_labels_know_their_file_and_line(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text('News\n\nstart,title\n9,"two\nlines"\n\n0,first\n')
    found = read_labels(path)
    assert ([s.line for s in found], found.meta["source"]) == ([7, 4], str(path))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("9,5,x", "before it starts"),
        ("-1,5,x", "between 0 and"),
        ("soon,5,x", "'soon' in the column 'start' is not a time"),
        ('"1,234",2000,x', "could be 1234 or 1.2340"),
        ("00:01:02:15,90,x", "frame rate is not known"),
        (",5,x", "no start"),
        ("5,6,Rain, again", "more cells"),
        ('5,6,"Rain\n6,7,Sun', "never closed"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(labels, row, cause):
    with pytest.raises(CuefuseError, match=rf"a\.csv, line 3: .*{cause}"):
        labels("a.csv", f"start,end,title\n0,1,x\n{row}\n")


def test_a_sheet_of_features(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Measured in May;;\nID;Energy;Share\na;-1,5e3;12,5 %\nb;NA;\n")
    sheet = read_sheet(path)
    assert sheet.texts(sheet.column("id")) == ["a", "b"]
    assert sheet.numbers(1).tolist() == pytest.approx([-1500, math.nan], nan_ok=True)
    assert sheet.numbers(2)[0] == 0.125
    with pytest.raises(CuefuseError, match=r"a\.csv: there is no column 'Energie'. Did you mean 'Energy'"):
        sheet.column("Energie")


@pytest.mark.parametrize(
    "line",
    [
        "{} {}",
        "- [{}] - {}",
        "({}) {}",
        "* **{}**: {}",
        "1. {} – {}",
        "[{}](https://example.org/?t=1) {}",
        "{}\n{}",
        "{1} ({0})",
        "{1} - {0}",
    ],
)
def test_pasted_show_notes(labels, line):
    chapters = [("0:00", "Intro"), ("12:34", "Top 10: tips"), ("1:02:03", "3 ways out")]
    notes = "We met at 10:30 to talk.\n9:30 am sharp\n\n" + "\n".join(line.format(*c) for c in chapters) + "\n\nThanks!"
    assert [row[::3] for row in labels("a.txt", notes)] == [(0, "Intro"), (754, "Top 10: tips"), (3723, "3 ways out")]


def test_audacity_points_are_starts_and_repeated_texts_are_labels(labels):
    assert labels("a.txt", "1,5\t1,5\tOne\n\\\t100\t200\n4\t\t4\n") == [
        (1.5, 4, "story", "One"),
        (4, math.inf, "story", ""),
    ]
    assert {row[2] for row in labels("b.txt", "0\t1\tlaugh\n2\t3\tclap\n4\t5\tlaugh\n6\t7\tlaugh\n")} == {
        "laugh",
        "clap",
    }


def test_commercial_lists_are_filled_out_with_stories(labels):
    assert [row[:3] for row in labels("a.edl", "## note\n10 20 0\n25 26 1\n0:30 2\n1:00\t1:30.5\t3\n")] == [
        *[(0, 10, "story"), (10, 20, "commercial"), (20, 30, "story"), (30, 60, "story")],
        *[(60, 90.5, "commercial"), (90.5, math.inf, "story")],
    ]
    comskip = "FILE PROCESSING COMPLETE   1000 FRAMES AT  2500\n-------\n250\t500\n"
    assert [row[:3] for row in labels("a.txt", comskip)] == [
        (0, 10, "story"),
        (10, 20, "commercial"),
        (20, 40, "story"),
    ]


def test_ffmetadata_without_a_timebase_counts_nanoseconds(labels):
    content = ";FFMETADATA1\ntitle=All\n[CHAPTER]\nSTART=0\nEND=1500000000\nTITLE=a\\=b\n[STREAM]\ntitle=x\n"
    assert labels("a.txt", content) == [(0, 1.5, "story", "a=b")]


def test_json_chapters_of_other_tools(labels):
    podcast = '{"chapters": [{"startTime": 0, "title": "A"}, {"startTime": 5, "toc": false}, {"startTime": 9}]}'
    assert labels("a.json", podcast) == [(0, 9, "story", "A"), (9, math.inf, "story", "")]
    ffprobe = (
        '{"chapters": [{"start": 1000, "start_time": "1.0", "end": 2000, "end_time": "2.0", "tags": {"title": "B"}}]}'
    )
    assert labels("b.json", ffprobe) == [(1, 2, "story", "B")]


def test_a_short_textgrid_gives_every_tier_unless_one_is_named_for_chapters(labels):
    grid = (
        'File type = "ooTextFile"\nObject class = "TextGrid"\n0 9 <exists> 2 ! 7 is a comment\n'
        '"IntervalTier" "word" 0 9 2\n0 4 ""\n4 9 "say ""hi"""\n"TextTier" "tone" 0 9 1\n5 "H"\n'
    )
    assert labels("a.TextGrid", grid) == [(4, 9, "word", 'say "hi"'), (5, 5, "tone", "H")]
    assert labels("b.TextGrid", grid.replace("word", "Topics")) == [(4, 9, "story", 'say "hi"')]


def test_rttm_of_several_recordings_is_refused(labels):
    line = "SPEAKER {} 1 1.5 2 <NA> <NA> ann <NA> <NA>\n"
    assert labels("a.rttm", line.format("a")) == [(1.5, 3.5, "ann", "")]
    with pytest.raises(CuefuseError, match="line 2"):
        labels("a.rttm", line.format("a") + line.format("b"))


def test_a_users_reader_is_asked_before_the_built_in_ones(tmp_path):
    class Rundown(Reader):
        name = "rundown"
        suffixes = (".csv",)

        def content(self, text):
            return "labels" if text.startswith("RUNDOWN") else None

        def labels(self, text):
            return Segments([Segment(0, float(text.split()[1]))])

    for text in ("RUNDOWN 7", "start,end\n0,7"):
        (tmp_path / "a.csv").write_text(text)
        assert read_labels(tmp_path / "a.csv", registry=Registry(plugins=[Rundown]))[0].end == 7
