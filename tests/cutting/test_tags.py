"""Each source is tagged byte by byte here, in ways that FFmpeg cannot write."""

import struct
import wave

import av
import pytest

from cuefuse import Segment, Segments
from cuefuse.apps.cutting.cut import cut
from cuefuse.io.media.file import Media
from tests.media.broadcast import checksum
from tests.media.reading import heard
from tests.synthetic import RATE, tone, write_sound

SEGMENTS = Segments([Segment(0, 1, title="Ône"), Segment(1, 2, "commercial"), Segment(2, 4, title="Two")])
ID3V1 = b"TAG" + b"Old title".ljust(125, b"\0")


def syncsafe(size):
    return bytes(size >> shift & 0x7F for shift in (21, 14, 7, 0))


def frame(name, body, version=3):
    size = {2: len(body).to_bytes(3), 3: len(body).to_bytes(4) + bytes(2), 4: syncsafe(len(body)) + bytes(2)}
    return name + size[version] + body


def mp3_with(path, body, version, flags=0, trailer=b""):
    data = write_sound(path, tone(4)).read_bytes()
    sound = data[10 + (data[8] << 7 | data[9]) :]
    path.write_bytes(b"ID3" + bytes([version, 0, flags]) + syncsafe(len(body)) + body + sound + trailer)
    return path


def box(name, body):
    return (len(body) + 8).to_bytes(4) + name + body


def item(name, *texts, prefix=b""):
    return box(name, prefix + b"".join(box(b"data", struct.pack(">2I", 1, 0) + text) for text in texts))


def titles(path):
    return [chapter.title for chapter in Media(path).chapters()]


def title_of(path):
    with av.open(path) as container:
        tags = container.metadata | container.streams[0].metadata
        return {key.lower(): value for key, value in tags.items()}["title"]


def assert_kept(source, stored, folder):
    """In every mode, with the sound and the new chapters or title."""
    for mode in ("chapters", "no-commercials", "stories")[source.suffix == ".wav" :]:
        copy = cut(source, folder / f"{mode}{source.suffix}", mode=mode, segments=SEGMENTS)[-1]
        assert [data for data in stored if copy.read_bytes().count(data) != 1] == []
        seconds = {"chapters": 4, "no-commercials": 3, "stories": 2}[mode]
        assert len(heard(copy)) / RATE == pytest.approx(seconds, abs=0.2)
        assert title_of(copy) == ("Two" if mode == "stories" else "Old title")
        if mode == "no-commercials" and source.suffix != ".wav":
            assert titles(copy) == ["Ône", "Two"]


@pytest.mark.parametrize("version", [3, 4])
def test_every_id3_frame_is_as_it_was(tmp_path, version):
    bodies = {b"WXXX": b"\0\0https://example.org", b"COMM": b"\0eng\0" + b"Notes " * 50, b"PCST": bytes(4)}
    frames = [frame(name, body, version) for name, body in bodies.items()]
    length, title = frame(b"TLEN", b"\x004000", version), frame(b"TIT2", b"\0Old title", version)
    old = frame(b"CHAP", b"old\0" + struct.pack(">2I2i", 0, 900, -1, -1), version)
    source = mp3_with(tmp_path / "a.mp3", b"".join([title, length, old, *frames]), version, trailer=ID3V1)
    assert_kept(source, frames, tmp_path)
    whole, part = ((tmp_path / name).read_bytes() for name in ("chapters.mp3", "no-commercials.mp3"))
    assert (whole[3], length in whole, length in part, old in whole) == (version, True, False, False)
    assert whole.endswith(ID3V1)


@pytest.mark.parametrize(
    ("version", "flags", "body"),
    [
        (2, 0, frame(b"TT2", b"\0Old title", 2) + frame(b"WXX", b"\0\0link\xff" * 40, 2)),
        (3, 0x80, (frame(b"TIT2", b"\0Old title") + frame(b"WXXX", b"\0\0link\xff" * 40)).replace(b"\xff", b"\xff\0")),
        (4, 0, frame(b"WXXX", b"\0\0link\xff" * 40) + frame(b"TIT2", b"\0Old title")),
    ],
    ids=["version 2.2", "unsynchronised", "sizes of the wrong version"],
)
def test_older_ways_to_write_id3_are_read(tmp_path, version, flags, body):
    source = mp3_with(tmp_path / "a.mp3", body, version, flags)
    assert_kept(source, [frame(b"WXXX", b"\0\0link\xff" * 40, max(version, 3))], tmp_path)


