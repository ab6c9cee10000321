"""Whatever changes a result changes its key, and nothing else does."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from safetensors.numpy import load_file, save_file

import cuefuse
import cuefuse_plugins
from cuefuse import Cache, Registry
from cuefuse.base.weights import PINNED
from cuefuse.extraction.keys import plugin_key
from cuefuse.testing import write_show
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL
from cuefuse_plugins.text.sentence_encoder import FILES

PLUGIN = """
import cuefuse

class Mark(cuefuse.Extractor):
    name = "mark"

    def provides(self):
        return [cuefuse.Gives("mark", cuefuse.Points, "words")]

    def wants(self):
        return []

    def extract(self, inputs):
        from helpers.times import (
            TIME,
        )
        return {"mark": cuefuse.Points([TIME])}
"""
WHISPER_KEY = """
import cuefuse
from cuefuse.extraction.keys import plugin_key
for name in ("whisper", "loudness"):
    print(plugin_key(cuefuse.Registry.installed().find(name).load()(), cuefuse.Registry.installed(), cuefuse.Cache()))
"""


def python(*arguments, path):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(path), *sys.path]), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True)


def whisper_key(model):
    return plugin_key(Registry.installed().find("whisper").load()(model=model), Registry.installed(), Cache())


def test_editing_a_plugins_helper_refreshes_its_tracks(tmp_path):
    (tmp_path / "mark.py").write_text(PLUGIN)
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers" / "times.py").write_text("from .constants import TIME")
    command = ["-m", "cuefuse", "extract", write_show(tmp_path, "show", seed=0), "mark", "-f", "csv"]
    for time in (1, 2):
        (tmp_path / "helpers" / "constants.py").write_text(f"TIME = {time}")
        row = python(*command, "--plugin", tmp_path / "mark.py", path=tmp_path).stdout.splitlines()[1]
        assert float(row.split(",")[0]) == time


@pytest.mark.parametrize("place", ["checkout", "site-packages"])
def test_an_edited_built_in_is_run_again_but_an_upgrade_keeps_transcripts(tmp_path, place):
    root = tmp_path / place
    for package in (cuefuse, cuefuse_plugins):
        source = Path(package.__file__).parent
        shutil.copytree(source, root / source.name, ignore=shutil.ignore_patterns("*.cuefuse", "*.mp4", "*.pyc"))
    shutil.copy(Path(__file__).parents[2] / "registry.yaml", root / "cuefuse")
    before = python("-c", WHISPER_KEY, path=root).stdout.split()
    for module in ("speech/packing.py", "audio/loudness.py"):
        with (root / "cuefuse_plugins" / module).open("a") as file:
            file.write("EDITED = True\n")
    after = python("-c", WHISPER_KEY, path=root).stdout.split()
    assert (before[0] == after[0]) == (place == "site-packages")
    assert before[1] != after[1]


def test_a_folder_of_weights_goes_by_its_content(tmp_path):
    keys = []
    for content in (b"one", b"two", b"one"):
        (tmp_path / "model.bin").write_bytes(content)
        keys.append(whisper_key(str(tmp_path)))
    assert keys[0] == keys[2] != keys[1]


def test_a_pinned_model_is_fetched_and_keyed_by_its_commit(monkeypatch):
    before = whisper_key("tiny")
    monkeypatch.setitem(PINNED, "openai/whisper-tiny", "0" * 40)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda name, file, revision: f"/hub/{revision}/{file}")
    assert cuefuse.fetch_weights("openai/whisper-tiny", files=["config.json"]).name == "0" * 40
    assert whisper_key("tiny") != before


def test_every_default_model_is_pinned(monkeypatch, tmp_path):
    asked = set()

    def cached(name, file, revision):
        asked.add((name, revision))
        raise cuefuse.CuefuseError(name)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", cached)
    for preset in Registry.installed().presets:
        pipeline = cuefuse.Pipeline.load(preset)
        for plugin in pipeline.plugins() + pipeline.fast().plugins():
            with suppress(cuefuse.CuefuseError):
                plugin.download()
    assert len(asked) >= 5 and [name for name, revision in asked if not revision] == []


def test_local_weights_serve_offline_and_may_be_replaced(tmp_path, monkeypatch, empty_cache):
    source, show = cuefuse.fetch_weights(ENGLISH_MODEL, files=FILES), write_show(tmp_path, "show", seed=0)
    (folder := tmp_path / "weights").mkdir()
    for name in FILES:
        shutil.copyfile(source / name, folder / name)
    monkeypatch.setattr("cuefuse.toolkit.conversion.converted_weights_folder", lambda: tmp_path / "converted")
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_, **__: pytest.fail("the hub was asked"))
    local = {"extractors.embeddings.model": str(folder)}
    before = cuefuse.extract(show, "genre", overrides=local).values
    tensors = load_file(folder / "model.safetensors")
    tensors["embeddings.word_embeddings.weight"] *= -1
    save_file(tensors, folder / "model.safetensors")
    assert cuefuse.extract(show, "genre", overrides=local).values != before
