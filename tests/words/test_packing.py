import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Points, SoundBlock, Spans, Tracks, intervals
from cuefuse_plugins.speech.cascade import WorthHearing
from cuefuse_plugins.speech.packing import WINDOW, Packing

RATE = 16_000
speeches = st.lists(st.integers(2, 900), max_size=12).map(
    lambda steps: np.cumsum(steps[: len(steps) // 2 * 2]).reshape(-1, 2) / 20
)


@given(speeches)
def test_windows_hold_all_the_speech_and_map_back_to_its_times(speech):
    end = speech.max(initial=0) + 1
    packing = Packing.of(speech, within=np.array([[0, end]]))
    blocks = (SoundBlock(at, at + np.arange(10 * RATE) / RATE, RATE) for at in np.arange(0, end, 10))
    windows = list(packing.windows(blocks))  # each sample is its own time
    assert all(0 < len(window) <= WINDOW * RATE + 1 for window in windows)
    assert np.allclose(intervals.covered(packing.kept, *speech.T), speech[:, 1] - speech[:, 0])
    for window, opening in zip(windows, packing.edges, strict=False):
        picked = np.arange(37, len(window), 4000)
        assert np.allclose(packing.unpacked(opening + picked / RATE), window[picked], atol=1e-3)


def test_long_silences_cost_nothing_and_windows_end_at_pauses():
    starts = np.arange(10) * 100.0 + 1
    packing = Packing.of(np.column_stack([starts, starts + 5]), within=np.array([[0, 1000.0]]))
    assert packing.edges.tolist() == [0, 27.5, 55]


def even_speech(count):
    return Spans(np.arange(count) * 2.0, np.arange(count) * 2.0 + 1.85)


def test_the_cascade_hears_what_follows_a_cut_or_a_new_speaker():
    cues = {"shots": Spans([0, 40], [40, 120]), "speaker_changes": Points([90])}
    chosen = WorthHearing(share=0.3).choose(even_speech(60), Tracks(cues, duration=120))
    heard = intervals.contains(intervals.union(chosen.starts, chosen.ends), [1, 5, 41, 45, 91, 95, 30, 75, 115])
    assert heard.tolist() == [True] * 6 + [False] * 3


def test_the_cascade_skips_music_but_not_speech_over_it():
    music = Spans([0, 20], [20, 40], labels=["music", "speech over music"])
    chosen = WorthHearing(share=1).choose(even_speech(20), Tracks({"music": music}, duration=40))
    assert (chosen.starts.tolist(), chosen.ends.tolist()) == ([19.85], [40])


@given(speeches, st.floats(0.05, 1))
def test_the_cascade_keeps_its_share_to_within_one_stretch(speech, share):
    chosen = WorthHearing(share=share).choose(Spans(*speech.T), Tracks({}, duration=speech.max(initial=0) + 1))
    lengths = speech[:, 1] - speech[:, 0]
    kept = intervals.covered(intervals.union(chosen.starts, chosen.ends), *speech.T).sum()
    assert -1e-6 <= kept - share * lengths.sum() <= lengths.max(initial=0) + 1e-6


def test_unbroken_speech_leaves_no_sliver_for_the_last_window():
    for within in ([2.2, 32.2], [0, 60.1]):  # the first is a rounding error longer than one window
        assert np.diff(Packing.of(np.array([[0, 99.0]]), within=np.array([within])).edges).min() > WINDOW / 3
