"""Whatever a file holds, a reader gives a result or an error that names the file."""

import json
import random
from functools import partial

import pytest

from cuefuse import CuefuseError, Segment, Segments, Text, read_labels, read_text, read_transcript, render
from cuefuse.io.exchange.writing import writer_for
from tests.formats import test_documents, test_markers, test_recognisers, test_subtitles

SEGMENTS = Segments([Segment(0, 20, "story", 'A "b"'), Segment(20, 40.5, "commercial"), Segment(40.5, 70, title="c")])
WORDS = Text([0, 0.5, 3], [0.4, 1, 3.5], ["one", "two.", "three"], ["A", "A", "B"])
FORMATS = [
    "csv",
    "json",
    "vtt",
    "youtube",
    "podcast",
    "ffmetadata",
    "edl",
    "otio",
    "audacity",
    "textgrid",
    "elan",
    "rttm",
]
JUNK = [
    *'"\\\n\t ,;:.-<>{}[]&#=0\0é٣²',
    "",
    "9" * 400,
    "1e999",
    "nan",
    "-->",
    "null",
    "\n\n",
    "&#99999999999;",
    "\\ud800",
]
OTHERS = {
    "a.scc": "Scenarist_SCC V1.0\n\n00:00:01:00\t9420 9470 c1c2 9220 9421 942f\n\n00:00:03;00\t9425 94ad c1c2 942c\n",
    "a.txt": "FILE PROCESSING COMPLETE 1000 FRAMES AT 2997\n---\n250\t500\n",
    "a.csv": "Show\nStart;Duration;Title\n0:00;1.000,5;a\n1h;5 %;b\n",
}


def samples():
    yield from ((f"a{writer_for(f, {}).suffix}", lambda f=f: render(SEGMENTS, f), read_labels) for f in FORMATS)
    yield from ((f"a.{f}", lambda f=f: render(WORDS, f), read_transcript) for f in ("vtt", "srt", "json"))
    for name, text in OTHERS.items():
        yield name, lambda text=text: text, read_transcript if name == "a.scc" else read_labels


@pytest.mark.parametrize(("name", "sample", "read"), list(samples()))
def test_fuzzed_files(name, sample, read, tmp_path, rounds=120):
    rng, path, clean = random.Random(name), tmp_path / name, sample()
    for _ in range(rounds):
        text = clean
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(JUNK) + text[at + rng.choice([0, 0, 1, 3, 30, 10_000]) :]
        path.write_text(text)
        try:
            render(read(path), "csv").encode()
        except CuefuseError as error:
            assert str(error).startswith(str(path))


def test_fuzzed_files_of_other_tools(tmp_path):
    transcripts = test_subtitles.FILES | {"a.txt": test_documents.turns("{name} {m}\n{text} [{h}] so.")}
    transcripts |= {
        f"{name}.json": json.dumps(each) for name, each in test_recognisers.DOCUMENTS.items() if name != "aws"
    }
    for files, read in ((transcripts, read_transcript), (test_markers.FILES, partial(read_labels, frame_rate=25))):
        for name, text in files.items():
            if isinstance(text, str):
                test_fuzzed_files(name, lambda text=text: text, read, tmp_path, rounds=25)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.eaf",
            '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>',
        ),
        ("a.eaf", '<!DOCTYPE a [<!ENTITY a SYSTEM "beside.txt">]><ANNOTATION_DOCUMENT>&a;</ANNOTATION_DOCUMENT>'),
        ("a.json", "[" * 100_000),
        ("a.otio", "[" * 100_000),
        ("a.TextGrid", '"ooTextFile" "TextGrid" 0 1 <exists> 1e300'),
    ],
    ids=["entity bomb", "outside entity", "deep json", "deep otio", "endless tiers"],
)
def test_bombs_are_refused(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(CuefuseError, match=name):
        read_labels(tmp_path / name)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    (tmp_path / "a.vtt").write_bytes(b"x" * (2**20 + 1))
    with pytest.raises(CuefuseError, match="limit of 1 MB"):
        read_text(tmp_path / "a.vtt", limit=2**20)
