import numpy as np
import onnx
import pytest
from onnx import helper

import cuefuse
from cuefuse import CuefuseError
from tests.onnx_files import network, write_network
from tests.synthetic import tone, write_sound, write_video

SECRET = np.array([1234, 5678], np.float32).tobytes()


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    return write_sound(tmp_path_factory.mktemp("sound") / "steps.wav", np.r_[tone(1, level=0.2), tone(1, level=0.5)])


def extracted(recording, folder, model, reads="sound", more=""):
    folder.mkdir(exist_ok=True)
    (folder / "mine.yaml").write_text(
        f"extractors:\n  heard: {{use: onnx, track: heard, reads: {reads}, model: {model}, {more}}}"
    )
    return cuefuse.extract(recording, "heard", pipeline=folder / "mine.yaml")


@pytest.mark.parametrize("model, more", [("net/model.onnx", ""), ("net", ""), (".", "file: net/model.onnx")])
def test_a_network_with_its_weights_beside_it_hears_each_window(steps, tmp_path, model, more):
    apart = {"save_as_external_data": True, "location": "model.onnx.data", "size_threshold": 0}
    write_network(tmp_path / "net" / "model.onnx", **apart)
    track = extracted(steps, tmp_path, model, more=more)
    assert track.starts.tolist() == [0, 1] and track.modality == "sound"
    np.testing.assert_allclose(track.values, [[0.2, 2], [0.5, 5]], rtol=0.01)


def test_new_weights_give_a_new_track(steps, tmp_path):
    write_network(tmp_path / "a.onnx", save_as_external_data=True, location="a.onnx.data", size_threshold=0)
    before = extracted(steps, tmp_path, "a.onnx").values
    (tmp_path / "a.onnx.data").write_bytes(np.array([2, 20], np.float32).tobytes())
    np.testing.assert_allclose(extracted(steps, tmp_path, "a.onnx").values, 2 * before)


@pytest.mark.parametrize(
    "graph",
    [
        "net (float[1, 3, h, w] x) => (float[1, 3, h, w] y) { y = Identity(x) }",
        "net (float[1, 8, 12, 3] x) => (float[1, 8, 3] y) { y = ReduceMean<axes=[2], keepdims=0>(x) }",
    ],
)
def test_a_network_sees_frames_in_its_own_layout(tmp_path, graph):
    frames = [np.full((96, 160, 3), colour, np.uint8) for colour in ((255, 0, 0), (0, 0, 255)) for _ in range(5)]
    write_network(tmp_path / "a.onnx", graph)
    more = "mean: [0, 0, 0], deviation: [1, 1, 1]"
    track = extracted(write_video(tmp_path / "two.mp4", frames, fps=5), tmp_path, "a.onnx", "frames", more)
    np.testing.assert_allclose(track.values, [[1, 0, 0], [0, 0, 1]], atol=0.03)


@pytest.mark.parametrize("as_node", [False, True])
@pytest.mark.parametrize("location", ["../secret", "{secret}", "a.onnx/../../secret", "a.onnx.link", "notes"])
def test_a_network_cannot_read_other_files_as_its_weights(steps, tmp_path, location, as_node, monkeypatch):
    (secret := tmp_path / "secret").write_bytes(SECRET)
    (folder := tmp_path / "theirs").mkdir()
    (folder / "a.onnx.link").symlink_to(secret)
    (folder / "notes").write_bytes(SECRET)
    monkeypatch.chdir(folder)
    model = network()
    gains = model.graph.initializer.pop()
    gains.ClearField("raw_data")
    gains.data_location = onnx.TensorProto.EXTERNAL
    gains.external_data.add(key="location", value=location.format(secret=secret))
    if as_node:
        model.graph.node.insert(0, helper.make_node("Constant", [], ["gains"], value=gains))
    else:
        model.graph.initializer.append(gains)
    (folder / "a.onnx").write_bytes(model.SerializeToString())
    with pytest.raises(CuefuseError, match=r"beside it is read|is a link"):
        extracted(steps, folder, "a.onnx")


@pytest.mark.parametrize(
    "model, more",
    [("../a.onnx", ""), ("{outside}", ""), ("link.onnx", ""), (".", "file: ../a.onnx"), (".", "file: link.onnx")],
)
def test_a_pipeline_cannot_name_a_network_outside_its_folder(steps, tmp_path, model, more):
    outside = write_network(tmp_path / "a.onnx")
    (folder := tmp_path / "theirs").mkdir()
    if "link" in model + more:
        (folder / "link.onnx").symlink_to(outside)
    with pytest.raises(cuefuse.PipelineError, match=r"outside|\.file"):
        extracted(steps, folder, model.format(outside=outside), more=more)


@pytest.mark.parametrize(
    "model, more, cause",
    [
        ("gone.onnx", "", "no such file"),
        ("text.onnx", "", "not an ONNX network"),
        ("a.onnx", "output: z", "no output 'z'"),
        ("fixed.onnx", "", "cannot be run on sound"),
    ],
)
def test_a_network_that_does_not_suit_is_named(steps, tmp_path, model, more, cause):
    write_network(tmp_path / "a.onnx")
    write_network(tmp_path / "fixed.onnx", "net (float[1, 7] x) => (float[1, 7] y) { y = Identity(x) }")
    (tmp_path / "text.onnx").write_text("version https://git-lfs")
    with pytest.raises(CuefuseError, match=f"{model}.*{cause}"):
        extracted(steps, tmp_path, model, more=more)


def test_a_model_file_reads_a_network_elsewhere_only_where_the_user_names_it(steps, tmp_path):
    path = write_network(tmp_path / "mine" / "a.onnx")
    pipeline = cuefuse.Pipeline(
        extractors={"onnx": {"model": str(path), "reads": "sound"}},
        candidates={"windows": 1},
        fusion={"early": {"tracks": ["onnx"], "classifier": "logistic"}},
    )
    tracks = pipeline.extraction().run(cuefuse.Recording.from_path(steps), ["onnx"])
    example = cuefuse.Example("steps", "steps", tracks, cuefuse.Segments([cuefuse.Segment(1, 2, "loud")]))
    pipeline.fit([example]).save(theirs := tmp_path / "theirs" / "a.cuefuse")
    with pytest.raises(CuefuseError, match="outside"):
        cuefuse.Model.load(theirs)
    scores = cuefuse.Model.load(theirs, overrides={"extractors.onnx.model": str(path)}).analyse(steps).scores
    assert scores.log_odds[0, 0] < 0 < scores.log_odds[1, 0]
