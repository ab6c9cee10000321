import pytest

from cuefuse import Controls, Pipeline
from cuefuse.demo import BULLETIN
from cuefuse_plugins.titlers.written import Written


def test_slow_titles_are_written_once_for_the_same_segments(tmp_path, monkeypatch):
    monkeypatch.setenv("CUEFUSE_CACHE", str(tmp_path))
    monkeypatch.setattr(Written, "titles", lambda _, state, segments, tracks: [f"at {s.start}" for s in segments])
    model, captions = Pipeline.load("news").model, BULLETIN.with_suffix(".vtt")
    first = model.analyse(captions).segments
    fewer = model.analyse(captions, Controls(count=2)).segments
    assert len(fewer) < len(first) and all(segment.title == f"at {segment.start}" for segment in fewer)
    monkeypatch.setattr(Written, "titles", lambda *_: pytest.fail("the titles were written again"))
    assert model.analyse(captions).segments == first
