import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuefuse
from cuefuse import Segment, Segments, Text
from cuefuse.io.exchange.reading import read_labels
from cuefuse_plugins.titlers.phrases import Phrases
from cuefuse_plugins.titlers.summaries import summaries_in


def summary_of(sentences, language="en"):
    starts = np.arange(len(sentences), dtype=float)
    track = Text(starts, starts + 1, sentences, meta={"language": language})
    return summaries_in(Segments([Segment(0, len(sentences))]), track)[0]


def test_each_story_is_summed_up_in_its_own_words_and_only_when_asked(bulletin, tmp_path, monkeypatch):
    captions = shutil.copy(bulletin.with_suffix(".vtt"), tmp_path)
    model = cuefuse.Pipeline.load("texttiling", overrides={"titlers": ["plain", "phrases"]}).model
    summaries = model.summaries(captions, read_labels(bulletin.with_suffix(".chapters.csv")))
    for at, subject in {0: "bridge", 1: "library", 3: "rovers", 4: "snow"}.items():
        assert subject in summaries[at].lower() and 1 <= summaries[at].count(".") <= 2
    monkeypatch.setattr(Phrases, "summaries", lambda *_: pytest.fail("nobody asked for summaries"))
    assert cuefuse.segment(captions, pipeline="texttiling", overrides={"titlers": ["phrases"]})


def test_small_talk_and_fillers_are_left_out_and_pieces_are_joined():
    said = [
        "Yeah, thanks.",
        "So, um, the the harvest failed this year",
        "because the river flooded the farms.",
        "Okay.",
    ]
    assert summary_of(said) == "The harvest failed this year because the river flooded the farms."


def test_chinese():
    said = ["嗯，好的。", "呃，公共图书馆今天开放了。", "公共图书馆很大。", "对。"]
    assert summary_of(said, "zh").startswith("公共图书馆今天开放了。")


@given(st.lists(st.text(max_size=80), min_size=1, max_size=4), st.sampled_from(["en", "de", "zh", "ja", "xx", None]))
def test_any_text_gives_one_line(sentences, language):
    assert "\n" not in summary_of(sentences, language)
