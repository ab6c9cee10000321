"""Pipelines and model files from people whom the user does not know, and as ordinary people type them."""

import io
import json
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from cuefuse import CuefuseError, Model, Pipeline
from cuefuse.base.yaml_document import YamlDocument


def test_yaml_means_what_people_mean():
    data = YamlDocument.parse("language: no\nC:\xa01e-3\nid: 08\nat: 1:30\nday: 2024-01-02\nlive: true", name="p").data
    assert data == {"language": "no", "C": 0.001, "id": 8, "at": "1:30", "day": "2024-01-02", "live": True}


LAUGHS = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{before}'] * 9)}]\n"
    for before, name in zip("abcdefghi", "bcdefghij", strict=True)
)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LAUGHS, "unfolds past the limit"),
        ("a: &a [*a]", "unfolds past the limit"),
        ("a: " + "[" * 100, "nested deeper"),
        ("#" * 2**21, "larger than the limit"),
        ("decoder: !!python/object/apply:builtins.print [hello]", "not valid YAML"),
        ("decoder: 'this:s'", "unknown decoder"),
        ("extractors: {mine: {use: 'this:s'}}", "unknown extractor"),
        ("extends: ../other.yaml", "outside this file's folder"),
        ("extends: p.yaml", "chain of at most"),
        ("extractors: {whisper: {model: ../weights}}", "outside this file's folder"),
        ("candidates: {every: 1e-9}\nfolds: 1000000000", "2 problems"),
        ("tolerance: 1\ntolerance: 2", "line 2: 'tolerance' is given twice"),
        ("fusion:\n\tearly: {}", "Indent with spaces"),
    ],
    ids=lambda value: value[:24],
)
def test_a_hostile_or_mistyped_pipeline_is_refused(tmp_path, text, cause):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(CuefuseError, match=cause):
        Pipeline.load(tmp_path / "p.yaml")
    assert "this" not in sys.modules


def test_the_user_may_name_weights_anywhere(tmp_path):
    (tmp_path / "weights").mkdir()
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "p.yaml").write_text("extractors: {whisper: {model: ../weights}}")
    pipeline = Pipeline.load(
        tmp_path / "in" / "p.yaml", overrides={"extractors.whisper.model": str(tmp_path / "weights")}
    )
    assert pipeline.spec.extractors["whisper"].model == str(tmp_path / "weights")


@pytest.mark.parametrize("link", ["tokenizer.json", "onnx"])
def test_a_strangers_weights_may_not_link_outside_their_folder(tmp_path, link):
    (tmp_path / "weights").mkdir()
    (tmp_path / "weights" / link).symlink_to(tmp_path / "private")
    (tmp_path / "p.yaml").write_text("extractors: {whisper: {model: weights}}")
    with pytest.raises(CuefuseError, match=f"{link} links outside its folder"):
        Pipeline.load(tmp_path / "p.yaml")
    assert Pipeline.load(tmp_path / "p.yaml", overrides={"extractors.whisper.model": str(tmp_path / "weights")})


def test_a_hub_snapshot_beside_a_pipeline_may_link_to_its_blobs(tmp_path):
    (snapshot := tmp_path / "tiny" / "snapshots" / "abc").mkdir(parents=True)
    (snapshot / "config.json").symlink_to("../../blobs/123")
    (tmp_path / "p.yaml").write_text("extractors: {whisper: {model: tiny/snapshots/abc}}")
    assert Pipeline.load(tmp_path / "p.yaml").spec.extractors["whisper"].model == str(snapshot)


@pytest.fixture(scope="module")
def members(toy_model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "toy.cuefuse"
    toy_model.save(path)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


def npy(array=None, *, shape=None):
    file = io.BytesIO()
    if shape:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    else:
        np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"arrays/0.npy": npy(np.array([print], dtype=object))}, "damaged"),
        ({"arrays/0.npy": npy(shape=(10**13,))}, "damaged"),
        ({"manifest.json": "[" * 200_000}, "damaged"),
        ({"manifest.json": " " * (17 * 2**20)}, "larger than the limit"),
        ({"manifest.json": '{"format": 3}'}, "Upgrade cuefuse"),
        ({"manifest.json": '{"format": 1}'}, "pipeline is missing"),
    ],
    ids=["pickle", "false shape", "deep", "long", "newer", "bare"],
)
def test_a_hostile_model_file_is_refused(members, registry, tmp_path, change, cause):
    with pytest.raises(CuefuseError, match=rf"m\.cuefuse: .*{cause}"):
        Model.load(zipped(tmp_path / "m.cuefuse", members | change), registry=registry)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with setrlimit")
def test_a_zip_bomb_is_refused_under_a_memory_cap(members, shows, tmp_path):
    bomb = zipfile.ZipFile(zipped(tmp_path / "bomb.cuefuse", members), "a", zipfile.ZIP_DEFLATED, compresslevel=1)
    with bomb, bomb.open("arrays/bomb.npy", "w") as member:
        for _ in range(52):
            member.write(bytes(10 * 2**20))
    capped = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20,) * 2); "
        "from cuefuse.cli.main import main; main()"
    )
    arguments = ["segment", shows / "show0.vtt", "-m", tmp_path / "bomb.cuefuse"]
    done = subprocess.run([sys.executable, "-c", capped, *arguments], capture_output=True, text=True)
    assert done.returncode == 1 and "unzips to more than the limit" in done.stderr


def mutated(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.85:
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated(value[key], rng)
        return value
    return rng.choice([None, True, -1, 1e300, "", "x", [], [[]], {}, {"x": 1}, {"$array": "arrays/0.npy"}])


def test_a_mangled_model_gives_an_answer_or_a_clear_error(members, registry, shows, tmp_path):
    refused = 0
    for seed in range(150):
        manifest = json.dumps(mutated(json.loads(members["manifest.json"]), random.Random(seed)))
        try:
            model = Model.load(zipped(tmp_path / "m.cuefuse", members | {"manifest.json": manifest}), registry=registry)
            assert (found := model.segment(shows / "show0.vtt")).cover(found.meta["duration"])
        except CuefuseError:
            refused += 1
    assert refused > 50
