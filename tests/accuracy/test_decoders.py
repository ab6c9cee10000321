from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Controls, Example, Points, Scores, Segment, Segments, Series, Spans, Tracks
from cuefuse_plugins.decoders.best_path import Lattice
from cuefuse_plugins.decoders.boundary_peaks import UNFITTED, calibrate, confidence
from cuefuse_plugins.decoders.durations import Durations
from cuefuse_plugins.decoders.label_counts import LOG_SECONDS
from cuefuse_plugins.decoders.peaks import EqualSpacing, Peaks

TIMES = np.arange(2.0, 600, 2)


def scores(chances):
    """Candidates every 2 s, all unlikely but those given."""
    chance = np.array([chances.get(time, 1e-4) for time in TIMES])
    return Scores(TIMES, TIMES, np.log(chance / (1 - chance))[:, None])


def decode(chances, decoder=None, state=None, tracks=None, **controls):
    tracks = Tracks(tracks or {}, duration=600)
    return (decoder or Durations()).decode(state or {}, scores(chances), tracks, Controls(**controls))


GRADED = {100: 0.95, 200: 0.8, 220: 0.6, 400: 0.15, 500: 0.08}


def test_a_boundary_shared_among_neighbours_is_found_once():
    found = decode({98: 0.2, 100: 0.3, 102: 0.2, 300: 0.2})
    assert found.boundaries().tolist() == [100]
    assert 0.4 < found[1].confidence < 0.8


@pytest.mark.parametrize(
    ("controls", "expected"),
    [
        ({}, [100, 200, 220]),
        ({"count": 1}, []),
        ({"count": 3}, [100, 200]),
        ({"count": 6}, [100, 200, 220, 400, 500]),
        ({"shortest": 30}, [100, 200]),
        ({"shortest": 1000}, []),
        ({"detail": 1}, [100, 200, 220, 400]),
        ({"detail": -3}, []),
    ],
)
def test_controls(controls, expected):
    assert decode(GRADED, **controls).boundaries().tolist() == expected


def test_boundaries_snap_to_a_cut_before_a_pause():
    tracks = {"shots": Points([0, 101.2, 210]), "pauses": Spans([99, 198], [100, 199.5])}
    found = decode(GRADED, Durations(cuts="shots", pauses="pauses"), tracks=tracks)
    assert found.boundaries().tolist() == [101.2, 199.25, 220]


def test_label_evidence_makes_one_commercial_with_edges_on_likely_boundaries():
    odds = Series(TIMES, np.where((TIMES >= 202) & (TIMES < 300), 3.0, -3.0), ["commercial"])
    found = decode({200: 0.7, 250: 0.9}, Durations(labels=["odds"]), tracks={"odds": odds})
    assert [(s.start, s.label) for s in found] == [(0, "story"), (200, "commercial"), (300, "story")]


def test_each_segment_has_the_mean_probability_of_its_label():
    odds = Series(TIMES, np.where((TIMES >= 200) & (TIMES < 300), np.log(3), -np.log(9)), ["commercial"])
    found = decode({200: 0.7, 300: 0.7}, Durations(labels=["odds"]), tracks={"odds": odds})
    assert [s.label_confidence for s in found] == [0.9, 0.75, 0.9]
    assert decode(GRADED)[0].label_confidence is None


@given(st.integers(0, 1000), st.floats(0, 1))
def test_no_unusual_label_is_less_likely_than_the_least(seed, least):
    odds = Series(TIMES, np.repeat(np.random.default_rng(seed).normal(0, 2, 13), 23), ["ad"])
    found = decode(GRADED, Durations(labels=["odds"], lean=2, least=least), tracks={"odds": odds})
    assert found.cover(600)
    assert all(s.label_confidence >= least - 0.001 for s in found if s.label == "ad")


def test_a_label_that_never_follows_itself_is_not_split():
    truth = Segments([Segment(0, 200, "programme"), Segment(200, 260, "ad"), Segment(260, 600, "programme")])
    state = Durations().fit([Example("a", "a", Tracks({}, duration=600), truth, scores({200: 0.9, 260: 0.9}))])
    no_ads = {"odds": Series(TIMES, np.full(len(TIMES), -4.0), ["ad"])}
    assert [s.label for s in decode(GRADED, Durations(labels=["odds"]), state, no_ads)] == ["programme"]
    assert decode(GRADED, state=state).boundaries()[0] == 100  # with nothing to tell ads by, it still finds edges


