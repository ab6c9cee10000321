from dataclasses import replace

import numpy as np
import pytest

import cuefuse
from cuefuse import Pipeline, Segment, Segments, Text, Tracks
from cuefuse.io.exchange.reading import read_labels
from cuefuse_plugins.titlers import generator, written
from cuefuse_plugins.titlers.casing import Spelling
from cuefuse_plugins.titlers.digest import WORDS, digests
from cuefuse_plugins.titlers.wording import SpokenWords, punctuated, reads_well
from cuefuse_plugins.titlers.written import Written


@pytest.fixture
def no_generator(monkeypatch):
    monkeypatch.setattr(generator, "_load", lambda _: pytest.fail("the generator was run"))


def titles_of(passages, seconds=None, language="en", **settings):
    ends = np.cumsum(seconds or [300.0] * len(passages))
    starts = np.r_[0, ends[:-1]]
    tracks = Tracks({"sentences": Text(starts, ends, passages, meta={"language": language})}, duration=ends[-1])
    return Written(**settings).titles({}, Segments(map(Segment, starts, ends)), tracks)


@pytest.mark.parametrize("case", [str, str.upper])
def test_each_story_gets_a_headline_about_its_subject(bulletin, script, case):
    segments = Segments(replace(segment, title="") for segment in read_labels(bulletin.with_suffix(".chapters.csv")))
    tracks = Tracks({"sentences": replace(script, texts=list(map(case, script.texts)))}, duration=134)
    stories = list(Written().titles({}, segments, tracks))
    assert stories.pop(2) == ""
    for subject, title in zip(["Bridge", "Library", "Rovers", "Snow"], stories, strict=True):
        assert subject in title and 3 <= len(title.split()) <= 10


def test_no_two_titles_are_alike():
    said = "The council voted last night to close the old harbour bridge for repairs, which will take all summer."
    titles = titles_of([said, said, "The harvest.", "A harvest."])
    assert titles[0] != titles[1] and titles[2:] == ["Harvest", "Harvest (2)"]


def test_a_recording_of_many_stories_gets_fewer_drafts(monkeypatch):
    asked = []
    monkeypatch.setattr(written, "drafts", lambda prompts, beams, threads: asked.append(beams) or [])
    for seconds in (100, 300):
        assert len(set(titles_of(["The harvest."] * 30, [seconds] * 30, intro=False))) == 30
    assert asked == [2, 4]


def test_intro_and_outro_where_they_fit():
    said = ["Welcome to the garden show.", "The harvest.", "The orchard.", "Thanks for listening, gardeners."]
    assert titles_of(said, [200, 900, 900, 40]) == ["Intro", "Harvest", "Orchard", "Outro"]
    for unfitting in (titles_of(said, [900] * 4), titles_of(said, [200, 900, 900, 40], intro=False)):
        assert not {"Intro", "Outro"} & set(unfitting)
    assert titles_of(["The frost.", *said], [20, 60, 900, 900, 40])[:2] == ["Opening", "Intro"]
    assert titles_of(said[:3], [60, 900, 40])[-1] == "Orchard"


def test_a_title_that_a_segment_already_has_is_not_given_again():
    tracks = Tracks({"sentences": Text([0, 9], [9, 18], ["The orchard.", "The harvest."])}, duration=18)
    segments = Segments([Segment(0, 9, title="The harvest"), Segment(9, 18)])
    assert Written().titles({}, segments, tracks)[1] == "Harvest (2)"


@pytest.mark.parametrize(
    ("language", "said", "title"),
    [
        ("de", "Das Thema ist die Bibliothek. Die Leute der alten Bibliothek wollen Bücher.", "Bibliothek und Bücher"),
        ("de", "DAS IST DIE BIBLIOTHEK.", "Bibliothek"),
        ("zh", "这个片子讲的是人工智能。那个片子里的人工智能很厉害。", "人工智能与片子"),
    ],
)
def test_other_languages_need_no_generator(language, said, title, no_generator):
    assert titles_of([said], language=language) == [title]


@pytest.mark.parametrize(
    ("title", "supported"),
    [
        ("Why Maria's farm flooded in 2019", True),
        ("Lessons from the floods", True),
        ("Why Marian's farm flooded", False),
        ("Trump and the farm flood", False),
        ("Farm floods in texas", False),
        ("Beijing and the farm flood", False),
        ("Making the farm flood", True),
        ("The 2018 farm flood", False),
        ("The future of banking", False),
    ],
)
def test_names_and_numbers_must_have_been_said(title, supported):
    assert SpokenWords(["IN 2019 A FLOOD TOOK MARIA’S FARM."]).supports(title) == supported


@pytest.mark.parametrize(
    "title",
    [
        "Um sort",
        "URLs and URL",
        "The future of",
        'The "big idea',
        "Cool stuff",
        "Welcome back",
        "Developer-like development",
    ],
)
def test_titles_that_nobody_would_publish(title):
    assert not reads_well(title) and reads_well("Hot regions vs. cold regions") and reads_well("End-to-end tests")


def test_only_a_question_gets_its_mark():
    unchanged = ["What is ice?", "What ice is", "Will Smith on ice", "Island ice"]
    assert list(map(punctuated, ["What is ice", *unchanged])) == ["What is ice?", *unchanged]


def test_headline_case_keeps_the_case_of_names():
    spelling = Spelling([["the", "iPhone", "and", "IT", "on", "Pi"]], "en")
    assert (
        spelling.headline("the iphone vs. NASA: a real-time test of it on pi")
        == "The iPhone vs. NASA: A Real-Time Test of It on Pi"
    )


def test_the_digest_holds_what_matters_without_fillers():
    chat = [f"Well, I think that we could {verb} it if you want to." for verb in ("do", "get", "see", "take")] * 20
    (digest,), _ = digests([["Welcome to Glacier Weekly.", *chat, "So, um, the the glacier is, like, melting.", *chat]])
    assert "the glacier is melting." in digest.prompt.replace(",", "") and "um" not in digest.prompt
    assert len(" ".join(digest.sentences).split()) <= WORDS
    assert "Weekly" not in digest.prompt


def test_the_digest_leaves_out_hedges_and_struck_words():
    (digest,), _ = digests(
        [["~~Uh,~~ I think the glacier is really kind of like melting.", "What kind of ice do you like?"]]
    )
    assert digest.sentences == ["the glacier is melting.", "What kind of ice do you like?"]


def test_what_is_asked_about_comes_first():
    for mark, subject in (("?", "glacier"), (".", "volcano")):
        (digest,), _ = digests([["We saw the volcano.", f"You saw the glacier{mark}"]])
        assert digest.keyphrases[0] == subject


@pytest.mark.parametrize("preset", ["chapters", "chapters_multilingual", "news", "news_multilingual"])
def test_the_presets_write_their_titles(preset):
    assert "written" in [titler.name for titler in Pipeline.load(preset).model.pipeline.spec.titlers]


def test_evaluation_and_ads_do_not_pay_for_the_generator(bulletin, no_generator):
    captions = bulletin.with_suffix(".vtt")
    assert "written" not in [titler.name for titler in Pipeline.load("ads").spec.titlers]
    assert cuefuse.evaluate(captions, model="news")
