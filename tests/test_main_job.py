"""The main job, end to end, with real decoding and real Whisper."""

import csv
import io
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuefuse
from cuefuse.demo import BULLETIN
from cuefuse.testing import write_show
from tests.synthetic import silence, tone, write_sound

TINY = "extractors.whisper.model=tiny"
TRUTH = cuefuse.read_labels(BULLETIN.with_suffix(".chapters.csv"))
# Python's own audit hook sees every connection and name look-up that the libraries' Python code makes.
UNPLUGGED = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("connection:", arguments, file=sys.stderr)
        raise OSError("no network")
sys.addaudithook(refuse)
from cuefuse.cli.main import main
main()
"""


def unplugged(*arguments):
    return subprocess.run([sys.executable, "-c", UNPLUGGED, *map(str, arguments)], capture_output=True, text=True)


def found_share(segments):
    return cuefuse.boundary_counts(TRUTH, segments, tolerance=5).recall


def test_demo_segments_the_bulletin_and_keeps_corrections(cli, tmp_path):
    done = cli("demo", "-o", tmp_path)
    assert done.status == 0 and "commercial" in done.out and "using the news preset" in done.err
    assert (tmp_path / "bulletin.html").stat().st_size > 10_000
    (tmp_path / "bulletin.chapters.csv").write_text("start,end,label\n0,60,story\n")
    assert cli("demo", "-o", tmp_path).out == done.out
    assert (tmp_path / "bulletin.chapters.csv").read_text().count("\n") == 2


def test_media_alone_becomes_titled_stories_with_no_connection_opened(cli, tmp_path, empty_cache):
    assert cli("download", "-p", "news", "--set", TINY).status == 0
    media = shutil.copy(BULLETIN, tmp_path / "-evening: 'news', 新闻.mp4")
    done = unplugged("segment", media, "-f", "csv", "--set", TINY)
    assert done.returncode == 0 and "connection" not in done.stderr
    (tmp_path / "found.csv").write_text(done.stdout)
    segments = cuefuse.read_labels(tmp_path / "found.csv")
    assert segments.cover(segments[-1].end) and segments[-1].end == pytest.approx(TRUTH[-1].end, abs=0.2)
    assert all(segment.title for segment in segments) and found_share(segments) >= 0.75


def test_no_network_on_first_use_says_what_to_do(tmp_path, monkeypatch, empty_cache):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "no weights"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = unplugged("segment", write_show(tmp_path, "show", seed=0))
    assert done.returncode == 1 and "cuefuse download" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("modality", ["picture", "sound", "words"])
def test_news_answers_with_a_modality_taken_away(modality):
    segments = cuefuse.segment(BULLETIN, pipeline="news", overrides={"without": [modality]})
    assert found_share(segments) >= 0.5 and len(segments) <= 2 * len(TRUTH)


@pytest.mark.parametrize("sound", [tone(1), silence(40)], ids=["one second", "silence"])
def test_a_recording_with_nothing_in_it_is_one_segment(cli, tmp_path, sound):
    write_sound(tmp_path / "empty.wav", sound)
    (row,) = csv.DictReader(io.StringIO(cli("segment", tmp_path / "empty.wav", "-f", "csv", "--set", TINY).out))
    assert (float(row["start"]), float(row["end"])) == (0, pytest.approx(len(sound) / 16_000, abs=0.05))


@pytest.fixture(scope="module")
def segmenter():
    return cuefuse.Segmenter()


cues = st.lists(
    st.tuples(st.integers(0, 3000), st.integers(0, 900), st.text("abc DE.?中文>", max_size=60)), min_size=1, max_size=40
)


@given(cues=cues, count=st.none() | st.integers(1, 8), shortest=st.none() | st.integers(0, 400))
def test_segments_are_gapless_and_inside_the_recording(segmenter, tmp_path_factory, cues, count, shortest):
    rows = sorted([(0, 10, "Good evening, and welcome."), *cues])
    words = cuefuse.Text([s / 10 for s, _, _ in rows], [(s + n) / 10 for s, n, _ in rows], [text for *_, text in rows])
    path = tmp_path_factory.mktemp("any") / "talk.vtt"
    path.write_text(cuefuse.render(words, "vtt"))
    recording, controls = cuefuse.Recording.from_path(path), cuefuse.Controls(count=count, shortest=shortest)
    segments = segmenter.segment(recording, controls=controls)
    assert segments.cover(cuefuse.read_transcript(path).ends.max()) and all(
        s.duration > 0 and s.title for s in segments
    )


def test_a_full_disk_is_named_and_the_old_file_is_kept(cli, tmp_path, monkeypatch):
    show, output = write_show(tmp_path, "show", seed=0), tmp_path / "out" / "show.csv"
    assert cli("segment", show, "-o", output).status == 0
    before = output.read_text()
    # The limit on a file's size makes writes fail part-way, as a full disk does. -B spares bytecode that fate.
    script = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)); import cuefuse.__main__"
    command = [sys.executable, "-B", "-c", script, "segment", show, "-o", output]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "show.csv: cannot be written" in done.stderr and "Traceback" not in done.stderr
    assert output.read_text() == before and list(output.parent.iterdir()) == [output]


def test_a_missing_extra_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = cli("segment", write_show(tmp_path, "show", seed=31), "--scheduler", "tcp://127.0.0.1:1")
    assert done.status == 1 and "pip install '.[cluster]'" in done.err


def test_a_written_out_preset_runs_as_the_preset_does(cli, tmp_path):
    show = write_show(tmp_path, "show", seed=0)
    assert cli("new-pipeline", "news", "-o", tmp_path / "mine.yaml").status == 0
    assert cli("segment", show, "-p", tmp_path / "mine.yaml").out == cli("segment", show, "-p", "news").out != ""


def test_the_cache_command_shows_and_clears(cli, tmp_path, empty_cache):
    cli("extract", write_show(tmp_path, "show", seed=0), "sentences")

    def tracks(*arguments):
        return next(int(line.split()[1]) for line in cli("cache", *arguments).out.splitlines() if line[:6] == "tracks")

    assert tracks() > 0 and tracks("clear") == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["segment", "show.vtt", "-p", "nwes"], "Did you mean 'news'?"),
        (["segment", "show.vtt", "-f", "cvs"], "Did you mean 'csv'?"),
        (["segment", "show.vtt", "--count", "0"], "count: should be greater than or equal to 1, not 0"),
        (["segment", "show.vtt", "-o", "show.chapters.csv"], "never written over"),
        (["segment", "show.vtt", "-o", "show.vtt"], "never written over"),
        (["segment", "show.vtt", "-m", "show.vtt"], "show.vtt: cannot be opened as a model"),
        (["predict", "show.chapters.csv", "-m", "show.vtt"], "show.vtt: cannot be opened as a model"),
        (["extract", "show.vtt", "words", "-m", "show.vtt"], "show.vtt: cannot be opened as a model"),
        (["extract", "show.vtt", "shots"], "show.vtt: has no 'shots'"),
        (["extract", "show.vtt", "shost"], "Did you mean 'shots'?"),
        (["train", "show.vtt", "-o", "model.cuefuse"], "name a pipeline"),
    ],
)
def test_a_mistake_gets_a_message(cli, tmp_path, monkeypatch, arguments, message):
    write_show(tmp_path, "show", seed=0)
    monkeypatch.chdir(tmp_path)
    done = cli(*arguments)
    assert done.status == 1 and message in done.err
