"""The reasoning behind `anchor`, on edit lists. Each name stands for a look of its own."""

import zlib
from types import SimpleNamespace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import Series, Spans, Tracks
from cuefuse_plugins.video.anchor import Anchor
from cuefuse_plugins.video.faces import PERSON, SCENE


def look(name, columns):
    return np.random.default_rng(zlib.crc32(name.encode())).uniform(0, 60, len(columns))


def anchors(edit, estimated=False):
    """`edit` holds ("person@scene" or "@scene", seconds). Returns each anchor stretch's label by its first shot."""
    edges = np.cumsum([0, *(seconds for _, seconds in edit)])
    parts = [name.split("@") for name, _ in edit]
    looks = [np.r_[look(who, PERSON) if who else [np.nan] * len(PERSON), look(where, SCENE)] for who, where in parts]
    tracks = {
        "shots": Spans(edges[:-1], edges[1:]),
        "face_boxes": Series(edges[:-1], [[bool(who)] for who, _ in parts], ["count"]),
        "looks": Series(edges[:-1], looks, PERSON + SCENE),
    }
    tracks |= {"unseen_cuts": Spans(edges, edges)} if estimated else {}
    found = Anchor().extract(SimpleNamespace(tracks=Tracks(tracks, duration=edges[-1])))["anchor"]
    return dict(zip(np.searchsorted(edges, found.starts).tolist(), found.labels, strict=True))


def bulletin(presenters):
    return [shot for n, who in enumerate(presenters) for shot in ((who, 10 + n), (f"@footage{n}", 60 + n))]


def test_two_presenters_are_told_apart_and_another_camera_is_the_same_presenter():
    found = anchors(bulletin(["ann@desk", "bob@desk", "ann@wall", "bob@desk", "ann@desk"]))
    assert found == {0: "anchor 1", 2: "anchor 2", 4: "anchor 1", 6: "anchor 2", 8: "anchor 1"}


def test_a_presenter_who_takes_over_is_one():
    assert list(anchors(bulletin(["ann@desk"] * 4 + ["bob@desk"] * 2))) == [0, 2, 4, 6, 8, 10]


def test_someone_seen_often_in_one_report_is_not():
    report = [shot for n in range(5) for shot in (("mayor@office", 12 + n), (f"@street{n}", 15))]
    edit = bulletin(["ann@desk"] * 2) + report + bulletin(["ann@desk"] * 3)[2:]
    assert [edit[shot][0] for shot in anchors(edit)] == ["ann@desk"] * 4


def test_a_studio_guest_is_not():
    interview = [shot for n in range(8) for shot in (("ann@desk", 9 + n / 3), ("guest@sofa", 30 + n))]
    edit = bulletin(["ann@desk"] * 3) + interview + bulletin(["ann@desk"] * 4)[5:]
    assert {edit[shot][0] for shot in anchors(edit)} == {"ann@desk"}


def test_the_face_in_a_commercial_that_is_shown_again_and_again_is_not():
    spot = [("@kitchen", 4), ("seller@kitchen", 20), ("@packet", 6)]
    edit = [shot for n in range(4) for shot in (("ann@desk", 10 + n), (f"@footage{n}", 40), *spot)]
    assert list(anchors(edit)) == [0, 5, 10, 15]


def test_nor_is_it_where_the_cuts_were_only_estimated():
    edit = bulletin(["ann@desk"] * 5)
    for at, error in ((8, 0), (2, 1)):
        edit[at:at] = [("@kitchen", 4 + error), ("seller@kitchen", 20 - error), ("@packet", 6 + error)]
    assert {edit[shot][0] for shot in anchors(edit, estimated=True)} == {"ann@desk"}
    assert {edit[shot][0] for shot in anchors(edit)} != {"ann@desk"}


def test_a_second_presenter_must_return_on_cuts_that_were_seen():
    edit = bulletin(["ann@desk", "bob@desk", "ann@desk", "bob@desk", "ann@desk"])
    assert list(anchors(edit, estimated=True)) == [0, 4, 8]


def test_a_presenter_who_looks_down_is_known_by_the_view():
    assert list(anchors(bulletin(["ann@desk", "@desk", "ann@desk", "ann@desk"]))) == [0, 2, 4, 6]


def test_a_clip_is_presented_by_whoever_opens_or_fills_it():
    assert list(anchors([("ann@desk", 5), ("mayor@office", 9)])) == [0]
    assert list(anchors([("@street", 15), ("ann@desk", 40)])) == [1]
    assert not anchors([("@street", 15), ("mayor@office", 12), ("@park", 15)])


@given(st.lists(st.tuples(st.sampled_from(["a@x", "a@y", "b@x", "@p", "@q"]), st.floats(0.1, 200)), min_size=1))
def test_footage_with_nobody_in_it_is_never_an_anchor(edit):
    assert not {edit[shot][0] for shot in anchors(edit)} & {"@p", "@q"}
