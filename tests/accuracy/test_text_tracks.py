import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuefuse
from cuefuse import Text
from cuefuse.testing import write_show
from cuefuse.toolkit.tokens import normalise, words_of
from cuefuse_plugins.text import cohesion
from cuefuse_plugins.text.delivery import gaps_before
from cuefuse_plugins.text.embeddings import ENGLISH_MODEL
from cuefuse_plugins.text.sentence_encoder import encode
from cuefuse_plugins.text.sentences import Sentences
from cuefuse_plugins.text.texttiling import depths


def cues(*rows, **options):
    return Text(*map(list, zip(*rows, strict=True)), **options)


def split(*rows):
    return Sentences().split(cues(*rows))


def test_sentences_span_cues_and_survive_abbreviations():
    found = split((0, 2, "DR. SMITH LEFT THE"), (2, 4, "U.S. TODAY. WHY?"), (4, 5, "NOBODY KNOWS."))
    assert found.texts == ("DR. SMITH LEFT THE U.S. TODAY.", "WHY?", "NOBODY KNOWS.")
    assert found.starts[1] == pytest.approx(2 + 2 * 12 / 17)


def test_a_pause_or_a_new_speaker_ends_a_sentence():
    found = split((0, 1, "so then", "A"), (1, 2, "yes", "B"), (2, 3, "and", "B"), (5, 6, "later", "B"))
    assert found.texts == ("so then", "yes and", "later")


def test_overlapping_speakers_come_out_in_order():
    found = split((0, 10, "First part. Second part.", "A"), (1, 2, "Yes.", "B"))
    assert found.texts == ("First part.", "Yes.", "Second part.")


def test_paragraphs_with_one_timestamp_share_its_time():
    assert split((0, 0.01, "One one."), (0, 20, "Two two.")).starts.tolist() == [0, 10]


def test_chinese_is_split_without_spaces():
    assert split((0, 4, "今天下雨。明天呢？")).texts == ("今天下雨。", "明天呢？")
    assert len(split((0, 60, "新闻" * 100))) >= 4
    assert words_of("今天，GDP 5") == ["今", "天", "gdp", "5"]


def test_a_minutes_long_cue_without_punctuation_is_cut_small():
    found = split((0, 180, "word " * 500))
    assert (found.ends - found.starts).max() < 15


@given(st.lists(st.tuples(st.floats(0, 5), st.text("ab 新.?,", max_size=400)), min_size=1, max_size=8))
def test_splitting_keeps_every_letter_in_order(rows):
    edges = np.cumsum([0, *(length + 0.1 for length, _ in rows)])
    found = Sentences().split(Text(edges[:-1], edges[1:], [text for _, text in rows]))
    assert "".join("".join(found.texts).split()) == "".join("".join(text for _, text in rows).split())


def test_case_and_punctuation_do_not_reach_the_models():
    assert normalise("WE’LL be — right back!") == normalise("we'll be right back") == "we'll be right back"
    assert words_of("नमस्ते दुनिया।") == ["नमस्ते", "दुनिया"]


def test_a_gap_across_unheard_time_is_unknown():
    heard = cues((0, 1, "a"), (3, 4, "b"), (50, 51, "c"), examined=np.array([[0, 5], [49, 60]]))
    np.testing.assert_equal(gaps_before(heard), [0, 2, np.nan])


def test_a_vector_follows_meaning_and_not_its_batch():
    texts = ["the cat sleeps", "a kitten is napping", "interest rates rose", ""]
    vectors = encode(ENGLISH_MODEL, texts)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]
    np.testing.assert_allclose(encode(ENGLISH_MODEL, texts[2:3])[0], vectors[2], atol=1e-6)


def test_window_cosines_equal_the_direct_sum_across_blocks():
    vectors = np.random.default_rng(0).normal(size=(600, 5))
    names, found = cohesion.window_cosines(lambda first, last: vectors[first:last], np.full(600, 10), [30, 100])
    for row in (3, 255, 256, 590):
        left, right = vectors[row - 3 : row].sum(axis=0), vectors[row : row + 3].sum(axis=0)
        cosine = left @ right / np.linalg.norm(left) / np.linalg.norm(right)
        assert found[row, names.index("30 words")] == pytest.approx(cosine)


@pytest.mark.parametrize("track", ["cohesion", "lexical_cohesion"])
def test_cohesion_is_lowest_where_the_topic_changes(tmp_path, track):
    show = write_show(tmp_path, "show", seed=1, stories=2)
    series, (change,) = cuefuse.extract(show, track), cuefuse.read_labels(tmp_path / "show.chapters.csv").boundaries()
    assert series.starts[1 + series.column("35 words")[1:].argmin()] == pytest.approx(change)


def test_depth_is_measured_to_the_summit_on_each_side():
    assert depths(np.array([3.0, 5, 4, 1, 2, 6, 0])).tolist() == [2, 0, 1, 9, 4, 0, 6]
