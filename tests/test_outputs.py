"""One rule for every writer: a rerun replaces its own unedited result, and nothing else goes unasked."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import cuefuse
from cuefuse import CuefuseError, Segment, Segments
from cuefuse.io.outputs import Outputs
from cuefuse.testing import write_show, write_shows
from tests.engine import toys
from tests.engine.conftest import TOY_YAML
from tests.synthetic import tone, write_sound

TOY = "--plugin toys.py -j 1"
EVEN = "-p equal_spacing"
# Each command, the same on other inputs, and the name of its output.
COMMANDS = {
    "segment": (f"segment shows/show0.vtt {EVEN} -o", ("show0", "show1"), "out.csv"),
    "extract": ("extract shows/show0.vtt words -o", ("words", "caption_gaps"), "out.csv"),
    "convert": ("convert shows/show0.vtt -o", ("show0", "show1"), "out.srt"),
    "search": (f"search rain shows --views views.yaml {EVEN} -j 1 -o", ("rain", "votes"), "out.csv"),
    "similar": (f"similar shows/show0.vtt shows --views views.yaml {EVEN} -j 1 -o", ("show0", "show1"), "out.csv"),
    "cluster": (f"cluster shows --views views.yaml {EVEN} -j 1 -o", ("shows", "shows/show1.vtt"), "out.json"),
    "train": (f"train shows -p mine.yaml {TOY} -o", ("shows", "shows/show1.vtt"), "out.cuefuse"),
    "tune": ("tune table.csv -p table.yaml -g C=1,9 --folds 2 -o", ("table.csv", "other.csv"), "out.yaml"),
    "compare": (
        "compare table.csv -p table.yaml --no-variants --holdout 0.5 -o",
        ("table.csv", "other.csv"),
        "out.html",
    ),
    "predict": ("predict table.csv -m table.cuefuse -o", ("table.csv", "other.csv"), "out.csv"),
    "review": (f"review shows/show0.vtt {EVEN} --html", ("show0", "show1"), "out.html"),
    "new-pipeline": ("new-pipeline equal_spacing -o", ("equal_spacing", "longest_pauses"), "out.yaml"),
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_shows(folder / "shows", 3)
    write_sound(folder / "tone.wav", tone(1))
    shutil.copy(toys.__file__, folder)
    for name, text in {
        "shows/index.csv": "id,group\nshow0,a\n",
        "shows/show0.mine.csv": "time,value\n0,1\n1,2\n",
        "base.yaml": TOY_YAML,
        "mine.yaml": "extends: base.yaml\n",
        "views.yaml": "combiner: mean\nviews: {terms: {track: words, search: 1, similar: 1, same: 0.5}}\n",
        "table.yaml": "table: {modalities: {sound: x}}\nfusion: {early: {classifier: logistic}}\n",
        "table.csv": "label,x\n" + "".join(f"{'ab'[n % 2]},{n % 2 + n / 30}\n" for n in range(40)),
    }.items():
        (folder / name).write_text(text)
    shutil.copy(folder / "table.csv", folder / "other.csv")
    cuefuse.train(folder / "table.csv", pipeline=folder / "table.yaml").save(folder / "table.cuefuse")
    return folder


@pytest.fixture
def run(project, tmp_path, monkeypatch, cli):
    """Runs a command line in a copy of the project."""
    monkeypatch.chdir(shutil.copytree(project, tmp_path / "project"))
    return lambda line: cli(*line.split())


def refused(run, line, path, message):
    before = Path(path).read_bytes()
    done = run(line)
    return done.status == 1 and message in done.err and not done.out and Path(path).read_bytes() == before


@pytest.mark.parametrize(("command", "other", "name"), COMMANDS.values(), ids=COMMANDS)
def test_only_a_rerun_replaces_a_file_unasked(run, command, other, name):
    line, path = f"{command} {name}", Path(name)
    path.write_text("precious")
    assert refused(run, line, path, "--overwrite")
    assert run(f"{line} --overwrite").status == 0 and path.read_bytes() != b"precious"
    assert run(line).status == 0
    assert refused(run, line.replace(*other, 1), path, "--overwrite")
    path.write_bytes(path.read_bytes().swapcase())  # an edit that keeps the size
    assert refused(run, line, path, "--overwrite")
    Path("tone.wav").replace(path)  # media, whatever its name
    assert refused(run, f"{line} --overwrite", path, "is sound or video")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *(
            (f"train shows -p mine.yaml {TOY}", name)
            for name in ("mine.yaml", "base.yaml", "toys.py", "shows/index.csv", "shows/show1.chapters.csv")
        ),
        (f"segment shows/show0.vtt {EVEN} -f csv", "shows/show0.vtt"),
        ("extract shows/show0.vtt mine --set extractors.features.file=mine -f csv", "shows/show0.mine.csv"),
        (f"search rain shows --views views.yaml {EVEN}", "views.yaml"),
        ("predict table.csv -m table.cuefuse", "table.cuefuse"),
        ("train table.csv -p table.yaml", "table.csv"),
        ("new-pipeline mine.yaml --plugin toys.py", "base.yaml"),
    ],
)
def test_an_input_is_never_replaced_under_any_name(run, command, name):
    Path("soft").symlink_to(name)
    Path("hard").hardlink_to(name)
    for output in (name, "soft", "hard"):
        assert refused(run, f"{command} -o {output} --overwrite", name, "is an input")


def test_cut_takes_overwrite_and_keeps_its_inputs(run):
    Path("tone.chapters.csv").write_text("start,end,title\n0,1,A\n")
    Path("copy.mka").write_text("precious")
    assert refused(run, "cut tone.wav -o copy.mka", "copy.mka", "--overwrite")
    assert run("cut tone.wav -o copy.mka --overwrite").status == run("cut tone.wav -o copy.mka").status == 0
    Path("link.mka").symlink_to("base.yaml")
    assert refused(run, "cut tone.wav -p mine.yaml --plugin toys.py -o link.mka --overwrite", "base.yaml", "an input")


def test_demo_keeps_a_page_that_is_not_its_own(run):
    Path("bulletin.html").write_text("precious")
    assert refused(run, "demo -o .", "bulletin.html", "--overwrite") and not Path("bulletin.mp4").exists()


def test_review_pages_never_take_the_place_of_media(run):
    assert refused(run, f"review shows/show0.vtt {EVEN} --html tone.wav --overwrite", "tone.wav", "is sound or video")
    assert refused(run, f"review shows {EVEN} --html tone.wav --overwrite", "tone.wav", "is not a folder")
    Path("out.html.media").write_text("precious")
    assert refused(run, f"review tone.wav {EVEN} --html out.html", "out.html.media", "--overwrite")


def test_a_folder_run_resumes_with_other_settings_but_stops_at_an_edit(run, empty_cache):
    assert run(f"segment shows/show0.vtt {EVEN} -o out").status == 0
    assert run("cache clear --transcripts").status == 0
    assert run(f"segment shows {EVEN} -j 1 --count 2 -o out").status == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["show0.csv", "show1.csv", "show2.csv"]
    Path("out/show2.csv").write_text("edited")
    assert refused(run, f"segment shows {EVEN} -j 1 --count 3 -o out", "out/show0.csv", "out/show2.csv: exists")


@pytest.mark.parametrize("name", ["talk.srt", "talk.vtt", "talk.json", "talk.chapters.csv"])
def test_a_result_is_not_taken_for_the_transcript(run, name):
    Path("talk.en.vtt").write_bytes(Path("shows/show0.vtt").read_bytes())
    Path("tone.wav").rename("talk.wav")
    for _ in range(2):
        assert run(f"segment talk.wav {EVEN} -o {name}").status == 0
        assert cuefuse.Recording.from_path("talk.wav").transcript.name == "talk.en.vtt"


def test_a_rerun_does_not_read_the_words_that_it_wrote(run):
    Path("tone.wav").rename("shows/show0.wav")
    Path("shows/show0.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nMisheard.\n")
    assert run("extract shows/show0.wav words -o shows/show0.srt").status == 0
    Path("shows/show0.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nCorrected.\n")
    assert run("extract shows/show0.wav words -o shows/show0.srt").status == 0
    assert "Corrected." in Path("shows/show0.srt").read_text()


def test_without_its_record_a_result_is_kept(run, monkeypatch):
    monkeypatch.setenv("CUEFUSE_STATE", "tone.wav/state")  # cannot be written, even by root
    line = "convert shows/show0.vtt -o out.srt"
    done = run(line)
    assert done.status == 0 and "CUEFUSE_STATE" in done.err
    assert refused(run, line, "out.srt", "--overwrite")


def test_streams_are_written_to_and_stay_what_they_are(run):
    assert run(f"segment shows/show0.vtt {EVEN} -o /dev/null").status == 0 and Path("/dev/null").is_char_device()
    command = [sys.executable, "-m", "cuefuse", "convert", "shows/show0.chapters.csv", "-o", "/dev/stdout"]
    subprocess.run(["sh", "-c", '{ echo before; "$@"; echo after; } > log', "sh", *command], check=True)
    assert Path("log").read_text() == f"before\n{Path('shows/show0.chapters.csv').read_text()}after\n"


def test_a_link_is_written_through_and_permissions_are_kept(tmp_path):
    (link := tmp_path / "link").symlink_to(target := tmp_path / "target")
    target.touch(0o600)
    Outputs("a", overwrite=True).write(link, "new")
    assert link.is_symlink() and target.read_text() == "new" and target.stat().st_mode & 0o777 == 0o600


def test_an_edit_made_during_the_work_is_kept(tmp_path):
    Outputs("a").write(path := tmp_path / "out", "first")
    with pytest.raises(CuefuseError, match="--overwrite"), Outputs("a").replacing(path) as scratch:
        scratch.write_text("second")
        path.write_text("edited")
    assert path.read_text() == "edited" and list(tmp_path.iterdir()) == [path]


def test_parallel_reruns_all_succeed_and_of_different_runs_one_does(tmp_path):
    def succeeds(command, name, number):
        try:
            Outputs(command).write(tmp_path / name, "x" * number)
        except CuefuseError:
            return False
        return True

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda number: succeeds("same", "a", number), range(60)))
        assert sum(pool.map(lambda number: succeeds(f"command {number}", "b", number), range(60))) == 1


def test_python_follows_the_same_rule(run):
    model, labels = cuefuse.Pipeline.load("equal_spacing").model, cuefuse.read_labels("shows/show0.chapters.csv")
    for path, save in {
        "a.csv": lambda path, **options: cuefuse.write(labels, path, **options),
        "a.cuefuse": model.save,
        "a.yaml": model.pipeline.save,
        "a.html": lambda path, **options: cuefuse.write_review_page("shows/show0.vtt", path, model=model, **options),
    }.items():
        Path(path).write_text("precious")
        with pytest.raises(CuefuseError, match="overwrite=True"):
            save(path)
        save(path, overwrite=True)
        save(path)
    with pytest.raises(CuefuseError, match="overwrite=True"):
        cuefuse.write(Segments([Segment(0, 1)], meta={"recording": "another"}), "a.csv")
    with pytest.raises(CuefuseError, match="is an input"):
        cuefuse.Model.load("a.cuefuse").save("a.cuefuse", overwrite=True)
    with pytest.raises(CuefuseError, match="is an input"):
        cuefuse.write(labels, "shows/show0.chapters.csv", overwrite=True)


def test_two_files_of_one_stem_each_get_a_result(run):
    write_sound(Path("tone.flac"), tone(2))
    write_show(".", "tone", seed=0)
    assert run(f"segment tone.wav tone.flac tone.vtt {EVEN} -j 1 -o out").status == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["tone.flac.csv", "tone.wav.csv"]
