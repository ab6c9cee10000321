"""A picture that stands for each stretch of a recording."""

from collections.abc import Sequence

import numpy as np

from cuefuse.base.arrays import Array, Floats
from cuefuse.io.media.file import Media
from cuefuse.plugin.streams import Frame, Frames
from cuefuse.timeline.stories import KeyFrame

CANDIDATES = 8
MARGIN = 0.05
"""The share at each end of a stretch that is passed over, since a boundary may be a little off."""
FLAT = 8.0
"""A picture whose grey levels vary less than this is black, or a fade."""
JPEG_QUALITY = 85


def key_frames(media: Media, stretches: Sequence[tuple[float, float]], *, width: int) -> list[KeyFrame | None]:
    """The picture that is most like the rest of its stretch and least like the others, so seldom the presenter."""
    if not (stretches and media.probe().has_picture):
        return [None] * len(stretches)
    times = np.unique([time for start, end in stretches for time in _candidates(media, start, end)])
    thumbnails = _frames(media, times, width=32)
    shown = np.array([frame.time for frame in thumbnails])
    pixels = np.array([frame.pixels.ravel() for frame in thumbnails], np.float32)
    flat = np.array([frame.pixels.mean(axis=2).std() < FLAT for frame in thumbnails], bool)
    chosen = [_best(shown, pixels, flat, start, end) for start, end in stretches]
    wanted = np.unique([time for time in chosen if time is not None])
    jpegs = {frame.time: _jpeg(frame) for frame in _frames(media, wanted, width=width)}
    return [
        KeyFrame(round(max(time, start), 3), jpegs[time]) if time is not None and time in jpegs else None
        for time, (start, _) in zip(chosen, stretches, strict=True)
    ]


def picture_size(media: Media) -> tuple[int, int] | None:
    """The width and the height, as they are coded."""
    with media.open() as source:
        return (source.picture.width, source.picture.height) if source.picture else None


def _candidates(media: Media, start: float, end: float) -> Floats:
    """Coded key frames, which cost next to no decoding, and the middle where there are few."""
    index, margin = media.index(), MARGIN * (end - start)
    keys = np.sort(index.times[index.keys & (index.times >= start + margin) & (index.times < end - margin)])
    if len(keys) < 2:
        return np.append(keys, (start + end) / 2)
    return np.asarray(keys[np.linspace(0, len(keys) - 1, CANDIDATES).round().astype(int)])


def _frames(media: Media, times: Floats, *, width: int) -> list[Frame]:
    decoded = media.stream([Frames(width=width)], at=times) if len(times) else ()
    return [frame for (frame,) in decoded if isinstance(frame, Frame)]


def _best(times: Floats, pixels: Floats, flat: Array, start: float, end: float) -> float | None:
    own = (times >= start) & (times < end)
    if not own.any():  # a slide that went up before the stretch began
        return max(times[times < end].tolist(), default=None)
    merits = []
    for row in np.flatnonzero(own):
        distances = np.abs(pixels - pixels[row]).mean(axis=1)
        apart = distances[~own].min() if not own.all() else 0.0
        merits.append((not flat[row], apart - distances[own].mean(), float(times[row])))
    return max(merits)[2]


def _jpeg(frame: Frame) -> bytes:
    import cv2

    return cv2.imencode(".jpg", frame.pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1].tobytes()
