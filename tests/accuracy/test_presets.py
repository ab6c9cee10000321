import pytest

import cuefuse
from cuefuse import CuefuseError, Model, Pipeline, Registry, Segmenter, Text
from cuefuse.demo import BULLETIN
from cuefuse.testing import write_show, write_shows

FITTED = [f"{name}{variant}" for name in ("news", "chapters", "ads") for variant in ("", "_multilingual")]
CAPTIONS, TRUTH = BULLETIN.with_suffix(".vtt"), cuefuse.read_labels(BULLETIN.with_suffix(".chapters.csv"))
NETWORK = "fusion.late.branches.words.classifier.network"
QUICK = {"folds": 2, NETWORK: {"members": 1, "width": 8, "rate": 0.02}}
CHAT = [
    "Yeah, I mean, I kind of think the editor I use doesn't really matter that much, you know?",
    "Totally, and when I started learning to code I just copied stuff until it sort of worked.",
    "So what would you tell someone who wants to get their first job as a developer?",
    "Honestly I'd just build a little side project and, like, write about what you learned.",
]
SPONSOR = [
    "This episode is brought to you by Snugsock.",
    "Snugsock makes the most comfortable socks you will ever wear, delivered straight to your door.",
    "With Snugsock you get free shipping and a thirty day money back guarantee.",
    "Go to snugsock.com slash show and use promo code SHOW for twenty percent off your first order.",
    "That's snugsock.com slash show, promo code SHOW.",
    "Terms apply, and thanks to Snugsock for sponsoring the podcast.",
]
MEMOIR = [
    "In the winter of that year my grandfather left the village and walked to the capital to look for work.",
    "The king had dismissed his ministers, and the streets were full of soldiers who had not been paid.",
    "He found a room above a printer's shop, where he copied letters for those who could not write.",
    "It was there, he told me long afterwards, that he first thought of founding a school for the poor.",
    "The school opened in a stable, with six boys.",
    "My grandfather taught them their letters.",
    "The printer gave him his spoiled paper for the lessons.",
    "For two years he took no wages from the school, and he went on copying letters by night to feed his pupils.",
    "When the king's inspector came to the school at last, the boys read aloud to him from my grandfather's own book.",
    "The inspector wrote to the ministry that he had seen nothing like it in any school of the capital.",
]
GERMAN = "Heute sprechen wir darüber, wie man eigentlich gute Software schreibt und warum das so schwierig ist."


def transcript(folder, texts):
    starts = [5.0 * row for row in range(len(texts))]
    cuefuse.write(Text(starts, [start + 4.8 for start in starts], texts), folder / "talk.vtt")
    return folder / "talk.vtt"


def test_fitted_presets_load_have_cards_and_are_small():
    presets = Registry.installed().presets
    for name in FITTED:
        assert Pipeline.load(name).model.trained_on["hours"] > 10
        assert presets[name.removesuffix("_multilingual")].with_suffix(".md").is_file()
    assert sum(presets[name].with_suffix(".cuefuse").stat().st_size for name in FITTED) < 15e6


@pytest.mark.parametrize("style", [str, str.upper, str.lower])
def test_news_finds_the_bulletin_s_stories_from_captions_in_any_case(tmp_path, style):
    cues = cuefuse.read_transcript(CAPTIONS)
    cuefuse.write(Text(cues.starts, cues.ends, [style(text) for text in cues.texts]), tmp_path / "b.vtt")
    found = cuefuse.segment(tmp_path / "b.vtt")
    assert found.meta["model"] == "news"
    assert cuefuse.match_times(TRUTH.boundaries(), found.boundaries(), tolerance=5).f1 > 0.8
    assert len(found.intervals("commercial")) == 1


@pytest.mark.parametrize("preset", [None, "ads", "news"])
def test_a_sponsor_read_is_marked_in_talk(tmp_path, preset):
    found = cuefuse.segment(transcript(tmp_path, CHAT * 15 + SPONSOR + CHAT * 15), pipeline=preset)
    assert found.meta["model"] == (preset or "chapters")
    assert found.intervals("commercial").ravel().tolist() == pytest.approx([300, 330], abs=10)


def test_a_guest_s_address_is_no_sponsor_read(tmp_path):
    plug = [
        "Where can people find you, and read more about the project?",
        "The best place is my website, which is just my name dot com, or you can find me on LinkedIn.",
        "Great, we will put the links in the description.",
    ]
    assert not len(cuefuse.segment(transcript(tmp_path, CHAT * 15 + plug + CHAT * 15)).intervals("commercial"))


@pytest.mark.parametrize("texts", [MEMOIR, [text.upper() for text in CHAT]])
def test_neither_a_book_about_public_life_nor_chat_in_capitals_is_news(tmp_path, texts):
    recording = cuefuse.Recording.from_path(transcript(tmp_path, texts * 5))
    assert Segmenter().pipeline.for_recording(recording).preset == "chapters"


def test_another_language_goes_to_the_multilingual_variant(tmp_path):
    recording = cuefuse.Recording.from_path(transcript(tmp_path, [GERMAN] * 5))
    assert Segmenter(pipeline="chapters").pipeline.for_recording(recording).preset == "chapters_multilingual"


@pytest.mark.parametrize("preset", ["news", "chapters", "ads", "texttiling", "embedding_texttiling", "longest_pauses"])
@pytest.mark.parametrize("text", ["Hello.", "..."])
def test_one_cue_is_one_segment(tmp_path, preset, text):
    assert [(s.start, s.end) for s in cuefuse.segment(transcript(tmp_path, [text]), pipeline=preset)] == [(0, 4.8)]


@pytest.fixture(scope="module")
def shows(tmp_path_factory):
    return write_shows(tmp_path_factory.mktemp("shows"), 3)


def assert_segments_a_new_show(model, folder):
    found = model.segment(write_show(folder, "new", seed=9)).boundaries()
    assert found == pytest.approx(cuefuse.read_labels(folder / "new.chapters.csv").boundaries(), abs=0.1)


def test_news_trains_on_one_recording_and_survives_saving(shows, tmp_path):
    Pipeline.load("news", overrides=QUICK).fit(shows / "show0.vtt").save(tmp_path / "mine.cuefuse")
    assert_segments_a_new_show(Model.load(tmp_path / "mine.cuefuse"), tmp_path)


def test_adapting_keeps_what_the_preset_knew(cli, shows, tmp_path):
    settings = ["--set", "folds=2", "--set", f"{NETWORK}.members=1"]
    assert cli("train", shows, "--from", "news", "-o", tmp_path / "mine.cuefuse", *settings).status == 0
    model = Model.load(tmp_path / "mine.cuefuse")
    assert {"welcome back", "in other news"} <= set(model.state["learners"]["cue_terms"]["terms"])
    assert_segments_a_new_show(model, tmp_path)


def test_adapting_from_nothing_known_says_so(shows):
    with pytest.raises(CuefuseError, match=r"newz.*Did you mean 'news'"):
        cuefuse.adapt("newz", shows)