def test_every_mp4_item_is_as_it_was(tmp_path):
    series = box(b"mean", bytes(4) + b"com.apple.iTunes") + box(b"name", bytes(4) + b"SERIES")
    items = [item(b"\xa9ART", b"Ana", b"Ben"), item(b"\xa9nrt", b"Cal"), item(b"----", b"Gardens", prefix=series)]
    handler, place = box(b"hdlr", bytes(8) + b"mdirappl" + bytes(9)), box(b"\xa9xyz", b"\0\7\x15\xc7+52+13/")
    meta = box(b"meta", bytes(4) + handler + box(b"ilst", b"".join([item(b"\xa9nam", b"Old title"), *items])))
    data = write_sound(source := tmp_path / "a.m4a", tone(4)).read_bytes()
    movie, old = data.rindex(b"moov") - 4, data.rindex(b"udta") - 4
    source.write_bytes(data[:movie] + box(b"moov", data[movie + 8 : old] + box(b"udta", place + meta)))
    assert_kept(source, [*items, place], tmp_path)


@pytest.mark.parametrize("suffix", [".flac", ".ogg", ".mka"])
def test_a_repeated_field_stays_repeated(tmp_path, suffix):
    tags = {"title": "Old title", "ARTIST": "Ana", "ARTISU": "Ben", "NOTES": "long " * 20_000}
    source = write_sound(
        tmp_path / f"a{suffix}",
        tone(4),
        prepare=lambda file: (file.streams[0] if suffix == ".ogg" else file).metadata.update(tags),
    )
    source.write_bytes(with_ogg_checksums(source.read_bytes().replace(b"ARTISU", b"ARTIST")))
    between = b"\x44\x87\x83" if suffix == ".mka" else b"="
    assert_kept(source, [b"ARTIST" + between + b"Ana", b"ARTIST" + between + b"Ben"], tmp_path)


def with_ogg_checksums(data):
    pages = [bytearray(b"OggS" + page) for page in data.split(b"OggS")[1:]]
    for page in pages[:2]:
        page[22:26] = bytes(4)
        page[22:26] = checksum(page).to_bytes(4, "little")
    return b"".join(pages) or data


def test_a_broadcast_wave_keeps_its_chunks_and_its_place_in_the_day(tmp_path):
    def chunk(name, body):
        return name + len(body).to_bytes(4, "little") + body + bytes(len(body) % 2)

    def extension(first_sample):
        return chunk(b"bext", b"Take 3".ljust(338, b"\0") + first_sample.to_bytes(8, "little") + bytes(256))

    scene, info = chunk(b"iXML", b"<SCENE>7a</SCENE>"), chunk(b"LIST", b"INFO" + chunk(b"INAM", b"Old title\0"))
    data = write_sound(source := tmp_path / "a.wav", tone(4)).read_bytes()
    source.write_bytes(chunk(b"RIFF", data[8:] + extension(1000) + scene + info))
    assert_kept(source, [scene], tmp_path)
    story = tmp_path / "stories.wav" / "02 Two.wav"
    assert extension(1000 + 2 * RATE) in story.read_bytes()
    with wave.open(str(story)) as file:
        assert file.getnframes() == 2 * RATE


def test_tags_that_another_kind_of_file_cannot_hold_are_named(tmp_path, caplog):
    frames = frame(b"TIT2", b"\0Old title") + frame(b"WXXX", b"\0\0https://a.org") + frame(b"TXXX", b"\0MOOD\0calm")
    [copy] = cut(mp3_with(tmp_path / "a.mp3", frames, 3), tmp_path / "b.mp4", segments=SEGMENTS)
    assert title_of(copy) == "Old title"
    assert caplog.messages == [f"{copy} cannot hold, and so leaves out: the tag MOOD, the tag WXXX."]


def test_a_tag_that_is_not_utf_8_keeps_its_bytes(tmp_path):
    source = write_sound(tmp_path / "a.mka", tone(4), prepare=lambda file: file.metadata.update(title="Caf# talk"))
    source.write_bytes(source.read_bytes().replace(b"Caf#", b"Caf\xe9"))
    assert b"Caf\xe9 talk" in cut(source, tmp_path / "b.mka", segments=SEGMENTS)[0].read_bytes()


def test_only_the_chapters_in_the_table_of_contents_count(tmp_path):
    def chapter(name, start, end):
        return frame(b"CHAP", name + b"\0" + struct.pack(">2I2i", start, end, -1, -1) + frame(b"TIT2", b"\0" + name))

    chapters = chapter(b"Sport", 3000, 4000) + chapter(b"image", 1000, 2000) + chapter(b"Rain", 0, 3000)
    assert titles(mp3_with(tmp_path / "a.mp3", frame(b"CTOC", b"toc\0\3\2Rain\0Sport\0") + chapters, 3)) == [
        "Rain",
        "Sport",
    ]
    assert titles(mp3_with(tmp_path / "b.mp3", chapters, 3)) == ["Rain", "image", "Sport"]
