import threading
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuefuse import Frame, Frames
from cuefuse.io.media.file import Media
from cuefuse.io.media.pictures import decoded_pictures
from cuefuse.io.media.seeking import PacketReader
from tests.media.reading import number_of, numbered, seen
from tests.synthetic import scene, shot, write_video

CODINGS = {
    "closed.mp4": {"options": {"bf": "3", "b_strategy": "0"}},
    "open.mkv": {"options": {"x264-params": "open-gop=1:b-adapt=0:bframes=3"}},
    "refresh.mp4": {"options": {"x264-params": "intra-refresh=1"}},
    "hevc.mp4": {"codec": "libx265", "options": {"preset": "ultrafast", "x265-params": "log-level=none:pools=none"}},
    "mpeg2.ts": {"codec": "mpeg2video", "gop": 12, "options": {"bf": "2", "qmax": "2"}},
    "intra.mkv": {"gop": 1},
    "unstamped.avi": {},
    "bare.h264": {},
}


@pytest.fixture(scope="module", params=CODINGS)
def counting(request, tmp_path_factory):
    """The file, and every frame of it. Below the number lies a moving picture, which leans on its references."""
    frames = [np.vstack(pair) for pair in zip(numbered(150), shot(1, 6, pan=1, width=64, height=48), strict=True)]
    path = write_video(tmp_path_factory.mktemp("pictures") / request.param, frames, **CODINGS[request.param])
    return path, seen(path)


def test_every_frame_comes_once_and_in_order(counting):
    path, frames = counting
    assert [number_of(frame) for frame in frames] == list(range(150))
    assert np.diff([frame.time for frame in frames]) == pytest.approx(0.04, abs=0.001)
    assert Media(path).packets().starts.tolist() == [frame.time for frame in frames]


@settings(max_examples=8)
@given(st.sets(st.integers(0, 149), max_size=8), st.integers(1, 3))
def test_chosen_frames_equal_those_of_a_whole_decode(counting, numbers, threads):
    path, frames = counting
    expected = [frames[number] for number in sorted(numbers)]
    chosen = seen(path, at=np.array([frame.time + 0.01 for frame in expected]), threads=threads)
    assert [frame.time for frame in chosen] == [frame.time for frame in expected]
    assert all(np.array_equal(a.pixels, b.pixels) for a, b in zip(chosen, expected, strict=True))


@pytest.mark.parametrize(("parts", "opened"), [(1, 1), (2, 2)])
def test_a_jump_that_a_joined_capture_misleads_is_made_good(tmp_path, parts, opened):
    pieces = (
        write_video(tmp_path / "part.ts", frames).read_bytes() for frames in np.split(np.array(numbered(250)), parts)
    )
    (path := tmp_path / "joined.ts").write_bytes(b"".join(pieces))
    media, openings = Media(path), []
    times, index = media.packets().starts[[60, 180, 240]], media.index()
    with PacketReader(lambda: openings.append(1) or media.open(), index) as reader:
        pictures = decoded_pictures(reader, index, index.select(Frames(), None, times))
        shown = [Frame(0, picture.to_ndarray(format="gray"), False) for _, picture in pictures]
    assert (list(map(number_of, shown)), len(openings)) == ([60, 180, 240], opened)


def test_headers_that_come_only_once_serve_later_groups(tmp_path):
    first, *later = write_video(tmp_path / "a.h264", numbered(150), gop=50).read_bytes().split(b"\0\0\0\1\x67")[1:]
    groups = [b"\0\0\0\1\x67" + first, *(b"\0" + group[group.index(b"\0\0\1\x65") :] for group in later)]
    (tmp_path / "b.h264").write_bytes(b"".join(groups))
    assert [number_of(frame) for frame in seen(tmp_path / "b.h264", at=np.array([2.0, 4.4]), threads=2)] == [50, 110]


def test_key_frames_spans_and_rates(counting):
    path, frames = counting
    times = np.array([frame.time for frame in frames])
    assert [frame.time for frame in seen(path, keys_only=True)] == [frame.time for frame in frames if frame.key]
    spans = times[[[20, 30], [49, 101]]]
    assert [frame.time for frame in seen(path, over=spans, threads=2)] == [*times[20:30], *times[49:101]]
    assert len(seen(path, rate=2)) in (12, 13)


def test_a_draft_of_anchors_leaves_out_b_frames_and_nothing_else(tmp_path):
    path = write_video(tmp_path / "a.mp4", shot(1, 32, pan=1, width=64, height=48), **CODINGS["closed.mp4"])
    packets = Media(path).packets()
    anchors = packets.starts[packets.column("between") == 0]
    whole = {frame.time: frame.pixels for frame in seen(path, draft=True)}
    quick = seen(path, at=anchors, draft=True, threads=2)
    assert [frame.time for frame in quick] == anchors.tolist()
    assert all(np.array_equal(frame.pixels, whole[frame.time]) for frame in quick)


def test_one_decode_serves_several_sizes_and_stops_when_dropped(tmp_path):
    threads = threading.active_count()
    stream = Media(write_video(tmp_path / "a.mp4", numbered(150))).stream(
        [Frames(width=16, colour="gray"), Frames(width=128)], threads=2
    )
    assert [frame.pixels.shape for frame in next(stream)] == [(12, 16), (96, 128, 3)]
    assert number_of(next(stream)[0]) == 1
    stream.close()
    assert threading.active_count() == threads


def test_a_rotated_picture_comes_upright(tmp_path):
    upright = scene(1, width=48, height=80)
    path = write_video(
        tmp_path / "a.mp4",
        [np.ascontiguousarray(np.rot90(upright))] * 3,
        prepare=lambda container: container.streams.video[0].set_display_rotation(-90),
    )
    assert np.abs(seen(path, width=48)[0].pixels - upright.astype(int)).mean() < 6


def test_anamorphic_pixels_come_square(tmp_path):
    def squeezed(container):
        container.streams.video[0].codec_context.sample_aspect_ratio = Fraction(4, 3)

    assert seen(write_video(tmp_path / "a.ts", numbered(25), prepare=squeezed), width=64)[0].pixels.shape == (36, 64, 3)


def test_ten_bits_come_as_eight(tmp_path):
    def deep(container):
        container.streams.video[0].pix_fmt = "yuv420p10le"

    frame = seen(write_video(tmp_path / "a.mkv", [scene(1)] * 3, prepare=deep), width=160)[0]
    assert frame.pixels.dtype == np.uint8
    assert np.abs(frame.pixels - scene(1).astype(int)).mean() < 5


def test_fields_are_blended(tmp_path):
    combed = np.zeros((64, 64, 3), np.uint8)
    combed[::2] = 200
    path = write_video(tmp_path / "a.ts", [combed] * 25, options={"flags": "+ildct+ilme"})
    assert seen(path, width=64, colour="gray")[0].pixels[8:-8] == pytest.approx(100, abs=8)
