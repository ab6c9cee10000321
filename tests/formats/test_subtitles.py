"""Subtitles as other tools write them."""

import pytest

from cuefuse import CuefuseError, read_transcript, render

SAID = [(0.5, 4, "Ça va, R&D?", ""), (62, 66, "Two lines.", "")]


def srt(*texts, step=1):
    return "".join(
        f"{n + 1}\n00:00:{n * step:06.3f} --> 00:00:{(n + 1) * step:06.3f}\n{t}\n\n" for n, t in enumerate(texts)
    )


def ttml(body, root='xmlns="http://www.w3.org/ns/ttml"', head=""):
    spaces = " ".join(f'xmlns:tt{n[0]}="http://www.w3.org/ns/ttml#{n}"' for n in ("parameter", "styling", "metadata"))
    return f"<tt {root} {spaces}><head>{head}</head><body><div>{body}</div></body></tt>"


def paragraphs(*times):
    return '<p begin="{}" end="{}">Ça va, R&amp;D?</p>\n<p begin="{}" end="{}">Two<br/>\n lines.</p>'.format(*times)


def stl(*subtitles, start=b"10000000"):
    header = (b"850STL25.0110009".ljust(238) + b"0000000000001402310"[:18] + start).ljust(1024)
    blocks = (
        bytes([0, 0, 0, 255, 0, *times, 20, 2, comment]) + text.ljust(112, b"\x8f")
        for times, comment, text in subtitles
    )
    return header + b"".join(blocks)


FILES = {
    "seconds.vtt": "WEBVTT\n\n0.500 --> 4.000\nÇa va, R&D?\n\n1:02.000 --> 1:06.000\nTwo\nlines.\n",
    "same_line.srt": "00:00:00,500 –> 00:00:04,000 Ça va, R&D?\n\n00:01:02,000\xa0-->\xa000:01:06,000 X1:4\n"
    "Two<br>lines.",
    "joined.vtt": "WEBVTT\n\n00:00.500 --> 00:04.000\nÇa va, R&D?\n\n" * 2 + "01:02.000 --> 01:06.000\nTwo lines.",
    "subrip.txt": "1\n00:00:00,500 --> 00:00:04,000\nÇa va, R&D?\n\n2\n00:01:02,000 --> 00:01:06,000\nTwo lines.",
    "a.sbv": "0:00:00.500,0:00:04.000\nÇa va, R&D?\n\n0:01:02.000,0:01:06.000\nTwo\nlines.\n",
    "a.lrc": "[ti:Talk]\n[offset:+500]\n[00:01.00]Ça va, R&D?\n[00:04.500]\n[01:02:50]Two lines.\n[01:06.5]\n",
    "a.ass": "[Events]\nComment: 0,0:00:00.00,0:00:01.00,,,0,0,0,,no\n"
    "Dialogue: 0,0:01:02.00,0:01:06.00,,,0,0,0,,{\\i1}Two\\Nlines.{a note}\n"
    "Dialogue: 1,0:01:02.00,0:01:06.00,,,0,0,0,,{\\blur3}Two\\Nlines.\n"
    "Dialogue: 0,0:00:09.00,0:00:10.00,,,0,0,0,,{\\p1}m 0 0 l 9 9\n"
    "Dialogue: Marked=0,0:00:00.50,0:00:04.00,,,0,0,0,,Ça va, R&D?\n",
    "clock.ttml": ttml(paragraphs("00:00:00.500", "4s", "1:02", "00:01:06,000")),
    "old.dfxp": ttml(paragraphs("500ms", "4s", "62s", "1.1m"), 'xmlns="http://www.w3.org/2006/10/ttaf1"'),
    "ticks.xml": ttml(paragraphs("5t", "40t", "620t", "660t"), 'ttp:tickRate="10"', '<style tts:color="odd"/>'),
    "master.itt": ttml(
        paragraphs("10:00:00:25", "10:00:04:00", "10:01:02:00", "10:01:06:00"),
        'ttp:timeBase="smpte" ttp:frameRate="50"',
    ),
    "nested.ttml": ttml(
        '<p begin="0.5s" dur="3.5s">Ça <span tts:color="red">va</span>, R&amp;D?</p>'
        '<div begin="60s"><p><span begin="2s" end="6s">Two lines.</span></p></div>'
    ),
    "latin.xml": ('<?xml version="1.0" encoding="ISO-8859-1"?>' + ttml(paragraphs(0.5, 4, 62, 66))).encode("latin-1"),
    "a.srv3": '<timedtext format="3"><body><p t="500" d="3500">Ça va, R&amp;D?</p><p t="9000" a="1">\n</p>'
    '<p t="62000" d="4000">Two<br/>lines.</p></body></timedtext>',
    "a.srv1": '<transcript><text start="0.5" dur="3.5">Ça va, R&amp;amp;D?</text>'
    '<text start="62" dur="4">Two\nlines.</text></transcript>',
}


@pytest.mark.parametrize("name", FILES)
def test_each_format_gives_the_same_cues(rows, name):
    assert rows(name, FILES[name]) == SAID


