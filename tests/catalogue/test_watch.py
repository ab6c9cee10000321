import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import av
import pytest

import cuefuse
from cuefuse.apps.retrieval import summary
from cuefuse.testing import write_show
from tests.synthetic import shot, write_video

PIPELINE = "equal_spacing"
FRAGILE_DECODER = """
import os, signal, av
from cuefuse import Extractor

class Idle(Extractor):
    name = "idle"
    provides = wants = extract = lambda *_: []

def opened(file, *arguments, real=av.open, **options):
    if file.read(5) == b"crash":
        os.kill(os.getpid(), signal.SIGKILL)
    file.seek(0)
    return real(file, *arguments, **options)

av.open = opened
"""

pytestmark = pytest.mark.usefixtures("interruptible")


@contextmanager
def watching(folder, results, plugin):
    """Yields a function that waits until the watcher has said something, and returns all that it has said."""
    arguments = "segment", folder, "--watch", "--settle", 1.5, "-p", PIPELINE, "-f", "csv", "-o", results, "-j", 1
    arguments += "--plugin", plugin
    with (log := results.with_suffix(".log")).open("w") as errors:
        watcher = subprocess.Popen([sys.executable, "-m", "cuefuse", *map(str, arguments)], stderr=errors)

    def said(text):
        deadline = time.monotonic() + 300
        while text not in log.read_text():
            assert watcher.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.05)
        return log.read_text()

    try:
        said("Watching")
        yield said
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(60) == 130 and "Traceback" not in log.read_text()
    finally:
        watcher.kill()


def test_captures_are_taken_once_when_whole_across_a_crash_and_a_restart(cli, tmp_path, monkeypatch):
    (folder := tmp_path / "captures").mkdir()
    results, whole = tmp_path / "results", write_video(tmp_path / "whole.ts", shot(1, 8, fps=5), fps=5).read_bytes()
    (plugin := tmp_path / "fragile.py").write_text(FRAGILE_DECODER)
    with watching(folder, results, plugin) as said:
        (folder / "broken.mp4").write_text("crash")
        with (folder / "live.ts").open("wb", buffering=0) as capture:
            for first in range(0, len(whole), step := len(whole) // 40):
                capture.write(whole[first : first + step])
                time.sleep(0.1)
                assert not (results / "live.csv").exists()
        said("live: done")
        assert cuefuse.read_labels(results / "live.csv")[-1].end == pytest.approx(8, abs=0.3)
        write_show(folder / "later", "show", seed=0)
        said("later/show: done")
        write_show(folder, "next", seed=1)  # its turn comes after the others are indexed
        log = said("next: done")
        assert (log.count("broken.mp4"), log.count("done at")) == (1, 3)
    with monkeypatch.context() as patch:
        patch.setattr(av, "open", av.open)  # so that the plugin's change is undone
        patch.setattr(summary, "summary", lambda *_: pytest.fail("the watcher did not index it"))
        assert "Football" in cli("search", "football", folder / "later", "-p", PIPELINE, "--plugin", plugin).out
    (results / "live.csv").write_text("edited")
    (results / "next.csv").unlink()
    with watching(folder, results, plugin) as said:
        assert (log := said("next: done")).count("done at") == log.count("broken.mp4: its worker crashed") == 1
    assert (results / "live.csv").read_text() == "edited"


def test_search_leaves_out_a_capture_that_is_still_growing(cli, tmp_path):
    write_show(tmp_path, "show", seed=0)
    grow = f"import time\nwhile True: open({str(tmp_path / 'live.ts')!r}, 'ab').write(b'G'); time.sleep(0.02)"
    with subprocess.Popen([sys.executable, "-S", "-c", grow]) as recorder:
        try:
            while not (tmp_path / "live.ts").exists():
                time.sleep(0.02)
            done = cli("search", "football", tmp_path, "-p", PIPELINE, "-j", 1)
        finally:
            recorder.kill()
    assert done.status == 0 and "Football" in done.out and "live.ts: is still being written" in done.err


def test_wrong_options_are_refused_before_the_wait(cli, tmp_path):
    watch = "segment", "--watch", "-p", PIPELINE
    assert "not a folder" in cli(*watch, write_show(tmp_path, "show", seed=0)).err
    assert "name a folder" in cli(*watch, tmp_path, "-f", "csv").err
    assert "name pattern" in cli(*watch, tmp_path, "--name-pattern", "{chanel}").err
