import json
import subprocess
import sys
from itertools import accumulate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import CuefuseError, Text, each_word_once, read_transcript, render
from cuefuse.io.exchange.reading import is_transcript

SRT = "1\n00:00:01,000 --> 00:00:02,500\nÇa va?\n\n2\n00:00:03,000 --> 00:00:04,000\n42\n"


@pytest.mark.parametrize(
    "content",
    [
        SRT,
        SRT.encode("utf-8-sig"),
        SRT.encode("utf-16"),
        SRT.replace("\n", "\r\n"),
        SRT.replace("\n", "\r"),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", " \n"),
        SRT.replace("1\n", "").replace("\n2\n", "\n"),
        SRT.replace(",", ".").replace("Ça", "{\\an8}<i>Ça</i>"),
        "\n".join(reversed(f"{SRT}\n".split("\n\n"))),
    ],
)
def test_subrip_as_people_have_it(rows, content):
    assert rows("a.srt", content) == [(1, 2.5, "Ça va?", ""), (3, 4, "42", "")]


def test_a_legacy_encoding_is_asked_for_and_never_guessed(rows):
    with pytest.raises(CuefuseError, match=r"a\.srt.*--encoding"):
        rows("a.srt", SRT.encode("cp1252"))
    assert rows("a.srt", SRT.encode("cp1252"), encoding="latin-1")[0][2] == "Ça va?"
    with pytest.raises(CuefuseError, match="unknown encoding"):
        rows("a.srt", SRT, encoding="hex")


def test_webvtt_keeps_speakers_and_marks_and_drops_notes(rows):
    content = (
        "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v.loud Ann Lee>&gt;&gt;&gt; R&D, 2<3</v>\n<v Bo>>> Yes.\n\nNOTE not said\nat all\n\n"
        "01:00:02.000 --> 01:00:03.000\n<ruby>漢<rt>kan</rt></ruby>\n\nNOTE nor this\n"
    )
    assert rows("a.vtt", content) == [
        (1, 2, ">>> R&D, 2<3", "Ann Lee"),
        (1, 2, ">> Yes.", "Bo"),
        (3602, 3603, "漢", ""),
    ]


def test_rolling_captions_give_each_word_once_with_its_time(rows):
    content = (
        "WEBVTT\nKind: captions\n\n00:00.000 --> 00:02.000\n \nno<00:00:01.000><c> no</c>\n\n"
        "00:02.000 --> 00:02.010\nno no\n \n\n00:02.010 --> 00:04.000\nno no\nno<00:00:03.000><c> no</c>\n\n"
        "00:04.000 --> 00:04.010\nno no\n \n\n00:04.010 --> 00:05.000\nno no\nyes\n"
    )
    assert [row[::2] for row in rows("a.vtt", content)] == [
        (0, "no"),
        (1, "no"),
        (2.01, "no"),
        (3, "no"),
        (4.01, "yes"),
    ]


@pytest.mark.parametrize(
    ("cues", "fresh"),
    [
        (["A", "A\nB", "A\nB\nC", "B\nC\nD"], ["A", "B", "C", "D"]),
        (["GO", "GOOD", "GOOD DA", "GOOD DAY"], ["GOOD", "", "DAY", ""]),
        (["No.", "No.", "No. Never."], ["No.", "No.", "No. Never."]),
    ],
)
def test_only_captions_that_roll_lose_their_repeats(cues, fresh):
    assert each_word_once(cues) == fresh


def test_a_broken_timing_is_not_taken_for_speech(rows):
    with pytest.raises(CuefuseError, match=r"a\.srt, line 6"):
        rows("a.srt", SRT.replace("00:00:04,000", "soon"))


def test_whisper_json_gives_words_where_it_times_them(rows):
    words = [{"word": " It's", "start": 1, "end": 1.5}, {"word": " 42"}, {"word": " now", "start": 2, "end": 3}]
    segments = [
        {"id": 0, "start": 1, "end": 3, "text": " It's 42 now", "speaker": "A", "words": words},
        {"id": 1, "start": 4, "end": 5, "text": " Bye."},
    ]
    expected = [(1, 1.5, "It's", "A"), (1.5, 1.5, "42", "A"), (2, 3, "now", "A"), (4, 5, "Bye.", "")]
    assert rows("a.json", json.dumps({"text": "long " * 100_000, "segments": segments})) == expected


