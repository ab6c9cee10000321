import shutil

import numpy as np
import pytest

import cuefuse
from cuefuse import Cache, Gives, Needs, PluginError, Points, Recording, Series, Sound, Spans
from cuefuse.extraction.engine import Extraction
from cuefuse.extraction.providers import Providers
from cuefuse.io.media.file import Media
from cuefuse.testing import write_show
from tests.synthetic import tone, write_sound

RUNS = []


class Peak(cuefuse.Extractor):
    name = "peak"
    track: str = "peak"
    gain: float = 1.0
    over: str | None = None

    def provides(self):
        return [Gives(self.track, Series, "sound")]

    def wants(self):
        return [Sound(over=self.over), *([Needs(self.over)] if self.over else [])]

    def extract(self, inputs):
        RUNS.append(self.track)
        blocks = [(block.start, block.samples.max() * self.gain) for block in inputs.sound()]
        return {self.track: Series(*zip(*blocks, strict=True), meta={"pair": (1, 2)})}


class Middle(cuefuse.Extractor):
    name = "middle"

    def provides(self):
        return [Gives("middle", Spans, "sound")]

    def wants(self):
        return [Needs("peak", Series)]

    def extract(self, inputs):
        RUNS.append("middle")
        return {"middle": Spans([12.0], [15.0], inputs.tracks["peak"].values[:1, 0])}


def engine(*extractors, cache=None):
    registry = cuefuse.Registry(plugins=dict.fromkeys(map(type, extractors)))
    return Extraction(Providers(registry, {str(i): e for i, e in enumerate(extractors)}), cache or Cache())


@pytest.fixture
def sound(tmp_path, empty_cache):
    RUNS.clear()
    write_sound(tmp_path / "tone.wav", tone(75))
    return Recording.from_path(tmp_path / "tone.wav")


def test_cached_equals_fresh_even_under_another_name(sound, tmp_path):
    fresh = engine(Peak(), Middle()).run(sound, ["middle", "peak"])
    copy = Recording.from_path(shutil.copy(sound.media, tmp_path / "copy.wav"))
    assert dict(engine(Peak(), Middle()).run(copy, ["middle", "peak"])) == dict(fresh)
    assert RUNS == ["peak", "middle"]


def test_a_change_of_settings_or_content_upstream_reaches_every_track(sound):
    def middle(**settings):
        return engine(Peak(**settings), Middle()).run(sound, ["middle"])["middle"].values[0]

    first = middle()
    assert middle(gain=2) == pytest.approx(2 * first)
    write_sound(sound.media, tone(75) / 2)
    assert middle() == pytest.approx(first / 2, rel=0.01)


def test_one_decode_is_shared_and_only_what_is_read_runs(sound, monkeypatch):
    streams, stream = [], Media.stream
    monkeypatch.setattr(Media, "stream", lambda *a, **k: streams.append(1) or stream(*a, **k))
    tracks = engine(Peak(track="a"), Peak(track="b", gain=3), Peak(track="unread")).run(sound, ["a", "b"])
    assert (len(streams), sorted(RUNS)) == (1, ["a", "b"])
    np.testing.assert_allclose(tracks["b"].values, 3 * tracks["a"].values, rtol=1e-6)


def test_a_stream_can_be_limited_to_another_tracks_spans(sound):
    tracks = engine(Peak(), Middle(), Peak(track="part", over="middle")).run(sound, ["part"])
    assert tracks["part"].starts.tolist() == [12.0]


def test_a_track_is_absent_where_the_recording_lacks_its_modality(tmp_path):
    show = Recording.from_path(write_show(tmp_path, "show", seed=0))
    assert list(engine(Peak(), Middle()).run(show, ["middle", "words"])) == ["words"]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda: 1 / 0, "'faulty' failed: ZeroDivisionError.*test_extraction.py, line"),
        (lambda: [1, 2], "'faulty' returned a list"),
        (lambda: {"faulty": Points([1.0])}, "returned a Points as 'faulty'. It must be the Series"),
        (lambda: {"faulty": Series([1.0, 2.0], [3.0])}, "'faulty'.*one entry a row"),
    ],
)
def test_a_failed_cue_is_an_error_and_its_neighbours_work_is_kept(sound, result, message):
    class Faulty(Peak):
        name = "faulty"

        def extract(self, inputs):
            next(inputs.sound())
            return result()

    with pytest.raises(PluginError, match=f"tone.wav: .*{message}"):
        engine(Peak(), Faulty(track="faulty")).run(sound, ["peak", "faulty"])
    engine(Peak()).run(sound, ["peak"])
    assert RUNS == ["peak"]


