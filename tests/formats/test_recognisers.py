"""The JSON and tables of speech recognisers."""

import pytest

from cuefuse import CuefuseError, extract, read_transcript, render

WORDS = [(0.5, 1, "Rain"), (1, 1.5, "fell."), (62, 62.5, "Why?")]
ALL = "Rain fell. Why?"


def each(make):
    return [make(start, end, word) for start, end, word in WORDS]


def bare(word):
    return word.rstrip(".?")


def with_marks(make, mark):
    return [part for s, e, w in WORDS for part in [make(s, e, bare(w)), *([mark(e, w[-1])] if w != bare(w) else [])]]


def google(**more):
    return each(lambda s, e, w: {"startTime": f"{s}s", "endTime": f"{e}s", "word": w, **more})


DOCUMENTS = {
    "assemblyai": {"text": ALL, "words": each(
        lambda s, e, w: {"text": w, "start": s * 1e3, "end": e * 1e3, "speaker": "0"}
    )},
    "deepgram": {"results": {"channels": [{"alternatives": [{"transcript": ALL, "words": each(
        lambda s, e, w: {"word": bare(w).lower(), "punctuated_word": w, "start": s, "end": e, "speaker": 0}
    )}]}]}},
    "aws": {"results": {
        "transcripts": [{"transcript": "long " * 60_000}],
        "speaker_labels": {"segments": [{"start_time": "0.5", "speaker_label": "0"}]},
        "items": with_marks(
            lambda s, e, w: {"start_time": str(s), "end_time": str(e), "alternatives": [{"content": w}]},
            lambda _, mark: {"type": "punctuation", "alternatives": [{"content": mark}]},
        ),
    }},
    "google": {"results": [
        {"alternatives": [{"transcript": "Rain fell.", "words": google()[:2]}], "resultEndTime": "2s"},
        {"alternatives": [{"transcript": " Why?", "words": google()[2:]}]},
        {"alternatives": [{"words": google(speakerTag=0)}]},
    ]},
    "speechmatics": {"results": with_marks(
        lambda s, e, w: {"start_time": s, "end_time": e, "alternatives": [{"content": w, "speaker": "0"}]},
        lambda e, mark: {"type": "punctuation", "start_time": e, "end_time": e, "alternatives": [{"content": mark}]},
    )},
    "rev": {"monologues": [{"speaker": 0, "elements": with_marks(
        lambda s, e, w: {"type": "text", "value": w, "ts": s, "end_ts": e},
        lambda _, mark: {"type": "punct", "value": mark},
    )}]},
    "openai": {
        "words": each(lambda s, e, w: {"word": bare(w), "start": s, "end": e, "speaker": "0"}),
        "segments": [{"start": 0, "end": 2, "text": " Rain fell."}, {"start": 62, "end": 63, "text": " Why?"}],
    },
    "azure": {"phrases": [{"offsetMilliseconds": 500, "text": ALL, "speaker": 0, "words": each(
        lambda s, e, w: {"text": w, "offsetMilliseconds": s * 1e3, "durationMilliseconds": (e - s) * 1e3}
    )}]},
    "podlove": each(lambda s, e, w: {"start_ms": s * 1e3, "end_ms": e * 1e3, "speaker": "7", "voice": "0", "text": w}),
    "durations": each(lambda s, e, w: {"text": w, "start": s, "duration": e - s, "speaker": "0"}),
    "hugging face": {"chunks": each(lambda s, e, w: {"timestamp": [s, e], "text": f" {w}", "speaker": "0"})},
}  # fmt: skip


@pytest.mark.parametrize("service", DOCUMENTS)
def test_each_service_gives_the_same_words(rows, service):
    assert rows("a.json", DOCUMENTS[service]) == [(*word, "0") for word in WORDS]


