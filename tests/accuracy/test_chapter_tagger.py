import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cuefuse
from cuefuse import Text
from cuefuse_plugins.text.chapter_tagger import pooling

BAKING = [
    "The dough has to rest overnight, or the bread comes out dense.",
    "Right, and you keep the starter in the fridge between bakes.",
    "I feed it once a week with flour and water.",
    "Then the oven has to be really hot, with a tray of water for steam.",
    "That is what gives you the crust.",
]
TURN = "So I want to switch gears a little and talk about your time in the navy."
SAILING = [
    "How did you end up on a submarine?",
    "I joined at nineteen, straight out of school.",
    "We would be under water for three months at a time.",
    "You lose all sense of day and night down there.",
    "The crew becomes your family.",
]


def odds(folder, texts):
    starts = 4.0 * np.arange(len(texts))
    cuefuse.write(Text(starts, starts + 3.9, texts), folder / "talk.vtt")
    return cuefuse.extract(folder / "talk.vtt", "chapter_odds")


@pytest.mark.parametrize("before", [1, 3, 4, 9])
def test_the_turn_to_a_new_subject_scores_highest_wherever_the_windows_fall(tmp_path, before):
    found = odds(tmp_path, BAKING * before + [TURN] + SAILING * 3)
    assert len(found) == 5 * before + 16
    assert found.values[1:].argmax() + 1 == 5 * before
    assert found.values[5 * before] > np.median(found.values) + 2


def test_other_languages_get_no_odds(tmp_path):
    german = "Heute sprechen wir darüber, wie man eigentlich gute Software schreibt und warum das so schwierig ist."
    with pytest.raises(cuefuse.CuefuseError, match="chapter_odds"):
        odds(tmp_path, [german] * 5)


@settings(derandomize=True, max_examples=30)
@given(st.lists(st.integers(1, 9), min_size=1, max_size=12))
def test_a_sentence_is_pooled_from_its_own_tokens_alone(lengths):
    owners = 7 + np.repeat(np.arange(len(lengths)), lengths)
    assert pooling(owners) @ owners == pytest.approx(np.unique(owners))
