"""Builds small sound and video files for tests, with PyAV alone."""

from fractions import Fraction

import av
import numpy as np

from cuefuse.apps.cutting.streams import with_whole_delay

RATE = 16_000
SOUND_CODECS = {".wav": "pcm_s16le", ".flac": "flac", ".mp3": "libmp3lame", ".ogg": "libopus", ".webm": "libopus"}
MUXERS = {".m4a": "mp4"}  # the usual one takes no cover art
LAYOUTS = {1: "mono", 2: "stereo", 6: "5.1"}


def tone(seconds, hertz=440.0, *, level=0.3, rate=RATE):
    return (level * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def silence(seconds, *, rate=RATE):
    return np.zeros(round(seconds * rate), np.float32)


def noise(seconds, *, level=0.1, seed=0, rate=RATE):
    return np.random.default_rng(seed).normal(0, level, round(seconds * rate)).astype(np.float32)


def scene(seed, *, width=160, height=96):
    """A smooth, colourful RGB picture that is unlike that of any other seed."""
    rng = np.random.default_rng(seed)
    patches = np.clip(rng.uniform(60, 190, 3) + rng.normal(0, 45, (6, 10, 3)), 0, 255).astype(np.uint8)
    return av.VideoFrame.from_ndarray(patches).reformat(width, height, interpolation="BICUBIC").to_ndarray().copy()


def shot(seed, seconds, *, fps=25, pan=0, **size):
    """The frames of one scene, which moves `pan` pixels a frame."""
    picture = scene(seed, **size)
    return [np.roll(picture, pan * number, axis=1) for number in range(round(seconds * fps))]


def dissolve(before, after, seconds, *, fps=25):
    shares = np.linspace(0, 1, round(seconds * fps) + 2)[1:-1]
    return [((1 - share) * before + share * after).astype(np.uint8) for share in shares]


def encoded_sound(track, samples, *, start=0.0, flush=True):
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(np.atleast_2d(samples)), "fltp", track.layout.name)
    frame.sample_rate, frame.time_base, frame.pts = track.rate, Fraction(1, track.rate), round(start * track.rate)
    return list(map(with_whole_delay, track.encode(frame) + (track.encode() if flush else [])))


def cover_art(container):
    """Adds a cover, and returns any packets to write: for `prepare`."""
    is_matroska = container.format.name == "matroska"
    cover = av.CodecContext.create("png", "w") if is_matroska else container.add_stream("png")
    cover.width, cover.height, cover.pix_fmt = 160, 96, "rgb24"
    packets = cover.encode(av.VideoFrame.from_ndarray(scene(0))) + cover.encode()
    if is_matroska:
        container.add_attachment("cover.png", "image/png", bytes(packets[0]))
        return []
    cover.disposition = av.stream.Disposition.attached_pic
    return packets


def subtitles(container, cues, *, language="und", disposition=0):
    """Adds a SubRip stream of (start, end, text) cues, and returns its packets: for `prepare`."""
    stream = container.add_mux_stream("subrip")
    stream.metadata["language"], stream.disposition = language, disposition
    packets = [av.Packet(text.encode()) for _, _, text in cues]
    for packet, (start, end, _) in zip(packets, cues, strict=True):
        packet.stream, packet.time_base, packet.duration = stream, Fraction(1, 1000), round((end - start) * 1000)
        packet.pts = packet.dts = round(start * 1000)
    return packets


def write_sound(path, samples, *, rate=RATE, **options):
    """Samples of shape (n,) or (channels, n). The suffix picks the codec."""
    return write_video(path, [], sound=samples, rate=rate, **options)


def write_video(
    path,
    frames,
    *,
    fps=25,
    sound=None,
    rate=RATE,
    codec="libx264",
    gop=25,
    options=None,
    times=None,
    sound_start=0.0,
    sound_codec=None,
    chapters=(),
    prepare=None,
):
    """Frames are RGB arrays, shown at `times` or else `fps` a second. Chapters are (start, end, title).

    `options` go to the picture's encoder. `prepare(container)` may change or add streams before anything is written.
    """
    with path.open("wb") as file, av.open(file, "w", MUXERS.get(path.suffix)) as container:
        packets = []
        if len(frames):
            picture = container.add_stream(codec, rate=Fraction(fps).limit_denominator(1001))
            picture.height, picture.width = frames[0].shape[:2]
            picture.codec_context.gop_size, picture.codec_context.thread_count = gop, 1
            if times is not None:
                picture.codec_context.time_base = Fraction(1, 1000)
            x264 = {"preset": "veryfast", "sc_threshold": "0"} if codec == "libx264" else {}
            picture.codec_context.options = x264 | (options or {})
        if sound is not None:
            channels = np.atleast_2d(sound).astype(np.float32)
            name = sound_codec or SOUND_CODECS.get(path.suffix, "aac")
            # FFmpeg 9.1's default AAC coder never returns from a tone between silences.
            coder = {"aac_coder": "twoloop"} if name == "aac" else {}
            track = container.add_stream(name, rate=rate, layout=LAYOUTS[len(channels)], options=coder)
        container.set_chapters(
            [
                {"id": n, "start": round(start * 1000), "end": round(end * 1000), "time_base": Fraction(1, 1000)}
                | {"metadata": {"title": title}}
                for n, (start, end, title) in enumerate(chapters, 1)
            ]
        )
        if prepare:
            packets += prepare(container) or []
        for number, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(pixels)
            frame.pts = number if times is None else round(times[number] * 1000)
            packets += picture.encode(frame)
        if len(frames):
            packets += picture.encode()
        if sound is not None:
            packets += encoded_sound(track, channels, start=sound_start)
        container.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * packet.time_base))
    return path
