import pytest

import cuefuse
from cuefuse import Text, Tracks
from cuefuse.apps.review.lanes import transcript_lines
from cuefuse.features.measuring import measure
from cuefuse.features.predicates import Measurement
from cuefuse.toolkit.tokens import space_between


@pytest.mark.parametrize(
    ("before", "after", "space"),
    [
        ("今天", "下雨", ""),
        ("今天。", "明天", ""),
        ("ฝน", "ตก", ""),
        ("오늘", "비", " "),
        ("今天", "rain", " "),
        ("", "雨", " "),
    ],
)
def test_only_unspaced_scripts_are_joined_without_a_space(before, after, space):
    assert space_between(before, after) == space


@pytest.mark.parametrize("word", ["안녕하세요", "Việt", "გამარჯობა"])
def test_rolling_captions_keep_a_word_whole_in_any_spaced_script(word):
    screens = [word[:length] for length in range(1, len(word) + 1)]
    assert [cue for cue in cuefuse.each_word_once(screens) if cue] == [word]


def test_there_is_no_fifth_kind_of_track():
    with pytest.raises(cuefuse.CuefuseError, match="Points, Spans, Series and Text"):
        type("Boxes", (cuefuse.Track,), {})


def test_the_review_shows_the_track_that_is_most_like_sentences_whatever_its_name():
    def spoken(*texts):
        return Text(range(len(texts)), range(1, len(texts) + 1), texts, modality="words")

    sentences = ["The bridge is closed.", "It opens on Monday.", "Now for the weather."]
    tracks = {
        "words": spoken(*" ".join(sentences).split()),
        "utterances": spoken(*sentences),
        "paragraphs": spoken(" ".join(sentences)),
    }
    assert [line["text"] for line in transcript_lines(Tracks(tracks, duration=20))] == sentences


@pytest.mark.parametrize(("label", "counts"), [("headline", [1, 0]), ("Ada", [0, 1])])
def test_a_column_picks_rows_of_text_by_label_or_by_speaker(label, counts):
    text = Text([1, 11], [2, 12], ["Storm", "Hello"], ["", "Ada"], ["headline", ""])
    column = Measurement.model_construct(track="text", measure="count", label=label)
    assert measure(column, Tracks({"text": text}, duration=20), cuefuse.Spans([0, 10], [10, 20])).tolist() == counts
