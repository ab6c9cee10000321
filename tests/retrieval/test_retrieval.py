import csv
import io
import json
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cuefuse
from cuefuse import CuefuseError, Pipeline
from cuefuse.apps.retrieval.archive import Archive
from cuefuse.apps.retrieval.groups import linked_groups
from cuefuse.extraction.batch.workers import Workers
from cuefuse.extraction.engine import Extraction
from cuefuse.testing import write_shows
from tests.synthetic import scene, shot, write_video

ONE_JOB = Workers(jobs=1)


@pytest.fixture(scope="module")
def shows(tmp_path_factory):
    return write_shows(tmp_path_factory.mktemp("shows"), 3)


@pytest.fixture(scope="module")
def archive(shows):
    return Archive(shows, workers=ONE_JOB)


def titles(hits):
    return [hit.segment.title for hit in hits]


def test_words_find_their_stories_and_the_place_in_them(archive):
    hits = archive.search("Penalties", top=3)
    assert titles(hits) == ["Football"] * 3
    assert all("penalty" in hit.excerpt and hit.segment.start <= hit.at < hit.segment.end for hit in hits)


def test_a_story_is_found_by_words_that_it_never_says(archive):
    assert set(titles(archive.search("soccer", top=None))) == {"Football"}


def test_an_example_finds_the_others_and_not_itself(archive):
    best = archive.search("football", top=1)[0]
    hits = archive.similar(best.recording, at=int(best.segment.start), top=None)
    assert titles(hits[:2]) == ["Football"] * 2
    assert len(hits) == len(archive) - 1


def test_each_group_is_one_story(archive):
    groups = [titles(group) for group in archive.cluster()]
    assert ["Football"] * 3 in groups
    assert all(len(set(group)) == 1 for group in groups) and len({group[0] for group in groups}) == len(groups)
    assert len(archive.cluster(looseness=10)[0]) > 3


def test_a_second_query_opens_no_track(shows, archive, monkeypatch):
    groups, hits = archive.cluster(), archive.search("storm")
    monkeypatch.setattr(Extraction, "run", lambda *_: pytest.fail("a track was opened"))
    assert Archive(shows).cluster() == groups and Archive(shows).search("storm") == hits


def test_without_labels_the_pipeline_gives_the_segments(shows, tmp_path):
    shutil.copy(shows / "show0.vtt", tmp_path)
    hits = cuefuse.search("football", tmp_path, pipeline="longest_pauses", top=None)
    segments = cuefuse.segment(tmp_path / "show0.vtt", pipeline="longest_pauses")
    assert hits and {(hit.segment.start, hit.segment.end) for hit in hits} <= {(s.start, s.end) for s in segments}


def test_a_picture_finds_its_shot(tmp_path):
    (folder := tmp_path / "videos").mkdir()
    for name, seeds in (("one", (1, 2, 3, 4)), ("two", (5, 6, 7, 8))):
        write_video(folder / f"{name}.mp4", [frame for seed in seeds for frame in shot(seed, 2, fps=5)], fps=5)
        (folder / f"{name}.chapters.csv").write_text("start,title\n0,First\n4,Second\n")
    cv2.imwrite(str(tmp_path / "still.jpg"), scene(8, width=400, height=300)[10:, 20:, ::-1])
    best = cuefuse.similar(tmp_path / "still.jpg", folder, pipeline=Pipeline(), workers=ONE_JOB)[0]
    assert (best.recording.id, best.segment.title, best.at) == ("two", "Second", pytest.approx(6))


def test_the_commands(cli, shows, archive, tmp_path):
    assert "Football" in cli("search", "football", shows, "-n", 1).out
    found = json.loads(cli("similar", shows / "show0.vtt", shows, "--at", "0:05", "--until", 30, "-f", "json").out)
    assert found[0]["title"] == "Harvest" and found[0]["recording"] != "show0"
    assert cli("cluster", shows, "-o", tmp_path / "groups.csv").status == 0
    assert (tmp_path / "groups.csv").read_text().startswith("group,recording,start,end,label,title,")
    assert "never written over" in cli("cluster", shows, "-o", shows / "show0.vtt").err
    assert "no segment at" in cli("similar", shows / "show0.vtt", shows, "--at", "9:00:00").err
    assert "not a time" in cli("similar", shows / "show0.vtt", shows, "--at", "soon").err
    assert "needs some words" in cli("search", "?!", shows).err


def test_a_bad_file_is_listed_after_the_hits_and_a_title_stays_text(cli, shows, archive, tmp_path):
    shutil.copy(shows / "show0.vtt", tmp_path)
    (tmp_path / "show0.chapters.csv").write_text("start,title\n0,=1+1\n")
    (tmp_path / "broken.mp4").write_text("not a video")
    result = cli("search", "football", tmp_path, "-f", "csv", "-j", 1)
    assert result.status == 1 and "broken.mp4" in result.err
    assert [row["title"] for row in csv.DictReader(io.StringIO(result.out))] == ["'=1+1"]


def test_views_are_data(shows, archive, tmp_path):
    views = tmp_path / "views.yaml"
    views.write_text("combiner: reciprocal_rank\nviews:\n  meaning: {track: embeddings, distance: l2, search: 1}\n")
    assert titles(cuefuse.search("soccer", shows, views=views, top=1, workers=ONE_JOB)) == ["Football"]
    views.write_text("combiner: product\nviews:\n  meaning: {track: embedings, distance: l2}\n")
    with pytest.raises(CuefuseError, match=r"line 3.*Did you mean 'embeddings'"):
        Archive(shows, views=views)
    views.write_text("combiner: product\nviews:\n  cuts: {track: shots}\n")
    with pytest.raises(CuefuseError, match="Series"):
        Archive(shows, views=views)


def grouped(links, owners=range(20)):
    return sorted(map(sorted, linked_groups(links, np.array(owners), np.zeros(20), longest=0)))


def test_a_story_that_one_recording_repeats_is_one_group():
    assert grouped([(0, repeat, 0.9) for repeat in range(1, 6)], owners=[0, 1, 1, 1, 1, 1]) == [list(range(6))]


def test_one_link_does_not_join_two_stories():
    cliques = [(a, b, 0.9) for base in (0, 3) for a in range(base, base + 3) for b in range(base, a)]
    assert grouped([(0, 1, 0.9), (2, 3, 0.9), (0, 3, 0.6)], owners=[0, 1, 0, 1]) == [[0, 1], [2, 3]]
    assert grouped([*cliques, (2, 3, 0.6)]) == [[0, 1, 2], [3, 4, 5]]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(10, 19), st.floats(0.5, 1))))
def test_no_segment_is_in_two_groups(links):
    members = [member for group in grouped(links) for member in group]
    assert len(members) == len(set(members)) and bool(members) == bool(links)
