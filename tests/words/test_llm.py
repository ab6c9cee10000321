import json
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuefuse
from cuefuse import CuefuseError, LanguageModel, Text
from cuefuse_plugins.text.llm_chapters import _windows
from tests.mock_llm import chapters_at, completion, mock_llm

KEY = "sk-a-very-secret-key-0123"
OPENINGS = {0: "Welcome", 40: "the harbour", 70: "our sponsor", 80: "the orchard", 130: "the bridge"}
ANSWER = chapters_at(*OPENINGS.values())


@pytest.fixture
def talk(tmp_path):
    """Sentences of 4 s that are all alike, but for those that only the language model knows for openings."""
    texts = [f"We went on and on about {OPENINGS.get(row, 'one thing')} that day." for row in range(170)]
    cuefuse.write(Text(range(0, 680, 4), range(4, 684, 4), texts), tmp_path / "talk.vtt")
    return tmp_path / "talk.vtt"


def proposed(talk, server, **settings):
    [recording] = cuefuse.Dataset(talk, llm=LanguageModel("any", server.url))
    overrides = {f"extractors.llm_chapters.{name}": value for name, value in settings.items()}
    return cuefuse.extract(recording, "llm_chapters", overrides=overrides)


@pytest.mark.parametrize("preset", ["chapters", "news"])
def test_proposals_are_fused_and_titled_and_asked_for_once(cli, talk, preset):
    with mock_llm(ANSWER) as server:
        command = "segment", talk, "-p", preset, "-f", "json"
        alone = json.loads(cli(*command).out)["segments"]
        assert not server.requests
        done = cli(*command, "--llm", "any", "--llm-url", server.url)
        assert done.status == 0, done.err
        found = {round(segment["start"]): segment for segment in json.loads(done.out)["segments"]}
        assert (found[160]["title"], found[520]["title"]) == ("On the harbour", "On the bridge")
        assert "On the bridge" not in [segment["title"] for segment in alone]
        assert preset == "news" or (found[280]["label"], round(found[280]["end"])) == ("commercial", 320)
        assert server.url not in done.out
        cuefuse.segment(talk, pipeline=preset, detail=1, llm=LanguageModel("any", server.url))
        assert len(server.requests) == 1


@pytest.mark.parametrize("window", [2500, 3500, 5000])
def test_windows_give_the_chapters_of_the_whole(talk, window):
    with mock_llm(ANSWER) as server:
        chapters = proposed(talk, server, window=window)
    assert len(server.requests) > 1
    commercial = [row for row, label in enumerate(chapters.labels) if label == "commercial"]
    assert chapters.starts.tolist() == [4 * row for row in OPENINGS]
    assert commercial == [2]


@given(st.lists(st.integers(1, 400), min_size=1, max_size=200), st.integers(1000, 9000))
def test_windows_cover_every_sentence_and_overlap(lengths, size):
    windows = _windows(Text(range(len(lengths)), range(1, len(lengths) + 1), ["a" * n for n in lengths]), size)
    assert (windows[0][0], windows[-1][1]) == (0, len(lengths))
    assert all(later[0] < earlier[1] for earlier, later in pairwise(windows))
    assert all(sum(lengths[first:after]) <= size + 800 for first, after in windows)


def test_a_busy_server_and_a_faulty_reply_are_tried_again(talk):
    faults = [(429, {}), (429, {}), completion('{"chapters": [{"line": 999, "title": "Far"}]}')]

    def fenced(prompt):
        return completion(f"<think>{{a}}</think>```json\n{ANSWER(prompt)[1]['choices'][0]['message']['content']}\n```")

    with mock_llm(lambda prompt: faults.pop(0) if faults else fenced(prompt)) as server:
        assert len(proposed(talk, server)) == len(OPENINGS)
    assert "no line 999" in server.requests[-1].prompt


def test_a_failed_run_keeps_the_replies_that_it_had(talk):
    with mock_llm(lambda prompt: (400, {}) if len(server.requests) == 3 else ANSWER(prompt)) as server:
        with pytest.raises(CuefuseError):
            proposed(talk, server, window=2000)
        proposed(talk, server, window=2000)
    assert len({request.prompt for request in server.requests}) == len(server.requests) - 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((429, {}), "too busy"),
        ((401, {"error": {"message": f"Wrong key {KEY}"}}), "refused the key"),
        ((404, {}), "no such model"),
        ((400, {"error": {"message": "exceeds the context size"}}), "exceeds the context size"),
        ((200, "<html>"), "no chat completion"),
        ((200, {"choices": []}), "no chat completion"),
        (completion('{"chapters": [{"li', ending="length"), "cut off"),
        (completion("{}", usage={"prompt_tokens": 100}), "read only 100 tokens"),
        (completion(None, ending="content_filter"), "empty"),
        (completion("Here are your chapters."), "malformed"),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(cli, talk, monkeypatch, reply, cause):
    monkeypatch.setenv("CUEFUSE_LLM_KEY", KEY)
    with mock_llm(lambda prompt: reply) as server:
        done = cli("extract", talk, "llm_chapters", "--llm", "any", "--llm-url", server.url)
    assert (done.status, done.out) == (1, "")
    assert cause in done.err
    assert "talk.vtt" in done.err
    assert KEY in server.requests[0].headers
    assert KEY not in done.err


def test_only_our_own_key_is_sent_and_none_is_stored(talk, monkeypatch, empty_cache):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "for-another-server")
    with mock_llm(ANSWER) as server:
        proposed(talk, server)
        [recording] = cuefuse.Dataset(talk, llm=LanguageModel("other", server.url, key=KEY))
        cuefuse.extract(recording, "llm_chapters")
    assert not any("for-another-server" in request.headers for request in server.requests)
    assert KEY not in repr(recording)
    assert not any(KEY.encode() in path.read_bytes() for path in empty_cache.rglob("*") if path.is_file())


@pytest.mark.parametrize("settings", [{"llm": "any"}, {"extractors": {"llm_chapters": {"url": "http://127.0.0.1"}}}])
def test_a_pipeline_cannot_name_a_server(settings):
    with pytest.raises(cuefuse.PipelineError):
        cuefuse.Pipeline(extends="chapters", **settings)


@pytest.mark.parametrize("url", ["localhost:8080", f"http://me:{KEY}@127.0.0.1/v1", f"http://127.0.0.1/v1?key={KEY}"])
def test_a_faulty_url_is_refused_and_not_repeated(url):
    with pytest.raises(CuefuseError, match="URL") as refusal:
        LanguageModel("any", url)
    assert KEY not in str(refusal.value)
