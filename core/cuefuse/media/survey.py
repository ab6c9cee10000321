"""One pass over the packets, with no decoding: the true length, and the index of the pictures."""

from array import array
from dataclasses import dataclass

import numpy as np

from cuefuse.errors import CuefuseError
from cuefuse.media.index import PictureIndex
from cuefuse.media.source import Source
from cuefuse.media.wants import MediaInfo


@dataclass(frozen=True, eq=False)
class Survey:
    info: MediaInfo
    pictures: PictureIndex


def survey(source: Source) -> Survey:
    """Headers lie about length, or leave it out, so it is taken from the last packet."""
    sound, picture = source.sound, source.picture
    streams = [stream for stream in (sound, picture) if stream]
    ticks = {stream.index: float(stream.time_base or 0) for stream in streams}
    times, sizes, keys = array("d"), array("q"), array("b")
    duration, has_sound = 0.0, False
    for time, packet in source.packets(streams):
        duration = max(duration, time + (packet.duration or 0) * ticks[packet.stream_index])
        if packet.stream is picture:
            times.append(time)
            sizes.append(packet.size)
            keys.append(packet.is_keyframe)
        else:
            has_sound = True
    if not (has_sound or times):
        raise CuefuseError(f"{source.path}: holds no sound or picture that can be decoded.")
    if times and not any(keys):
        keys[0] = True
    rate = picture.guessed_rate if picture and times else None
    tags = [source.container.metadata, *(stream.metadata for stream in source.container.streams)]
    info = MediaInfo(
        duration=round(duration, 6),
        has_sound=has_sound,
        has_picture=bool(times),
        frame_rate=float(rate) if rate else None,
        timecode=next((value for tag in tags for key, value in tag.items() if key.lower() == "timecode"), None),
    )
    return Survey(info, PictureIndex(np.array(times), np.array(sizes), np.array(keys, bool)))
