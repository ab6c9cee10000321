import shutil
import signal
import subprocess
import sys
import time

import pytest
from distributed import LocalCluster

from cuefuse.testing import write_show, write_shows

# Stands in for `hush`. It dies where a transcript says so: always, or once, while the marker file is there.
FRAGILE = """
import os, pathlib, signal, time
from tests.engine.toys import Hush

class Fragile(Hush):
    name = "fragile"
    def extract(self, inputs):
        text = " ".join(inputs.tracks["words"].texts)
        marker = pathlib.Path(__file__).with_name("marker")
        if "segfault" in text:
            os.kill(os.getpid(), signal.SIGKILL)
        if "outage" in text and marker.exists():
            marker.unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().extract(inputs)
"""


def saying(path, word):
    path.write_text(path.read_text().replace("The ", f"The {word} ", 1))


@pytest.fixture
def batch(tmp_path, toy_model, toy_file, cli, empty_cache):
    toy_model.save(tmp_path / "toy.cuefuse")
    (tmp_path / "fragile.py").write_text(FRAGILE)
    write_shows(tmp_path / "in", 3)
    write_show(tmp_path / "in" / "older", "show9", seed=9)

    def segment(out, *more):
        plugins = ["--plugin", toy_file, "--plugin", tmp_path / "fragile.py", "--set", "extractors.fragile=true"]
        return cli("segment", tmp_path / "in", "-m", tmp_path / "toy.cuefuse", "-o", tmp_path / out, *plugins, *more)

    return segment


def written(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.csv")}


def test_bad_files_and_crashes_are_listed_at_the_end_and_stop_nothing(batch, tmp_path):
    (tmp_path / "in" / "bad.mp4").write_text("not a film")
    saying(tmp_path / "in" / "show1.vtt", "segfault")
    done = batch("out", "--jobs", 2)
    assert done.status == 1 and "2 of 5 recordings failed" in done.err
    assert "bad.mp4" in done.err and "show1.vtt: its worker crashed" in done.err
    assert sorted(written(tmp_path / "out")) == ["older/show9.csv", "show0.csv", "show2.csv"]


def test_a_cluster_gives_the_same_results_though_a_worker_is_killed(
    batch, tmp_path, empty_cache, toy_yaml, toy_file, cli
):
    saying(tmp_path / "in" / "show1.vtt", "outage")
    assert batch("local", "--jobs", 1).status == 0
    train = ["train", tmp_path / "in", "-p", toy_yaml, "--plugin", toy_file, "-o"]
    assert cli(*train, tmp_path / "local.cuefuse").status == 0
    shutil.rmtree(empty_cache)
    (tmp_path / "marker").touch()
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        assert batch("cluster", "--scheduler", cluster.scheduler_address).status == 0
        assert cli(*train, tmp_path / "cluster.cuefuse", "--scheduler", cluster.scheduler_address).status == 0
    assert not (tmp_path / "marker").exists()
    assert written(tmp_path / "cluster") == written(tmp_path / "local") != {}
    assert (tmp_path / "cluster.cuefuse").read_bytes() == (tmp_path / "local.cuefuse").read_bytes()


STALLING = """
import pathlib, time
import cuefuse

class Stalling(cuefuse.Extractor):
    name = "stalling"
    def provides(self): return [cuefuse.Gives("steps", cuefuse.Points, "words")]
    def wants(self): return []
    def extract(self, inputs):
        log = pathlib.Path(__file__).with_name("log")
        def step(chunk):
            with log.open("a") as file:
                print(chunk, file=file)
            time.sleep(60 if log.read_text().split() == ["0", "1", "2"] else 0)
            return cuefuse.Points([chunk])
        return {"steps": cuefuse.Points.join([inputs.checkpoint(i, lambda: step(i)) for i in range(4)])}
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_goes_on_after_an_interruption(stop, tmp_path, shows, cli, empty_cache, interruptible):
    (tmp_path / "stalling.py").write_text(STALLING)
    (log := tmp_path / "log").touch()
    arguments = ["extract", shows / "show0.vtt", "steps", "--plugin", tmp_path / "stalling.py"]
    with subprocess.Popen([sys.executable, "-m", "cuefuse", *arguments], stderr=subprocess.PIPE, text=True) as process:
        while len(log.read_text().split()) < 3 and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(stop)
        assert process.wait(30) in (130, -signal.SIGKILL) and "Traceback" not in process.stderr.read()
    assert len(cli(*arguments).out.splitlines()) == 5
    assert log.read_text().split() == ["0", "1", "2", "2", "3"]


def test_a_rerun_skips_finished_files_even_when_their_tracks_were_dropped(batch, tmp_path, empty_cache):
    assert batch("first", "--jobs", 1).status == 0
    shutil.rmtree(empty_cache / "tracks")
    assert batch("second", "--jobs", 1).status == 0
    assert written(tmp_path / "second") == written(tmp_path / "first") and not (empty_cache / "tracks").exists()
    write_show(tmp_path / "in", "show0", seed=77)
    batch("third", "--jobs", 1)
    changed = written(tmp_path / "third").items() - written(tmp_path / "first").items()
    assert [name for name, _ in changed] == ["show0.csv"]