def test_learned_lengths_remove_an_echo_that_the_scores_believe():
    true = [100, 200, 300, 400, 500]
    chances = dict.fromkeys(true, 0.9) | {time + 12: 0.9 for time in true} | {112: 0.8, 312: 0.8}
    truth = Segments(Segment(t, t + 100) for t in range(0, 600, 100))
    state = Durations().fit([Example("a", "a", Tracks({}, duration=600), truth, scores(chances))] * 9)
    assert len(decode(chances, Durations(length_weight=0), state)) == 11
    assert len(decode(chances, Durations(length_weight=1), state)) == 6


def test_calibration_recovers_the_true_hit_rate():
    rng = np.random.default_rng(0)
    expected = rng.random(5000)
    hits = (rng.random(5000) < 1 - np.exp(-2.5 * expected**1.4)).astype(float)
    fitted = calibrate(expected, hits, boundaries=3000, start=UNFITTED)
    assert np.abs(confidence(fitted, expected) - 1 + np.exp(-2.5 * expected**1.4)).max() < 0.04


@given(st.integers(0, 1000))
def test_the_best_path_is_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    times, evidence = np.cumsum([0, *rng.uniform(1, 9, 5)]), rng.normal(size=(6, 2))
    lattice = Lattice(times, rng.normal(1, 1, 6), evidence, rng.normal(size=(2, 51)), rng.normal(size=(2, 2)), 3.0)

    def worth(path):
        total = sum(lattice.transitions[a, b] + lattice.gains[place] for (_, a), (place, b) in pairwise(path))
        for (first, label), (last, _) in pairwise([*path, (5, 0)]):
            seconds = times[last] - times[first]
            total += evidence[last, label] - evidence[first, label] - 1e6 * (seconds < 3)
            total += np.interp(np.log(seconds), LOG_SECONDS, lattice.lengths[label]) * (first > 0 and last < 5)
        return total

    paths = [
        list(zip((0, *places), labels, strict=True))
        for size in range(5)
        for places in combinations(range(1, 5), size)
        for labels in product(range(2), repeat=size + 1)
    ]
    assert worth(lattice.best()) == pytest.approx(max(map(worth, paths)))


@pytest.mark.parametrize("decoder", [Durations(), Peaks(), EqualSpacing()])
@given(st.lists(st.floats(-30, 30) | st.just(np.nan), max_size=30), st.floats(0, 40), st.none() | st.integers(1, 50))
def test_segments_are_gapless_and_long_enough(decoder, log_odds, shortest, count):
    times, duration = np.arange(1.0, len(log_odds) + 1) * 3, len(log_odds) * 3 + 1.0
    given_scores, controls = Scores(times, times, np.array(log_odds)[:, None]), Controls(shortest=shortest, count=count)
    found = decoder.decode({}, given_scores, Tracks({}, duration=duration), controls)
    assert [0, *(s.end for s in found)] == [*(s.start for s in found), duration]
    assert len(found) == 1 or min(s.duration for s in found) >= shortest - 1e-9


def test_peaks_are_tuned_to_the_column_that_finds_the_boundaries():
    truth = Segments(Segment(t, t + 200) for t in (0, 200, 400))
    curves = Series(TIMES, np.column_stack([np.sin(TIMES), TIMES % 200 == 0]), ["noise", "signal"])
    decoder = Peaks(track="curves")
    state = decoder.fit([Example("a", "a", Tracks({"curves": curves}, duration=600), truth)])
    assert decode({}, decoder, state, {"curves": curves}).boundaries().tolist() == [200, 400]


def evened_count(chance, *, hours=1.0, evenness=1.0):
    """The segments found among 40 equal peaks an hour, where 10 boundaries an hour are usual."""
    times = np.arange(45.0, hours * 3600, 90)
    found = Scores(times, times, np.log(chance / (1 - chance)) + np.cos(times)[:, None])
    tracks = Tracks({}, duration=hours * 3600)
    return len(Durations(evenness=evenness).decode({"hourly": 10.0}, found, tracks, Controls()))


def test_evenness_takes_away_the_level_of_a_show_s_scores():
    assert evened_count(0.4, evenness=0) > 3 * evened_count(0.06, evenness=0)
    assert evened_count(0.4) < 1.5 * evened_count(0.06)


def test_evenness_gives_longer_recordings_longer_chapters():
    assert evened_count(0.2) < evened_count(0.2, hours=4) < 3 * evened_count(0.2)


def test_evenness_finds_no_chapters_where_nothing_speaks_for_one():
    assert evened_count(0.001) == 1


def test_the_usual_count_is_learned_from_the_checked_part():
    segments = [Segment(start, start + 300) for start in range(0, 1800, 300)]
    example = Example("a", "a", Tracks({}, duration=3600), Segments([*segments, Segment(1800, 3600, "unknown")]))
    assert Durations().fit([example])["hourly"] == pytest.approx(10)
    assert Durations().fit([example], start={"hourly": 40.0})["hourly"] == pytest.approx(25, abs=1)