@pytest.mark.parametrize("start", [b"10000000", b"00000000"])
def test_ebu_stl_counts_from_the_programme_and_has_no_comments(rows, start):
    content = stl(
        ((0, 0, 0, 0, 0, 0, 0, 8), 0, b"Programme 12"),
        ((10, 0, 0, 10, 10, 0, 4, 0), 0, b"Caf\xc2e\x8aopen"),
        ((10, 0, 5, 0, 10, 0, 6, 0), 1, b"Check this"),
        ((10, 1, 2, 0, 10, 1, 6, 0), 0, b"Shut"),
        start=start,
    )
    assert rows("a.stl", content) == [(0.4, 4, "Café open", ""), (62, 66, "Shut", "")]


def test_words_and_speakers_inside_xml(rows):
    agent = '<metadata><ttm:agent xml:id="a"><ttm:name>Ana</ttm:name></ttm:agent></metadata>'
    body = '<p begin="1s" end="3s" ttm:agent="a">Good <span begin="1s">day</span></p>'
    assert rows("a.ttml", ttml(body, head=agent)) == [(1, 2, "Good", "Ana"), (2, 3, "day", "Ana")]
    rolling = '<p t="0" d="4000"><s>so</s><s t="500"> we</s></p><p t="2000" d="900"><s>go</s></p>'
    found = rows("a.srv3", f"<timedtext><body>{rolling}</body></timedtext>")
    assert [row[:3] for row in found] == [(0, 0.5, "so"), (0.5, 2, "we"), (2, 2.9, "go")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", "1\n00:00:01,000 - 00:00:02,000\nLost\n\n" + srt("Kept"), "line 2"),
        ("a.vtt", "WEBVTT\n\n0 --> 4\nLost\n\n" + srt("Kept"), "line 3"),
        ("a.sbv", "0:00:01.000,0:00:02.000\nKept\n\n0:00:03.000;0:00:04.000\nLost", "line 4"),
        ("a.lrc", "[00:01.00]Kept\n[0x:02.00]Lost", "line 2"),
        ("a.ass", "[Events]\nDialogue: 0,soon,0:00:04.00,,,0,0,0,,Lost", "line 2"),
        ("a.ttml", ttml(paragraphs("soon", 4, 62, 66)), "soon"),
        ("a.stl", stl(((0,) * 8, 0, b"a"))[:-9], "cut off"),
        ("a.stl", "solid cube", "3D"),
    ],
    ids=range(8),
)
def test_a_cue_that_cannot_be_read_is_never_dropped(saved, name, content, cause):
    with pytest.raises(CuefuseError, match=f"{name}.*{cause}"):
        read_transcript(saved(name, content))


def test_teams_wrote_milliseconds_without_leading_zeros(rows):
    assert rows("a.vtt", "WEBVTT\n\n0:1:2.90 --> 0:1:6.5\nHi")[0][:2] == (62.09, 66.005)
    assert rows("a.vtt", "WEBVTT\n\n0:01:02.90 --> 0:01:06.5\nHi")[0][:2] == (62.9, 66.5)


def test_only_real_tags_are_markup(rows):
    text = "if x < 3 then List<String> a<b and c>d {so}"
    assert rows("a.srt", srt(f'<font color="red"><I>{text}</I></font>'))[0][2] == text


@pytest.mark.parametrize("mark", ["<u>{}</u>", '<font color="#0f0">{}</font>'])
def test_a_line_is_given_once_however_many_of_its_words_are_highlighted(rows, mark):
    line = [f"{mark.format('Go')} on.", "Go on.", f"Go {mark.format('on.')}"]
    found = rows("a.srt", srt(*line, *line, mark.format("No."), mark.format("No.")))
    assert [row[:3] for row in found] == [(0, 3, "Go on."), (3, 6, "Go on."), (6, 7, "No."), (7, 8, "No.")]


def test_cues_of_single_tokens_are_joined_into_words(rows):
    assert [row[2] for row in rows("a.srt", srt(" The", " green", "house", " is", " cold", "."))] == [
        *("The", "greenhouse", "is", "cold.")
    ]


@pytest.mark.parametrize(
    ("cues", "speakers"),
    [
        (["Ana Reed: One", "ben's iPad: Two", "Ana Reed: Three"], ["Ana Reed", "ben's iPad", "Ana Reed"]),
        (
            ["Ana: One", "Two", "Three", "Ben: Four", "Five", "Ana: Six", "Seven"],
            ["Ana"] * 3 + ["Ben"] * 2 + ["Ana"] * 2,
        ),
        (["[SPEAKER_00]: One", "[SPEAKER_01]: Two"], ["SPEAKER_00", "SPEAKER_01"]),
        (["(speaker 0) One", "(speaker 1) Two"], ["speaker 0", "speaker 1"]),
        (["张三：One", "李四：Two", "张三：Three"], ["张三", "李四", "张三"]),
    ],
)
def test_a_name_before_a_colon_is_the_speaker(rows, tmp_path, cues, speakers):
    found = rows("a.srt", srt(*cues))
    assert [row[2:] for row in found] == list(
        zip(["One", "Two", "Three", "Four", "Five", "Six", "Seven"], speakers, strict=False)
    )
    assert f"\n{speakers[-1]}: " in render(read_transcript(tmp_path / "a.srt"), "srt")


@pytest.mark.parametrize(
    "cues",
    [["Warning: hot"], ["Step 1: mix", "Step 2: bake"], ["She said: no", "At 10:30", "Fine", "REPORTER: Yes", "So"]],
)
def test_other_colons_are_speech(rows, cues):
    assert [row[2:] for row in rows("a.srt", srt(*cues))] == [(cue, "") for cue in cues]