@pytest.mark.parametrize(
    "document",
    [
        {"transcription": [{"timestamps": {"from": "00:00:01,000", "to": "00:00:02,000"}, "text": " Hi"}]},
        {"version": "1.0.0", "segments": [{"startTime": 1, "endTime": 2, "body": "Hi"}]},
        {"text": "Hi", "words": [{"word": "Hi", "start": 1, "end": 2}]},
    ],
)
def test_other_json_transcripts(rows, document):
    assert rows("a.json", json.dumps(document)) == [(1, 2, "Hi", "")]


def test_metadata_and_chapters_are_no_transcripts(tmp_path):
    files = {
        "a.info.json": '{"id": "x", "chapters": [{"start_time": 0, "title": "text"}]}',
        "b.json": '{"text": "a note"}',
        "c.vtt": "WEBVTT\nKind: chapters\n\n00:00.000 --> 00:09.000\nIntro\n",
        "d.chapters.srt": SRT,
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert not any(map(is_transcript, tmp_path.iterdir()))


def scc(*lines):
    def pairs(part):
        return f"{part:04x} {part:04x}" if isinstance(part, int) else part.encode().ljust(4, b"\0").hex(" ", 2)

    return "Scenarist_SCC V1.0\n\n" + "\n\n".join(f"{time}\t{' '.join(map(pairs, parts))}" for time, *parts in lines)


def test_scc_pop_on_captions_start_when_they_are_shown(rows):
    content = scc(
        ("00:00:01:00", 0x1420, 0x1450, "CAFE", 0x1221, 0x1470, "OPEN"),
        ("01:00:00:00", 0x142F, 0x1C20, "OTRO"),
        ("01:00:02:00", 0x142C),
    )
    assert rows("a.scc", content) == [(3603.6, 3605.602, "CAFÉ OPEN", "")]


@pytest.mark.parametrize("hour", [0, 9])
@pytest.mark.parametrize("mark", ":;")
def test_scc_leader_of_two_minutes_is_taken_off(rows, hour, mark):
    leader, words = (f"{hour:02}:58:00{mark}00", 0x142C), (f"{hour + 1:02}:00:02{mark}00", 0x1425, 0x142D, "NEWS")
    [(start, _, text, _)] = rows("a.scc", scc(leader, words), frame_rate=29.97)
    assert (round(start), text) == (2, "NEWS")


def test_scc_roll_up_captions_give_each_line_once(rows):
    content = scc(("00:10:00;00", 0x1425, 0x142D, ">> A"), ("00:10:02;00", 0x1425, 0x142D, "NEWS"))
    assert [(round(start), text) for start, _, text, _ in rows("a.scc", content)] == [(600, ">> A"), (602, "NEWS")]


@pytest.mark.parametrize("format", ["vtt", "json"])
@given(
    st.lists(
        st.tuples(
            st.sampled_from([0, 0, 40, 2000]),
            st.integers(1, 1500),
            st.sampled_from(["so", "it.", "<b>", ">>", "新", "a&b;", "-->", "two words"]),
            st.sampled_from(["", "", "", "A & B"]),
        )
    )
)
def test_write_then_read_is_the_identity(format, tmp_path_factory, words):
    edges = [time / 1000 for time in accumulate(step for word in words for step in word[:2])]
    text = Text(edges[::2], edges[1::2], [word[2] for word in words], [word[3] for word in words])
    path = tmp_path_factory.getbasetemp() / f"words.{format}"
    path.write_text(render(text, format))
    assert read_transcript(path) == text


def test_words_are_gathered_into_readable_subtitles():
    words = Text([0, 0.5, 1, 5], [0.5, 1, 1.5, 5.5], ["Good", "evening.", "First", "news"])
    assert render(words, "srt").split("\n")[2::4] == ["Good evening.", "First", "news"]


def test_a_plain_file_imports_only_its_own_reader(tmp_path):
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nHi\n")
    program = "import sys, cuefuse; cuefuse.read_transcript('a.vtt'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split()
    assert {name.split(".")[2] for name in modules if name.startswith("cuefuse_plugins.formats.")} == {
        *("cues", "rows", "speakers", "word_pieces"),
        "subtitles",
    }
    assert not {"av", "pandas", "scipy", "ttconv", "pysubs2", "python_calamine"} & set(modules)
