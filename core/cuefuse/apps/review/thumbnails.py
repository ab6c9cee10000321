"""Small pictures along a recording, for its timeline."""

import base64
from typing import Any

import numpy as np

from cuefuse.base.progress import counted
from cuefuse.io.media.file import Media
from cuefuse.plugin.streams import Frame, Frames

WIDTH = 144
MOST = 600
CLOSEST_SECONDS = 2.0
DECODED_IN_FULL_SECONDS = 300
"""A longer recording shows key frames only, which cost next to no decoding."""
JPEG_QUALITY = 70


def thumbnails_of(media: Media, duration: float) -> list[dict[str, Any]]:
    """Each with its time in seconds and its JPEG in base64."""
    import cv2

    step = max(duration / MOST, CLOSEST_SECONDS)
    times = np.arange(min(step, duration) / 2, duration, step)
    want = Frames(width=WIDTH, keys_only=duration > DECODED_IN_FULL_SECONDS, draft=True)
    thumbnails = []
    for (frame,) in counted(media.stream([want], at=times), "Thumbnails", len(times)):
        assert isinstance(frame, Frame)
        _, jpeg = cv2.imencode(".jpg", frame.pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
        thumbnails.append({"time": round(frame.time, 3), "jpeg": base64.b64encode(jpeg.tobytes()).decode()})
    return thumbnails
