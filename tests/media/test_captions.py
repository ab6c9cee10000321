import av
import pytest
from av.stream import Disposition
from hypothesis import given
from hypothesis import strategies as st

from cuefuse.io.media.eia608 import caption_lines
from cuefuse.io.media.file import Media
from tests.media.reading import numbered
from tests.synthetic import subtitles, tone, write_sound, write_video

ROLL_UP, RETURN, LOAD, SHOW, ERASE, PADDING = b"\x14\x25", b"\x14\x2d", b"\x14\x20", b"\x14\x2f", b"\x14\x2c", b"\0\0"


def broadcast(path, data, **coding):
    """A picture for each pair of bytes, which travel with it as ATSC A/53 has it."""
    plain = write_video(path.with_name("plain.ts"), numbered(len(data) // 2), **coding)
    with av.open(plain) as source, av.open(path, "w") as output:
        stream = output.add_stream_from_template(source.streams.video[0])
        packets = [packet for packet in source.demux() if packet.size]
        shown = sorted(packet.pts for packet in packets)
        for packet in packets:
            pair = data[2 * shown.index(packet.pts) :][:2]
            payload = b"GA94\x03\x42\xff\xfc" + bytes(byte | 0x80 for byte in pair) + b"\xfdXX\xff"
            coded = bytes(packet)
            if coding:  # MPEG-2 user data goes before the first slice, and an SEI after the delimiter
                at, unit = coded.index(b"\0\0\1\1"), b"\0\0\1\xb2" + payload
            else:
                at, unit = 6, b"\0\0\0\1\x06\x04" + bytes([len(payload) + 3]) + b"\xb5\0\x31" + payload + b"\x80"
            carrier = av.Packet(coded[:at] + unit + coded[at:])
            carrier.stream, carrier.time_base, carrier.is_keyframe = stream, packet.time_base, packet.is_keyframe
            carrier.pts, carrier.dts = packet.pts, packet.dts
            output.mux(carrier)
    return Media(path)


@pytest.mark.parametrize("coding", [{}, {"codec": "mpeg2video", "options": {"bf": "2"}}], ids=["h264", "mpeg2"])
def test_roll_up_gives_each_line_once_from_when_it_is_typed(tmp_path, coding):
    data = ROLL_UP * 2 + PADDING * 8 + b">>> GOOD EVENING" + RETURN * 2 + PADDING * 30 + b">> THANKS." + PADDING * 20
    media = broadcast(tmp_path / "a.ts", data, **coding)
    assert media.probe().has_captions
    assert media.captions().texts == (">>> GOOD EVENING", ">> THANKS.")
    assert media.captions().starts == pytest.approx([0.4, 2.0])
    assert media.captions().ends[-1] == pytest.approx(media.probe().duration)


def test_pop_on_starts_when_it_is_shown(tmp_path):
    data = LOAD * 2 + b"Hello." + PADDING * 20 + SHOW * 2 + PADDING * 23 + ERASE * 2
    captions = broadcast(tmp_path / "a.ts", data).captions()
    assert (captions.texts, *captions.starts, *captions.ends) == (("Hello.",), pytest.approx(1), pytest.approx(2))


def test_padding_is_no_captions(tmp_path):
    assert not broadcast(tmp_path / "a.ts", PADDING * 10 + ERASE * 2).probe().has_captions


@given(st.binary(max_size=200))
def test_any_bytes_give_ordered_lines(data):
    lines = caption_lines((number / 30, *pair) for number, pair in enumerate(zip(data[::2], data[1::2], strict=False)))
    assert all(text and text == text.strip() for text in lines.texts)


@pytest.mark.parametrize(("spoken", "expected"), [("ger", "Guten Abend"), ("und", "Good evening")])
def test_subtitles_in_the_sounds_language_go_before_the_default(tmp_path, spoken, expected):
    def three_streams(container):
        container.streams.audio[0].metadata["language"] = spoken
        return [
            *subtitles(container, [(0, 1, "Schild")], language="ger", disposition=Disposition.forced),
            *subtitles(container, [(0.5, 1.5, "<i>Guten</i>\nAbend")], language="ger"),
            *subtitles(container, [(0.5, 1.5, "Good evening")], language="eng", disposition=Disposition.default),
        ]

    captions = Media(write_sound(tmp_path / "a.mkv", tone(2), prepare=three_streams)).captions()
    assert (captions.texts, *captions.starts, *captions.ends) == ((expected,), 0.5, 1.5)


def test_rolling_subtitles_give_each_word_once(tmp_path):
    cues = [(0, 1, "one two"), (1, 2, "one two\nthree"), (2, 3, "three\nfour five")]
    path = write_sound(tmp_path / "a.mkv", tone(3), prepare=lambda container: subtitles(container, cues))
    assert Media(path).captions().texts == ("one two", "three", "four five")
