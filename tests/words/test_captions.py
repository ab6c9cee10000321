import numpy as np
import pytest

import cuefuse
from cuefuse import CuefuseError, Series, Spans, Text
from cuefuse.io.exchange.writing import render
from cuefuse.toolkit.language import written_language
from cuefuse.toolkit.tokens import timed_words
from cuefuse_plugins.speech.caption_words import brought_forward
from cuefuse_plugins.speech.lag import lags_from_words, offset_from_pauses
from tests.synthetic import write_sound

TINY = {"extractors.caption_lag.model": "tiny"}


def write_captions(path, text):
    path.write_text(render(text, "srt"))
    return path


def test_marks_leave_the_text_and_cut_the_cue(tmp_path):
    path = write_captions(tmp_path / "a.srt", Text([0, 4, 6], [4, 6, 8], ["ALL DONE. >>> NEXT NEWS", ">> YES.", ">>>"]))
    words, marks = (cuefuse.extract(path, name) for name in ("words", "caption_marks"))
    assert words.texts == ("ALL DONE.", "NEXT NEWS", "YES.")
    assert words.starts.tolist() == [0, 2, 4]
    assert list(zip(marks.starts, marks.labels, strict=True)) == [(2, "story"), (4, "speaker"), (6, "story")]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("THE COUNCIL HAS VOTED TO BUILD A NEW LIBRARY\x01", "en"),
        ("Der Stadtrat hat beschlossen, eine neue Bibliothek zu bauen.", "de"),
        ("市议会已经投票决定建造一座新的公共图书馆。", "zh"),
        ("12 34", None),
    ],
)
def test_the_written_language(text, language):
    assert written_language([text]) == language


@pytest.fixture(scope="module")
def sound(tmp_path_factory, excerpt):
    return write_sound(tmp_path_factory.mktemp("lag") / "talk.flac", np.pad(excerpt(0, 133), (0, 15 * 16_000)))


def words_with(sound, captions, overrides):
    recording = cuefuse.Recording(id="a", media=sound, transcript=write_captions(sound.with_suffix(".srt"), captions))
    return cuefuse.extract(recording, "words", overrides=overrides)


@pytest.mark.parametrize(("lag", "error"), [(0, 0.002), (0.4, 0.402), (4, 0.3), (14, 0.3)])
def test_a_fixed_lag_is_found_from_the_pauses_with_no_whisper(sound, script, lag, error):
    words = words_with(sound, script.shifted(lag), {"extractors.caption_lag": False})
    assert np.abs(words.starts - script.starts).max() < error


def test_captions_that_only_describe_sounds_leave_the_words_to_whisper(tmp_path, excerpt):
    sound, captions = write_sound(tmp_path / "a.flac", excerpt(29.4, 39)), Text([0, 5], [2, 8], ["[MUSIC]", "♪ ♪"])
    words = words_with(sound, captions, {"extractors.whisper.model": "tiny", "extractors.caption_lag": False})
    assert len(" ".join(words.texts).split()) > 10


def rolled_up(said, lag):
    """Lines of five words in capitals, each shown until the next, at whole seconds."""
    words = list(timed_words(said))
    lines = [words[at : at + 5] for at in range(0, len(words), 5)]
    true = np.array([line[0].start for line in lines])
    starts = np.round(true + lag + np.random.default_rng(0).uniform(-0.5, 0.5, len(true)))
    texts = ["".join(word.text for word in line).upper() for line in lines]
    return true, Text(starts, np.r_[starts[1:], starts[-1] + 2], texts)


def test_the_lag_of_live_captions_is_found_from_samples_of_the_words(sound, script):
    true, captions = rolled_up(script, 7)
    assert abs(np.median(words_with(sound, captions, TINY).starts - true)) < 0.5


def test_captions_in_another_language_are_left_alone(script):
    translated = Text(script.starts + 3, script.ends + 3, ["Guten Abend, liebe Zuschauer"] * len(script))
    assert not len(lags_from_words(translated, script, Spans([0, 30], [10, 40]))[0])


def test_unrelated_times_give_no_offset():
    rng = np.random.default_rng(0)
    for _ in range(20):
        cues, speech = (np.cumsum(rng.uniform(0.2, 4, 120)).reshape(-1, 2) for _ in range(2))
        assert offset_from_pauses(Text(*cues.T, ["a"] * len(cues)), speech) is None


def test_a_drifting_lag_is_followed():
    moved = brought_forward(Text([1, 104, 208], [3, 106, 210], "abc"), Series([0, 100, 200], [2, 4, 8]))
    assert moved.starts.tolist() == [0, 100, 200]


def test_missing_weights_say_how_to_do_without(sound, script, tmp_path):
    captions = rolled_up(script, 5)[1]
    with pytest.raises(CuefuseError, match="caption_lag=false"):
        words_with(sound, captions, {"extractors.caption_lag.model": str(tmp_path)})
