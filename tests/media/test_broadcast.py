import av
import numpy as np
import pytest

from cuefuse import Segment, Segments
from cuefuse.apps.cutting.cut import cut
from cuefuse.io.media.file import Media
from tests.media.broadcast import HAMMING, teletext, unit, with_checksum
from tests.media.reading import heard, number_of, numbered, onsets, seen
from tests.synthetic import RATE, silence, tone, write_sound, write_video

BEEP = np.r_[silence(1), tone(0.3), silence(0.7)]


def capture(path, frames, *, ids, service=1, start=10, sound=BEEP, sound_codec="mp2"):
    """Two seconds of one programme, whose picture and sound have these packet ids."""

    def numbering(container):
        container.container_options.update(mpegts_service_id=str(service), mpegts_pmt_start_pid=str(0x1000 + service))
        container.container_options.update(output_ts_offset=str(start))
        for stream, pid in zip(container.streams, ids, strict=True):
            stream.id = pid

    return write_video(path, frames, fps=10, sound=sound, sound_codec=sound_codec, prepare=numbering).read_bytes()


@pytest.mark.parametrize(
    ("later", "between"),
    [
        ({"ids": (0x200, 0x201), "start": 12}, b""),
        ({"ids": (0x101, 0x100)}, b""),
        ({"ids": (0x300, 0x2F0), "service": 7, "start": 900}, b"stray bytes"),
    ],
    ids=["new ids", "swapped ids", "another service"],
)
def test_streams_go_on_when_their_ids_change(tmp_path, caplog, later, between):
    path, frames = tmp_path / "a.ts", numbered(60)
    first, second = capture(path, frames[:20], ids=(0x100, 0x101)), capture(path, frames[20:40], **later)
    path.write_bytes(first + between + second + capture(path, frames[40:], ids=(0x100, 0x101), start=50))
    assert [number_of(frame) for frame in seen(path)] == list(range(60))
    assert onsets(heard(path)) == pytest.approx([1, 3, 5], abs=0.2)
    [copy] = cut(path, tmp_path / "copy.mkv", segments=Segments([Segment(0, 6)]))
    assert Media(copy).probe().duration == pytest.approx(6, abs=0.2)
    assert not caplog.messages


def test_a_change_of_codec_is_not_passed_over_in_silence(tmp_path):
    path = tmp_path / "a.ts"
    first = capture(path, numbered(20), ids=(0x100, 0x101))
    path.write_bytes(first + capture(path, numbered(20), ids=(0x200, 0x201), sound_codec="aac"))
    [note] = Media(path).probe().notes
    assert "the sound changes codec" in note


def test_a_stream_that_appears_late_stops_nothing(tmp_path):
    path = tmp_path / "a.ts"
    first = capture(path, numbered(80), ids=(0x100,), sound=None)
    path.write_bytes(first + capture(path, numbered(20), ids=(0x100, 0x101), start=18))
    assert len(seen(path)) == 100


def test_aac_keeps_time_when_its_sample_rate_changes(tmp_path):
    path = tmp_path / "a.ts"
    parts = [write_sound(path, np.repeat(BEEP, n), rate=n * RATE, codec="aac").read_bytes() for n in (1, 3, 3, 3)]
    path.write_bytes(parts[0] * 4 + b"".join(parts[1:]))
    assert np.diff(onsets(heard(path))) == pytest.approx([2.05] * 6, abs=0.1)


def test_picture_and_clock_are_those_of_the_sounds_programme(tmp_path, cli):
    path = tmp_path / "a.ts"
    one = capture(path, numbered(20), ids=(0x100, 0x101), start=500)
    two = capture(path, numbered(40, width=128)[20:], ids=(0x200, 0x201), service=2, sound=np.roll(BEEP, RATE // 2))
    both = bytes.fromhex("47400010 00 00b0110001c10000 0001f001 0002f002")
    rows = [[data[at : at + 188] for at in range(0, len(data), 188)] for data in (one, two)]
    mux = sorted((at / len(packets), p) for packets in rows for at, p in enumerate(packets) if p[1:3] != b"\x40\0")
    path.write_bytes(with_checksum(both).ljust(188, b"\xff") + b"".join(packet for _, packet in mux))
    for track, first, onset in ((0, 0, 1), (1, 20, 1.5)):
        assert [number_of(frame) for frame in seen(path, sound_track=track)] == list(range(first, first + 20))
        assert onsets(heard(path, sound_track=track)) == pytest.approx([onset], abs=0.05)
    for _ in ("first", "cached"):
        assert "2 programmes, and only number 1 is read" in cli("extract", path, "black").err


def test_teletext_subtitles_are_captions_in_the_language_that_is_spoken(tmp_path):
    def services(container):
        container.streams.audio[0].metadata["language"] = "deu"
        german = [(0.5, 1, "Sch|ne Gr}~e\naus K|ln"), (1.2, 1.8, "Ende")]
        return [
            *teletext(container, [(0.5, 1, "Greetings")]),
            *teletext(container, german, number=0x150, language="deu", subset=4),
            *teletext(container, [(0.2, 1, "The weather page")], number=0x400, language="deu", is_subtitle=False),
        ]

    path = write_video(tmp_path / "a.ts", numbered(20), fps=10, sound=BEEP, prepare=services)
    captions, start = Media(path).captions(), seen(path)[0].time
    assert captions.texts == ("Schöne Grüße aus Köln", "Ende")
    assert [*captions.starts - start, *captions.ends - start] == pytest.approx([0.5, 1.2, 1, 1.8], abs=0.01)


def test_a_repeated_page_is_one_cue_and_takes_its_accents(tmp_path):
    def triplet(address, mode, code):
        return (address & 1) << 2 | (address & 0xE) << 3 | (address & 0x30) << 4 | mode << 10 | code << 16

    triplets = [triplet(60, 4, 0), triplet(4, 0x12, ord("E")), *[triplet(63, 0x1F, 0x7F)] * 11]
    accents = unit(8, 26, HAMMING[:1] + b"".join(bits.to_bytes(3, "little") for bits in triplets))

    def service(container):
        cues = [(0.2, 0.6, "Ecole"), (0.6, 1.4, "Ecole")]
        return teletext(container, cues, extra=accents)

    captions = Media(write_video(tmp_path / "a.ts", numbered(20), fps=10, prepare=service)).captions()
    assert (captions.texts, (captions.ends - captions.starts).tolist()) == (("École",), [pytest.approx(1.2)])


def test_a_copy_still_names_its_teletext_page(tmp_path):
    path = write_video(tmp_path / "a.ts", numbered(20), fps=10, prepare=lambda file: teletext(file, [(1, 1.5, "Hi")]))
    data = path.read_bytes()
    start = data.index(b"\x47\x50\x00")
    old = data[start : start + 8 + data[start + 7]]
    path.write_bytes(data.replace(old[5:], with_checksum(old[:-4].replace(b"eng\x08\x00", b"eng\x10\x88"))[5:]))
    [story] = cut(path, tmp_path / "stories", mode="stories", segments=Segments([Segment(0, 2)]))
    assert b"eng\x10\x88" in story.read_bytes()
    assert Media(story).captions().texts == ("Hi",)
    with av.open(story) as container:
        assert container.streams.subtitles[0].language == "eng"
