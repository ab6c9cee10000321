import runpy
import sys
from pathlib import Path

import pytest

import cuefuse
from tests.synthetic import noise, shot, tone, write_video

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("name", ["boundaries", "spans"])
def test_the_recording_examples_find_what_they_label(name):
    assert runpy.run_path(EXAMPLES / f"{name}.py")["report"].f1 > 0.9


def test_the_clips_example_compares_sound_picture_and_their_fusions(tmp_path, monkeypatch, capsys):
    for number in range(2):
        write_video(tmp_path / f"hiss{number}.mp4", shot(1, 0.6, fps=5), fps=5, sound=noise(0.6, seed=number))
        write_video(tmp_path / f"beep{number}.mp4", shot(2, 0.6, fps=5), fps=5, sound=tone(0.6, 400 + 20 * number))
    rows = [f"{label}{number},{label},{number}" for label in ("hiss", "beep") for number in range(2)]
    (tmp_path / "index.csv").write_text("\n".join(["id,label,group", *rows]))
    monkeypatch.setattr(sys, "argv", ["clips.py", str(tmp_path)])
    reports = runpy.run_path(EXAMPLES / "clips.py", run_name="__main__")["comparison"].reports
    assert [report.figures["accuracy"] for report in reports.values()] == [1] * 4
    assert "picture alone" in capsys.readouterr().out


def test_the_table_example_gains_from_fusion():
    assert "alone" not in runpy.run_path(EXAMPLES / "table.py")["comparison"].rows()[0]["pipeline"]


def test_the_commercials_pipeline_is_sound():
    assert cuefuse.Pipeline.load(EXAMPLES / "tv_commercials.yaml").spec.table.positive == "1"
