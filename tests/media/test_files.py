import subprocess
import sys

import pytest

from cuefuse import CuefuseError, Frames, Segment, Sound
from cuefuse.io.media.file import Media
from tests.media.reading import heard, numbered
from tests.synthetic import RATE, cover_art, tone, write_sound, write_video


@pytest.mark.parametrize("name", ["-a b,c;'d\".wav", "http:x.wav", "concat:a|b.wav", "新闻 %d [1].wav"])
def test_any_name_is_only_a_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    write_sound(tmp_path / "a.wav", tone(1)).rename(name)
    assert len(heard(name)) == RATE


@pytest.mark.parametrize("name", ["list.mp4", "list.m3u8", "list.ffconcat"])
@pytest.mark.parametrize(
    "text",
    [
        "ffconcat version 1.0\nfile other.ts\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
    ],
    ids=["concat", "hls"],
)
def test_a_playlist_opens_no_other_file(tmp_path, name, text):
    write_sound(tmp_path / "other.ts", tone(1))
    (tmp_path / name).write_text(text)
    with pytest.raises(CuefuseError, match=name):
        Media(tmp_path / name).probe()


@pytest.mark.parametrize("name", ["a.mp4", "a.mp3", "a.txt", "a.wav"])
@pytest.mark.parametrize("content", [None, b"", b"Not a recording.\n" * 200])
def test_what_is_not_media_is_refused_by_name(tmp_path, name, content):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(CuefuseError, match=name):
        Media(tmp_path / name).probe()


def test_cover_art_is_no_picture_and_a_mute_video_has_no_sound(tmp_path):
    podcast = Media(write_sound(tmp_path / "a.mp3", tone(1), prepare=cover_art))
    assert (podcast.probe().has_sound, podcast.probe().has_picture) == (True, False)
    assert list(podcast.stream([Frames()])) == []
    assert len(podcast.packets()) == 0
    mute = Media(write_video(tmp_path / "a.mp4", numbered(5)))
    assert (mute.probe().has_sound, mute.probe().has_picture, mute.probe().has_captions) == (False, True, False)
    assert list(mute.stream([Sound()])) == []


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".mka"])
def test_chapters_are_read_with_their_labels(tmp_path, suffix):
    path = write_sound(tmp_path / f"a{suffix}", tone(3), chapters=[(0, 1.5, "Über uns"), (1.5, 3, "Ad break")])
    assert list(Media(path).chapters()) == [
        Segment(0, 1.5, title="Über uns"),
        Segment(1.5, 3, "commercial", "Ad break"),
    ]


def test_a_tag_that_is_not_utf_8_is_still_read(tmp_path):
    path = write_sound(tmp_path / "a.m4a", tone(3), chapters=[(0, 3, "Caf?")])
    path.write_bytes(path.read_bytes().replace(b"Caf?", "Café".encode("latin-1")))
    assert [chapter.title for chapter in Media(path).chapters()] == ["Caf\N{REPLACEMENT CHARACTER}"]


def test_an_empty_file_is_called_empty(tmp_path, capfd):
    (tmp_path / "a.flac").touch()
    with pytest.raises(CuefuseError, match=r"a\.flac: the file is empty"):
        Media(tmp_path / "a.flac").probe()
    assert not capfd.readouterr().err


def test_the_source_timecode_is_read(tmp_path):
    path = write_video(tmp_path / "a.mov", numbered(5), prepare=lambda out: out.metadata.update(timecode="10:00:00:00"))
    assert (Media(path).probe().timecode, Media(path).probe().frame_rate) == ("10:00:00:00", 25)


def test_naming_a_file_does_not_import_the_decoder():
    code = "import sys; from cuefuse.io.media.file import Media; Media('a.mp4'); sys.exit('av' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