def test_youtube_words_end_when_the_next_begin(rows):
    events = [
        {"tStartMs": 0, "dDurationMs": 90_000, "id": 1},
        {"tStartMs": 500, "dDurationMs": 4000, "segs": [{"utf8": "so"}, {"utf8": " we", "tOffsetMs": 500}]},
        {"tStartMs": 1990, "aAppend": 1, "segs": [{"utf8": "\n"}]},
        {"tStartMs": 2000, "dDurationMs": 900, "segs": [{"utf8": "go\n"}, {"utf8": "on"}]},
    ]
    assert [row[:3] for row in rows("a.json3", {"events": events})] == [(0.5, 1, "so"), (1, 2, "we"), (2, 2.9, "go on")]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Ferries didn't cost 3.5 million.", " Fer|ries| didn|'t| cost| 3|.5| million|."),
        ('¿Qué? Well-known, "she" said.', "Qué|Well|known|she|said"),
        ("今天用AI下雨。", "今|天|用|A|I|下|雨|。"),
        ("An edit came here, and then all the rest.", " An| and| then| all| the| rest."),
        ("", " green|house| is| cold"),
    ],
)
def test_words_are_spelled_as_in_the_running_text(saved, text, tokens):
    words = [{"word": token, "start": n / 4, "end": (n + 1) / 4} for n, token in enumerate(tokens.split("|"))]
    found = read_transcript(saved("a.json", {"segments": [{"start": 0, "end": 9, "text": text, "words": words}]}))
    assert len(found) > 1
    assert " ".join(render(found, "srt").split("\n")[2::4]) == (text or "greenhouse is cold")


def test_chinese_timed_by_the_character_makes_sentences_without_spaces(saved):
    said = "今天下午北京下了大雨。明天是晴天。"
    words = [{"word": character, "start": n / 4, "end": (n + 1) / 4} for n, character in enumerate(said)]
    path = saved("a.json", {"segments": [{"start": 0, "end": 5, "text": said, "words": words}]})
    assert extract(path, "sentences").texts == (said[:11], said[11:])


def test_a_cue_without_an_end_runs_to_the_next(rows):
    found = rows("a.json", {"segments": [{"startTime": 0, "body": "Rain."}, {"startTime": 20, "body": "Twelve signs"}]})
    assert [row[:2] for row in found] == [(0, 20), (20, 21)]


def test_whisper_cpp_may_split_a_character_among_its_tokens(rows):
    content = b'{"transcription": [{"offsets": {"from": 0, "to": 3000}, '
    content += b'"text": " caf\xc3\xa9", "tokens": [{"text": "\xc3"}]}]}'
    assert rows("a.json", content) == [(0, 3, "café", "")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "start\tend\ttext\n500\t4000\tRain fell all day.\n4500\t9000\tIt has stopped.\n"),
        ("a.csv", 'start,end,text\n500,4000," Rain fell all day."\n4500,9000," It has stopped."\n'),
        ("a.csv", "Start;End;Text\n0,5;4;Rain fell all day.\n0:04.5;9;It has stopped.\n"),
        (
            "a.json",
            [
                {"start": 500, "end": 4000, "text": "Rain fell all day."},
                {"start": 4500, "end": 9000, "text": "It has stopped."},
            ],
        ),
    ],
)
def test_times_without_a_unit_are_told_by_the_pace_of_speech(rows, name, content):
    assert rows(name, content) == [(0.5, 4, "Rain fell all day.", ""), (4.5, 9, "It has stopped.", "")]


def test_long_chapters_under_the_heading_text_stay_seconds(labels):
    expected = [(0, 1800, "story", "Intro"), (1800, 36000, "story", "The long middle")]
    assert labels("a.tsv", "start\tend\ttext\n0\t1800\tIntro\n1800\t36000\tThe long middle\n") == expected
    assert labels("a.json", [{"start": s, "end": e, "text": title} for s, e, _, title in expected]) == expected


def test_sparse_segments_in_whole_seconds_stay_seconds(rows):
    assert rows("a.json", {"segments": [{"start": 0, "end": 1800, "text": "Music"}]}) == [(0, 1800, "Music", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [('{"segments": [{"start": 1, "text": "a"},]}', "not valid JSON.*line 1"), ('{"a": 1}', "holds no transcript")],
)
def test_json_is_refused_for_its_real_cause(saved, content, cause):
    with pytest.raises(CuefuseError, match=cause):
        read_transcript(saved("a.json", content))