def test_resumed_equals_uninterrupted(sound):
    computed, fail_at = [], [5]

    class Slow(Peak):
        name = "slow"
        precious = True

        def extract(self, inputs):
            def work(chunk, block):
                if chunk in fail_at:
                    raise KeyboardInterrupt
                computed.append(chunk)
                return Series([block.start], [block.samples.std()])

            blocks = enumerate(inputs.sound())
            return {"peak": Series.join([inputs.checkpoint(i, lambda i=i, b=b: work(i, b)) for i, b in blocks])}

    with pytest.raises(KeyboardInterrupt):
        engine(Slow()).run(sound, ["peak"])
    fail_at.clear()
    resumed = engine(Slow()).run(sound, ["peak"])["peak"]
    assert computed == list(range(8)) and not list(Cache().entries("unfinished"))
    Cache().clear(transcripts=True)
    assert resumed == engine(Slow()).run(sound, ["peak"])["peak"]


def test_a_damaged_entry_is_computed_again(sound, caplog):
    fresh = engine(Peak()).run(sound, ["peak"])["peak"]
    ((path, size),) = Cache().entries("tracks")
    path.write_bytes(path.read_bytes()[: size // 2])
    assert engine(Peak()).run(sound, ["peak"])["peak"] == fresh
    assert "damaged" in caplog.text


def test_a_cache_that_cannot_be_written_loses_no_result(sound, tmp_path, caplog):
    (tmp_path / "file").touch()
    assert len(engine(Peak(), cache=Cache(tmp_path / "file" / "cache")).run(sound, ["peak"])["peak"]) == 8
    assert "Set CUEFUSE_CACHE" in caplog.text


def test_the_limit_drops_cheap_tracks_first_and_never_a_transcript(tmp_path):
    cache, state = Cache(tmp_path, limit=25_000), {"values": np.zeros(1000)}
    cache.put("transcripts", "a" * 40, state, cost=0)
    for key, cost in (("b", 9), ("c", 1), ("d", 5), ("e", 0.5)):
        cache.put("tracks", key * 40, state, cost=cost)
    assert sorted(path.stem[0] for path, _ in cache.entries("tracks")) == ["b", "d"]
    cache.clear()
    assert cache.get("transcripts", "a" * 40) and not list(cache.entries("tracks"))


def test_clearing_and_trimming_spare_files_that_are_not_entries(tmp_path):
    others = [tmp_path / "tracks" / "01" / name for name in ("song.mp3", "diary.entry", "takes/one.wav")]
    for path in others:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    Cache(tmp_path, limit=0).trim()
    Cache(tmp_path).put("tracks", "01" * 20, {}, cost=0)
    Cache(tmp_path).clear(transcripts=True)
    assert {path for path in (tmp_path / "tracks").rglob("*") if path.is_file()} == set(others)


def test_a_large_file_is_not_read_again(sound, monkeypatch):
    monkeypatch.setattr("cuefuse.extraction.keys.SETTLED_SECONDS", 0)
    first = engine(Peak()).run(sound, ["peak"])["peak"]
    monkeypatch.setattr("hashlib.file_digest", lambda *_: pytest.fail("the file was read"))
    monkeypatch.setattr("av.open", lambda *_, **__: pytest.fail("the file was opened"))
    assert engine(Peak()).run(sound, ["peak"])["peak"] == first


@pytest.mark.parametrize("timecode", ["00:00:05:00", "01:00:05:00", "10:00:05;00"])
def test_broadcast_captions_count_from_the_hour_that_their_timecode_starts_at(tmp_path, timecode):
    pop_on = "9420 9420 9470 9470 c8e5 ecec ef80 942f 942f"
    (tmp_path / "show.scc").write_text(f"Scenarist_SCC V1.0\n\n{timecode}\t{pop_on}\n")
    assert cuefuse.extract(tmp_path / "show.scc", "words").starts == pytest.approx([5.2], abs=0.15)
