from dataclasses import replace

import numpy as np
import pytest

import cuefuse
from cuefuse import Example, Segment, Segments, Series, Text, Tracks
from cuefuse_plugins.text.cue_terms import CueTerms, LabelTerms
from cuefuse_plugins.text.cue_vectors import CueVectors
from cuefuse_plugins.text.lexical_chains import lexical_chains
from cuefuse_plugins.text.recurring_cues import RecurringCues
from cuefuse_plugins.text.subject import Subject
from cuefuse_plugins.together.fused import Fused


def example(name, opening="welcome back"):
    """Sixty sentences of 5 s. A story opens every 50 s, and the last 100 s are two commercials."""
    rng, starts = np.random.default_rng(sum(name.encode())), np.arange(60) * 5.0
    texts = [opening if row % 10 == 0 else "buy now" if row > 40 else f"filler {rng.integers(9)}" for row in range(60)]
    labels = Segments(Segment(t, t + 50, "story" if t < 200 else "commercial") for t in range(0, 300, 50))
    signs = np.column_stack([np.arange(60) % 10 == 2, starts >= 200]) + rng.normal(0, 0.05, (60, 2))
    tracks = {"sentences": Text(starts, starts + 5, texts), "signs": Series(starts, signs)}
    return Example(name, name, Tracks(tracks, duration=300), labels)


EXAMPLES = [example(name) for name in "abc"]
SMALL = {"members": 1, "width": 8, "dilations": [1, 2], "rate": 0.03, "dropout": 0.1}
NETWORK = {"early": {"columns": [{"track": "signs", "measure": "first"}], "classifier": {"network": SMALL}}}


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


def with_vectors(labelled, *, opening, topic=0.0):
    """The column `opening` marks each story's first sentence, and `topic` shifts the whole recording."""
    vectors = np.random.default_rng(opening).normal(topic, 0.05, (60, 4))
    vectors[::10, opening] += 1
    return replace(labelled, tracks=labelled.tracks.plus({"embeddings": Series(np.arange(60) * 5.0, vectors)}))


def test_cue_vectors_find_openings_whatever_the_topic_and_keep_them_when_adapted():
    learner = CueVectors()
    first = learner.fit([with_vectors(e, opening=0) for e in EXAMPLES])
    adapted = learner.fit([with_vectors(EXAMPLES[0], opening=1)], start=first)
    for state, opening in [(first, 0), (adapted, 0), (adapted, 1)]:
        tracks = with_vectors(example("d"), opening=opening, topic=3).tracks
        opens = learner.apply(state, tracks)["cue_vectors"].column("opens")
        assert np.flatnonzero(opens > 0.04).tolist() == [0, 10, 20, 30, 40, 50]


def test_a_host_s_own_phrase_is_picked_up_where_the_topic_changes_elsewhere():
    tracks = example("d", "righto then").tracks
    dips = Series(np.arange(60) * 5.0, -1.0 * np.isin(np.arange(60), [10, 20, 30])[:, None], ["90 words"])
    found = RecurringCues().apply({}, tracks.plus({"lexical_cohesion": dips}))["recurring_cues"]
    assert np.flatnonzero(found.column("opens, by its terms") > 0.5).tolist() == [0, 10, 20, 30, 40, 50]


def test_the_subject_is_learned_from_many_recordings_only_and_kept_when_adapted():
    kinds = [with_vectors(EXAMPLES[0], opening=0, topic=topic) for topic in (-1, 1)]
    learner = Subject(components=1)
    state = learner.fit(kinds * 25)
    one, other = (learner.apply(learner.fit(kinds[:1], start=state), e.tracks)["subject"].values for e in kinds)
    assert abs(one) == pytest.approx(np.full((60, 1), 2), abs=0.01)
    assert other == pytest.approx(-one, abs=0.01)
    assert learner.apply(learner.fit(kinds), kinds[0].tracks) == {}


def test_a_chain_starts_and_ends_with_a_run_of_one_word():
    terms = np.arange(3000)
    terms[[1000, 1100, 1200]] = 1000
    chains = lexical_chains(
        np.unique(terms, return_inverse=True)[1], np.arange(3000) // 10, np.ones(3000), np.arange(300.0)
    )
    assert np.flatnonzero(chains["words that start a chain"]).tolist() == [100]
    assert np.flatnonzero(chains["words that end a chain"]).tolist() == [120]
    assert np.flatnonzero(chains["recurring words"]).tolist() == [100, 110, 120]


def test_nothing_is_learned_from_an_unchecked_stretch():
    labels = Segments([Segment(0, 50), Segment(50, 195), Segment(195, 300, cuefuse.UNKNOWN)])
    assert "buy" not in CueTerms().fit([replace(e, labels=labels) for e in EXAMPLES])["terms"]


@pytest.mark.parametrize("learner", [LabelTerms(), Fused(candidates={"spans": "sentences"}, fusion=NETWORK)])
def test_label_learners_score_the_unusual_label_and_are_silent_without_one(learner):
    odds = learner.apply(learner.fit(EXAMPLES), example("d").tracks)[learner.track].column("commercial")
    assert odds[41:50].min() > 0 > odds[1:10].max()
    plain = [replace(e, labels=Segments(replace(s, label="programme") for s in e.labels)) for e in EXAMPLES]
    assert learner.apply(learner.fit(plain), plain[0].tracks) == {}
