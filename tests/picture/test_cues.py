from fractions import Fraction

import cv2
import numpy as np
import pytest

import cuefuse
from cuefuse import Frames, Pipeline, Recording, intervals
from cuefuse.io.media.file import Media
from cuefuse.testing.recordings import BULLETIN
from cuefuse_plugins.video import logo
from cuefuse_plugins.video.sports import pitch_share
from tests.synthetic import scene, shot, write_video

JOINS = [0, 29.4, 86.64, 109.64]
COMMERCIAL = (55.44, 86.64)


@pytest.fixture(scope="module")
def presenter():
    return next(Media(BULLETIN).stream([Frames(width=320)], at=np.array([2.0])))[0].pixels


def test_the_bulletin():
    names = ["anchor", "faces", "logo", "sports"]
    tracks = Pipeline().extraction().run(Recording.from_path(BULLETIN), names)
    anchor = tracks["anchor"]
    assert np.abs(anchor.starts[intervals.nearest(anchor.starts, JOINS)] - JOINS).max() < 0.1
    assert np.allclose(tracks["faces"].starts, anchor.starts)
    assert np.allclose([tracks["logo"].ends[0], tracks["logo"].starts[1]], COMMERCIAL, atol=0.7)
    assert len(tracks["sports"]) == 1 and JOINS[2] < tracks["sports"].starts[0] < tracks["sports"].ends[0] < 110


def rotated(path, picture):
    import av

    plain = write_video(path.with_suffix(".mov"), [np.ascontiguousarray(np.rot90(picture, -1))] * 20, fps=5)
    with av.open(str(plain)) as source, av.open(str(path), "w") as copy:
        stream = copy.add_stream_from_template(source.streams.video[0])
        stream.set_display_rotation(90)
        for packet in source.demux():
            if packet.dts is not None:
                packet.stream = stream
                copy.mux(packet)
    plain.unlink()
    return path


def written(change=lambda picture: picture, options=None, **fields):
    def prepare(container):
        for name, value in fields.items():
            setattr(container.streams.video[0].codec_context, name, value)

    return lambda path, picture: write_video(path, [change(picture)] * 20, fps=5, options=options, prepare=prepare)


def combed(picture):
    picture = picture.copy()
    picture[::2] = np.roll(picture[::2], 3, axis=1)
    return picture


AWKWARD = {
    "rotated": rotated,
    "interlaced": written(combed, {"flags": "+ildct+ilme"}),
    "anamorphic": written(lambda p: cv2.resize(p, (160, 180)), sample_aspect_ratio=Fraction(2)),
    "letterboxed": written(lambda p: np.pad(p, ((70, 70), (0, 0), (0, 0)))),
    "ten bits": written(pix_fmt="yuv420p10le"),
    "all intra": lambda path, picture: write_video(path, [picture] * 20, fps=5, gop=1),
}


@pytest.mark.parametrize("kind", AWKWARD)
def test_an_awkward_picture_gives_what_a_plain_one_does(kind, presenter, tmp_path):
    plain, awkward = written()(tmp_path / "plain.mp4", presenter), AWKWARD[kind](tmp_path / "awkward.mp4", presenter)
    assert cuefuse.extract(awkward, "anchor").ends == pytest.approx([4], abs=0.3)
    for track in ("colours", "texture"):
        assert np.abs(cuefuse.extract(awkward, track).values - cuefuse.extract(plain, track).values).sum() < 0.25
    boxes = [cuefuse.extract(path, "face_boxes").values[0] for path in (plain, awkward)]
    assert boxes[1] == pytest.approx(boxes[0], abs=0.04)


def test_every_shot_is_seen_between_distant_key_frames(tmp_path):
    path = write_video(
        tmp_path / "long.mp4", shot(1, 1, fps=5) + shot(2, 2, fps=5) + shot(3, 30, fps=5), fps=5, gop=999
    )
    stills = cuefuse.extract(path, "stills").starts
    assert np.histogram(stills, [0, 1, 3, 33])[0].tolist() == [1, 1, 3]
    colours = cuefuse.extract(path, "colours")
    assert colours.starts.tolist() == [0, 1, 3] and colours.values.sum(axis=1) == pytest.approx(1, abs=1e-3)
    thrifty = cuefuse.extract(path, "colours", overrides={"extractors.stills.shortest": 3})
    assert np.isnan(thrifty.values[:, 0]).tolist() == [False, True, False]


def test_colours_and_texture_name_what_is_there(tmp_path):
    stripes = np.full((96, 160, 3), (230, 30, 30), np.uint8)
    stripes[:, np.arange(160) % 16 < 6] = 255
    path = write_video(tmp_path / "stripes.mp4", [stripes] * 5)
    colours, texture = cuefuse.extract(path, "colours"), cuefuse.extract(path, "texture")
    assert colours.columns[colours.values[0].argmax()] == "vivid_red"
    assert texture.column("middle_centre_upright")[0] > 10 * texture.column("middle_centre_level")[0]


def with_logo(picture, corner, strength):
    marked = cv2.putText(picture.copy(), "TV7", corner, cv2.FONT_HERSHEY_DUPLEX, 0.7, (255, 255, 255), 2)
    return cv2.addWeighted(marked, strength, picture, 1 - strength, 0)


def test_a_see_through_logo_is_followed_to_another_corner(tmp_path, monkeypatch):
    monkeypatch.setattr(logo, "BLOCK", 16)
    pictures = [scene(seed, width=320, height=180) for seed in range(32)]
    pictures = [
        with_logo(p, (260, 30) if n < 16 else (12, 165), 0.5 * (not 5 <= n < 8)) for n, p in enumerate(pictures)
    ]
    path = write_video(tmp_path / "logo.mp4", [p for p in pictures for _ in range(10)], fps=5, gop=10)
    found = cuefuse.extract(path, "logo")
    assert np.column_stack([found.starts, found.ends]).ravel() == pytest.approx([0, 10, 16, 64], abs=0.3)


def test_a_letterbox_is_no_logo_and_no_logo_is_unknown(tmp_path):
    pictures = [np.pad(scene(seed, width=320, height=140), ((20, 20), (0, 0), (0, 0))) for seed in range(10)]
    found = cuefuse.extract(write_video(tmp_path / "bars.mp4", [p for p in pictures for _ in range(10)], fps=5), "logo")
    assert len(found) == 0 and len(found.examined) == 0


def test_a_pitch_needs_even_grass_and_players():
    def with_players(ground):
        picture = np.array(np.broadcast_to(ground, (180, 320, 3)), np.uint8)
        picture[100:125, 60:68] = picture[80:105, 200:208] = (220, 30, 30)
        return picture

    leaves = cv2.resize(np.random.default_rng(0).uniform(0.2, 1.6, (45, 80)), (320, 180))[..., None] * (70, 130, 50)
    assert pitch_share(with_players((70, 130, 50))) > 0.8
    assert pitch_share(np.full((180, 320, 3), (70, 130, 50), np.uint8)) == 0
    assert pitch_share(with_players(leaves)) < 0.1
    assert pitch_share(with_players((0, 230, 20))) == 0
