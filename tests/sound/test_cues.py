from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Series, Spans, Tracks, extract, intervals
from cuefuse.toolkit.framing import cover, framed
from cuefuse_plugins.audio.prosody import PitchJumps
from tests.sound.sounds import edges, recording, spoken, tune, vowel
from tests.synthetic import RATE, noise, silence, tone, write_sound

TRACKS = (
    "speech quick_speech talk pauses pitch pitch_jumps significant_pauses rapidity loudness silence mfcc spectrum "
    "speakers speaker_changes music fingerprint repeats"
)


@given(st.integers(1, 300), st.integers(1, 20), st.integers(1, 20), st.lists(st.integers(0, 300), max_size=6))
def test_frames_do_not_depend_on_how_the_stream_is_cut(count, length, hop, cuts):
    hop, rows = min(hop, length), np.arange(1, count + 1, dtype=np.float32)
    frames = np.concatenate(list(framed(np.split(rows, sorted(cuts)), length=length, hop=hop)))
    padded = np.pad(rows, (length // 2, length))
    assert np.array_equal(frames, [padded[start : start + length] for start in range(0, count, hop)])


@pytest.mark.parametrize("gain", [1, 0.005])
def test_speech_and_its_pause_are_found_however_quiet(tmp_path, gain):
    path = recording(tmp_path, silence(1), gain * spoken(4.2, 9), silence(2), gain * spoken(9.4, 11.2), silence(1))
    assert edges(extract(path, "talk")) == pytest.approx(np.array([[1, 5.8], [7.8, 9.6]]), abs=0.3)
    assert extract(path, "pauses").values.max() == pytest.approx(2, abs=0.3)
    assert 3.5 < np.nanmedian(extract(path, "rapidity").values) < 7


def test_a_quiet_speaker_is_found_beside_a_loud_one(tmp_path):
    path = recording(tmp_path, spoken(4.2, 9), 0.02 * spoken(11.5, 19), spoken(0.3, 3.8))
    assert intervals.covered(cover(extract(path, "speech")), 5, 12) > 5.5


def test_speech_stands_without_the_speaker_network(tmp_path):
    path = recording(tmp_path, spoken(0, 4))
    alone = extract(path, "speech", overrides={"extractors.speakers": False})
    assert len(alone) and np.array_equal(edges(alone), edges(extract(path, "quick_speech")))


@pytest.mark.parametrize("sound", [silence(3), silence(0.01), noise(3)], ids=["silence", "an instant", "noise"])
def test_every_cue_copes_with_nothing_to_hear(tmp_path, sound):
    path = recording(tmp_path, sound)
    tracks = {name: extract(path, name) for name in TRACKS.split()}
    assert [name for name in ("speech", "speakers", "music", "repeats") if len(tracks[name])] == []
    assert np.isnan(tracks["pitch"].values).all()
    assert all(np.isfinite(tracks[name].values).all() for name in ("loudness", "mfcc", "spectrum"))


def test_pitch_follows_a_glide_without_its_fundamental(tmp_path):
    hertz = np.geomspace(80, 400, 3 * RATE)
    fundamental = 0.1 * np.sin(2 * np.pi * np.cumsum(hertz) / RATE)
    pitch = extract(recording(tmp_path, vowel(hertz) - fundamental, silence(1)), "pitch")
    sung = pitch.between(0.1, 2.9)
    assert sung.column("hertz") == pytest.approx(hertz[(sung.starts * RATE).astype(int)], rel=0.02)
    assert np.isnan(pitch.between(3.1, 4).values).all()


def jumps_between(*phrases):
    """Phrases of three seconds, each gliding between two pitches, with a second's pause after each."""
    hertz = np.concatenate([np.r_[np.geomspace(*phrase, 150), np.full(50, np.nan)] for phrase in phrases])
    starts = 4.0 * np.arange(len(phrases))
    tracks = {
        "pitch": Series(np.arange(len(hertz)) / 50, hertz),
        "speech": Spans(starts, starts + 3),
        "pauses": Spans(starts[1:] - 1, starts[1:]),
    }
    return PitchJumps().extract(SimpleNamespace(tracks=Tracks(tracks, duration=4 * len(phrases))))


def test_a_reset_is_significant_and_a_higher_voice_is_not():
    reset = jumps_between((150, 100), (150, 100))
    assert reset["pitch_jumps"].values == pytest.approx([6], abs=0.5)
    assert edges(reset["significant_pauses"]).tolist() == [[3, 4]]
    handover = jumps_between((100, 100), (200, 200))
    assert handover["pitch_jumps"].values == pytest.approx([12], abs=0.1)
    assert not len(handover["significant_pauses"])


def test_loudness_meets_the_standard_and_silence_is_exact(tmp_path):
    path = recording(tmp_path, tone(2, 997, level=0.1), silence(0.5), tone(2, 997, level=0.1))
    assert extract(path, "loudness").between(0.5, 1.5).values == pytest.approx(-23.01, abs=0.05)
    assert edges(extract(path, "silence")) == pytest.approx(np.array([[2, 2.5]]), abs=0.03)


def test_the_spectrum_tells_a_tone_from_noise_and_only_the_first_mfcc_follows_the_level(tmp_path):
    path = recording(tmp_path, tone(1, 1000), noise(1, level=0.1), noise(1, level=0.01))
    spectrum, mfcc = extract(path, "spectrum"), extract(path, "mfcc")
    assert spectrum.column("centroid")[[2, 6]] == pytest.approx([1000, 4000], rel=0.05)
    assert spectrum.column("flatness")[2] < 0.05 < 0.7 < spectrum.column("flatness")[6]
    assert mfcc.values[6] - mfcc.values[10] == pytest.approx([20 * 40**0.5] + [0] * 12, abs=0.2)


def test_speakers_keep_their_names(tmp_path):
    path = recording(tmp_path, spoken(0, 9.2), spoken(11.3, 19.3), spoken(29.4, 36))
    assert list(extract(path, "speakers").labels) == ["speaker 1", "speaker 2", "speaker 1"]
    assert extract(path, "speaker_changes").starts == pytest.approx([9.4, 17.5], abs=0.6)


def test_music_is_found_alone_and_under_speech(tmp_path):
    bed = tune(10, seed=1, level=spoken(11, 21).std() / 3)
    music = extract(recording(tmp_path, spoken(0, 10), tune(10), spoken(11, 21) + bed, spoken(30, 40)), "music")
    assert cover(music) == pytest.approx(np.array([[10, 30]]), abs=2)
    assert [music.labels[np.searchsorted(music.starts, time) - 1] for time in (15, 25)] == [
        "music",
        "speech over music",
    ]


def test_speech_survives_an_inverted_channel(tmp_path):
    path = write_sound(tmp_path / "inverted.wav", np.stack([spoken(4.2, 9), -spoken(4.2, 9)]))
    assert intervals.covered(cover(extract(path, "speech")), 0, 5) > 4
