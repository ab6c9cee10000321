from dataclasses import replace

import numpy as np
import pytest

import cuefuse
from cuefuse import Example, Segment, Segments, Series, Text, Tracks
from cuefuse_plugins.text.cue_terms import CueTerms, LabelTerms
from cuefuse_plugins.text.network import forward, gradients, initial_weights
from cuefuse_plugins.text.sequence import LabelOdds, Openings


def example(name, opening="welcome back"):
    """Sixty sentences of 5 s. A story opens every 50 s, and the last 100 s are two commercials."""
    rng, starts = np.random.default_rng(sum(name.encode())), np.arange(60) * 5.0
    texts = [opening if row % 10 == 0 else "buy now" if row > 40 else f"filler {rng.integers(9)}" for row in range(60)]
    labels = Segments(Segment(t, t + 50, "story" if t < 200 else "commercial") for t in range(0, 300, 50))
    # The sign comes two sentences late, so only a model with context can use it.
    signs = np.column_stack([np.arange(60) % 10 == 2, starts >= 200]) + rng.normal(0, 0.05, (60, 2))
    tracks = {"sentences": Text(starts, starts + 5, texts), "signs": Series(starts, signs)}
    return Example(name, name, Tracks(tracks, duration=300), labels)


EXAMPLES = [example(name) for name in "abc"]
SMALL = {"reads": ["signs"], "members": 1, "width": 8, "dilations": [1, 2], "rate": 0.03, "dropout": 0.1}


def test_gradients_match_finite_differences():
    rng, dilations = np.random.default_rng(0), (1, 3)
    shapes = initial_weights(rng, inputs=3, width=4, layers=2, rates=np.array([0.1, 0.5]))
    weights = {name: rng.normal(0, 0.5, values.shape) for name, values in shapes.items()}
    rows, errors = rng.normal(size=(20, 3)), rng.normal(size=(20, 2))
    found = gradients(weights, rows, dilations, forward(weights, rows, dilations, streams=2), errors, streams=2)
    for name, values in weights.items():
        nudge = rng.normal(0, 1e-7, values.shape)
        up, down = (forward(weights | {name: values + s * nudge}, rows, dilations, streams=2).log_odds for s in (1, -1))
        assert ((up - down) * errors).sum() / 2 == pytest.approx((found[name] * nudge).sum(), rel=1e-4)


def test_cue_terms_find_the_opening_phrase_in_any_case():
    learner = CueTerms()
    state = learner.fit(EXAMPLES)
    opens = learner.apply(state, example("d", "WELCOME BACK!").tracks)["cue_terms"].column("opens")
    assert np.flatnonzero(opens > 1).tolist() == [0, 10, 20, 30, 40, 50]
    assert "welcome back" in learner.describe(state)[0]


def test_adapted_terms_keep_the_old_and_add_the_new():
    learner = CueTerms()
    state = learner.fit([example("d", "moving on")], start=learner.fit(EXAMPLES))
    for phrase in ("welcome back", "moving on"):
        assert learner.apply(state, example("e", phrase).tracks)["cue_terms"].column("opens")[10] > 1


def test_nothing_is_learned_from_an_unchecked_stretch():
    labels = Segments([Segment(0, 50), Segment(50, 195), Segment(195, 300, cuefuse.UNKNOWN)])
    assert "buy" not in CueTerms().fit([replace(e, labels=labels) for e in EXAMPLES])["terms"]


def test_openings_use_context_and_repeat_exactly():
    learner = Openings(**SMALL)
    first, again = (learner.apply(learner.fit(EXAMPLES), example("d").tracks)["openings"] for _ in range(2))
    assert sorted(np.argsort(-first.values[1:, 0])[:5] + 1) == [10, 20, 30, 40, 50]
    assert first == again


@pytest.mark.parametrize("learner", [LabelTerms(), LabelOdds(**SMALL)])
def test_label_learners_score_the_unusual_label_and_are_silent_without_one(learner):
    odds = learner.apply(learner.fit(EXAMPLES), example("d").tracks)[learner.track].column("commercial")
    assert odds[41:50].min() > 0 > odds[1:10].max()
    plain = [replace(e, labels=Segments(replace(s, label="programme") for s in e.labels)) for e in EXAMPLES]
    assert learner.apply(learner.fit(plain), plain[0].tracks) == {}
