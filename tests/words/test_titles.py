from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Registry, Segment, Segments, Text, Tracks
from cuefuse.io.exchange.reading import read_labels
from cuefuse_plugins.titlers.headline import Headline
from cuefuse_plugins.titlers.phrases import Phrases
from cuefuse_plugins.titlers.plain import Plain


def titles_of(passages, language="en"):
    starts = np.arange(len(passages)) * 10.0
    sentences = Text(starts, starts + 10, passages, meta={"language": language})
    segments = Segments(Segment(start, start + 10) for start in starts)
    return Phrases().titles({}, segments, Tracks({"sentences": sentences}, duration=10 * len(passages)))


def test_each_story_is_named_for_its_subject_in_any_case(bulletin, script):
    segments = read_labels(bulletin.with_suffix(".chapters.csv"))
    shouted = replace(script, texts=[text.upper() for text in script.texts])
    mixed, calmed = (Phrases().titles({}, segments, Tracks({"sentences": t}, duration=134)) for t in (script, shouted))
    for subject, *titles in zip(["harbour bridge", "library", "", "rovers", "heavy snow"], mixed, calmed, strict=True):
        assert all(subject in title.lower() and not title.isupper() for title in titles)
    assert (mixed[2], mixed[4], calmed[4]) == ("", "Heavy snow", "Heavy Snow")


def test_initials_stay_in_capitals():
    assert titles_of(["[MUSIC] THE FBI RAID. IT WAS AN FBI RAID.", "IT IS THE U.S. ECONOMY."])[0] == "FBI Raid"


def test_an_opening_question_is_the_title():
    said = "So what is a feature store? Well, a feature store is where you keep them. A feature store is good."
    assert titles_of([said]) == ["What is a feature store?"]


def test_a_presenter_is_no_subject():
    assert titles_of(["Thanks, Zebulon. Zebulon, it is the harvest."]) == ["Harvest"]


@pytest.mark.parametrize(
    ("language", "said", "subject"),
    [
        ("de", "Wir sprechen über die alte Bibliothek. Die alte Bibliothek wird gebaut.", "Alte Bibliothek"),
        ("fr", "Voici la piscine municipale. La piscine municipale est là.", "Piscine municipale"),
        ("zh", "今天公共图书馆开放了。市民走进公共图书馆，公共图书馆很大。", "公共图书馆"),
    ],
)
def test_other_languages(language, said, subject):
    assert subject in titles_of([said], language)[0]


@given(st.lists(st.text(max_size=80), min_size=1, max_size=4), st.sampled_from(["en", "de", "zh", "ja", "xx", None]))
def test_any_text_gives_one_line_for_each_segment(passages, language):
    titles = titles_of(passages, language)
    assert len(titles) == len(passages)
    assert not any("\n" in title for title in titles)


def test_the_headline_shown_longest_and_not_the_last_storys():
    rows = [
        (0, 60, "MARKETS UP 3 POINTS", "ticker"),
        (1, 4, "BREAKING NEWS", "headline"),
        (5, 24, "STORM CLOSES BRIDGE TO THE CITY", "headline"),
        (42, 50, "iPhone sales fall", "headline"),
    ]
    segments = Segments([Segment(0, 20), Segment(20, 40), Segment(40, 60)])
    *shown, roles = zip(*rows, strict=True)
    titles = Headline().titles({}, segments, Tracks({"screen_text": Text(*shown, labels=roles)}, duration=60))
    assert titles == ["Storm Closes Bridge to the City", "", "iPhone sales fall"]


def test_segments_with_no_words_have_titles_too():
    segments = Segments([Segment(0, 1), Segment(1, 2, "commercial"), Segment(2, 3)])
    assert Plain().titles({}, segments, Tracks({}, duration=3)) == ["Story 1", "Commercial", "Story 2"]
    assert [entry.name for entry in Registry.installed().defaults("titler")] == ["phrases", "plain"]
