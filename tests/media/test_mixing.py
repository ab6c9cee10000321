import av
import numpy as np
import pytest

from cuefuse.demo import BULLETIN
from cuefuse.io.media.file import Media
from tests.media.reading import heard
from tests.synthetic import RATE, encoded_sound, noise, silence, tone, write_sound


@pytest.fixture(scope="module")
def voices():
    """Twelve seconds each of two stretches of speech, and of music."""
    sound = heard(BULLETIN, over=np.array([[0, 90.0]]))
    return sound[5 * RATE : 17 * RATE], sound[30 * RATE : 42 * RATE], np.tile(sound[79 * RATE : 85 * RATE], 2)


def in_turns(first, second):
    return np.r_[first[: 6 * RATE], silence(6)], np.r_[silence(6.5), second[: 11 * RATE // 2]]


def write_tracks(path, tracks, languages=("und", "und")):
    with av.open(path, "w") as container:
        streams = [container.add_stream("flac", rate=RATE, layout="mono") for _ in tracks]
        for stream, language in zip(streams, languages, strict=True):
            stream.metadata["language"] = language
        container.mux([packet for pair in zip(streams, tracks, strict=True) for packet in encoded_sound(*pair)])
    return path


def sounds_like(samples, expected):
    return len(samples) == len(expected) and np.corrcoef(samples, expected)[0, 1] > 0.99


def test_a_track_for_each_speaker_is_mixed_to_the_end_of_the_longest(tmp_path, voices):
    first, second = in_turns(*voices[:2])
    path = write_tracks(tmp_path / "a.mka", [first[: 7 * RATE], second + first / 30])
    assert sounds_like(heard(path), first + second)
    assert Media(path).probe().duration == pytest.approx(12, abs=0.01)
    assert sounds_like(heard(path, sound_track=0), first[: 7 * RATE])


@pytest.mark.parametrize(("leak", "languages"), [(0.3, ("und", "und")), (0, ("eng", "deu"))])
def test_speakers_are_mixed_from_one_room_or_in_two_languages(tmp_path, voices, leak, languages):
    first, second = in_turns(*voices[:2])
    path = write_tracks(tmp_path / "a.mka", [first + leak * second, second + leak * first], languages)
    assert sounds_like(heard(path), first + second)


@pytest.mark.parametrize("level", [1e-4, 0.02], ids=["silence", "hiss"])
def test_a_silent_first_track_gives_way(tmp_path, voices, level):
    path = write_tracks(tmp_path / "a.mka", [noise(12, level=level), voices[0]], ("eng", "deu"))
    assert sounds_like(heard(path), voices[0])
    assert Media(path).probe().notes == ["sound track 0 seems silent, so track 1 is heard"]


def test_a_translation_on_another_track_is_not_mixed_in(tmp_path, voices):
    path = write_tracks(tmp_path / "a.mka", voices[:2])
    assert sounds_like(heard(path), voices[0])
    assert "--sound-track" in Media(path).probe().notes[0]


def test_of_two_languages_in_two_channels_one_is_heard(tmp_path, voices, cli):
    path = write_sound(tmp_path / "a.flac", np.array(voices[:2]))
    assert sounds_like(heard(path), voices[0])
    assert sounds_like(heard(path, channel="right"), voices[1])
    assert sounds_like(heard(path, channel="both"), voices[0] + voices[1])
    left, right = (cli("extract", path, "loudness", "-f", "csv", *more) for more in ([], ["--channel", "right"]))
    assert ("--channel" in left.err, "--channel" in right.err, left.out == right.out) == (True, False, False)


def test_other_stereo_is_mixed(tmp_path, voices):
    first, second, music = voices
    plucked = np.concatenate([tone(0.6, hertz) * np.geomspace(1, 0.03, 9600) for hertz in [220, 330, 262, 392] * 5])
    spaced_microphones, music_on_the_left = (first, np.roll(first, 170)), (music, second)
    for channels in (in_turns(first, second), spaced_microphones, music_on_the_left, (plucked, second)):
        assert Media(write_sound(tmp_path / "a.flac", np.array(channels))).mix().channel == "both"


def test_an_mp3_that_misstates_its_length_says_so(tmp_path):
    def headless(name, bit_rate):
        def prepare(container):
            container.container_options.update(write_xing="0", id3v2_version="0")
            container.streams.audio[0].bit_rate = bit_rate

        return write_sound(tmp_path / name, noise(10), prepare=prepare).read_bytes()

    (tmp_path / "varying.mp3").write_bytes(headless("a.mp3", 64_000) + headless("b.mp3", 16_000))
    assert "misplace" in Media(tmp_path / "varying.mp3").probe().notes[0]
    assert not Media(tmp_path / "a.mp3").probe().notes
