"""Whisper on ONNX Runtime, against CTranslate2's."""

import shutil
from functools import cache

import numpy as np
import pytest

from cuefuse import CuefuseError
from cuefuse_plugins.speech.quick.graphs import quick_graphs
from cuefuse_plugins.speech.quick.whisper import first_frames
from cuefuse_plugins.speech.recogniser import Recogniser
from cuefuse_plugins.speech.whisper_weights import whisper_weights


def test_it_hears_and_times_windows_that_end_at_different_steps_as_ctranslate2_does(excerpt):
    windows = [excerpt(29.4, 34), excerpt(29.4, 44), excerpt(34, 39)]
    quick, usual = (
        Recogniser(model, device="cpu", threads=1).hear(windows, language=None, beam=3)
        for model in ("openai/whisper-tiny", str(whisper_weights("tiny")))
    )
    for ours, theirs in zip(quick, usual, strict=True):
        # The two round to int8 differently, and by how much depends on the processor.
        assert (ours.language, ours.no_speech) == (theirs.language, pytest.approx(theirs.no_speech, abs=0.15))
        gaps = [
            min((abs(word.start - other.start) for other in theirs.words if other.text == word.text), default=np.inf)
            for word in ours.words
        ]
        assert np.mean(np.array(gaps) < 0.1) > 0.8
        assert abs(len(ours.words) - len(theirs.words)) <= 1


@pytest.mark.parametrize("seed", range(20))
def test_the_warping_path_is_the_best_one(seed):
    random = np.random.default_rng(seed)
    merits = random.normal(size=random.integers(1, 9, 2))

    @cache
    def best(row, column):
        """What the best path to a cell gathers, and where each of its rows begins."""
        if not (row or column):
            return merits[0, 0], (0,)
        ways = [best(row, column - 1)] if column else []
        for before in {column, max(column - 1, 0)} if row else ():
            ways.append((best(row - 1, before)[0], (*best(row - 1, before)[1], column)))
        return max(ways)[0] + merits[row, column], max(ways)[1]

    assert tuple(first_frames(merits)) == best(len(merits) - 1, merits.shape[1] - 1)[1]


def test_a_damaged_graph_says_how_to_mend_it(tmp_path, monkeypatch):
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(whisper_weights("tiny") / name, tmp_path)
    for graph in quick_graphs("openai/whisper-tiny"):
        (tmp_path / graph.name).write_bytes(b"cut off")
    for module in ("recogniser", "quick.graphs"):
        monkeypatch.setattr(f"cuefuse_plugins.speech.{module}.whisper_weights", lambda _: tmp_path)
    with pytest.raises(CuefuseError, match=f"{tmp_path}: .* Delete this folder"):
        Recogniser("openai/whisper-tiny", device="cpu", threads=1)
