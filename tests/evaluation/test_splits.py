import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuefuse import CuefuseError
from cuefuse.fusion.folds import Splitter

groups = st.lists(st.integers(0, 8), max_size=40).map(lambda groups: np.array([0, 9, *groups]))


@given(groups, st.sampled_from([{}, {"folds": 2}, {"leave_one_out": True}]))
def test_folds_score_every_item_once_and_never_split_a_group(groups, way):
    folds = Splitter(groups, groups % 2).split(**way)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(groups)))
    for train, test in folds:
        assert len(train) and len(test) and len(train) + len(test) == len(groups)
        assert not set(groups[train]) & set(groups[test])
    if "leave_one_out" in way:
        assert len(folds) == len(set(groups))


def test_rows_in_order_of_time_are_split_into_stretches():
    items = Splitter(np.arange(10), np.arange(10) % 2, ordered=True)
    assert [fold.test.tolist() for fold in items.split(folds=2)] == [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9]]
    assert items.split(holdout=0.3)[0].test.tolist() == [7, 8, 9]


def test_classes_are_spread_evenly_though_the_rows_are_sorted():
    classes = np.repeat([0, 1], [90, 10])
    items = Splitter(np.arange(100), classes)
    assert [classes[fold.test].sum() for fold in items.split(folds=5)] == [2] * 5
    assert np.bincount(classes[items.split(holdout=0.2)[0].test]).tolist() == [18, 2]
    assert np.bincount(classes[items.share(0.3)]).tolist() == [27, 3]
    assert set(items.share(0.3)) < set(items.share(0.5))


@pytest.mark.parametrize("way", [{"folds": 1}, {"holdout": 1.0}, {"folds": 3, "leave_one_out": True}])
def test_impossible_splits_are_refused(way):
    with pytest.raises(CuefuseError):
        Splitter(np.arange(10), np.zeros(10)).split(**way)


def test_one_group_cannot_be_split():
    with pytest.raises(CuefuseError, match="at least two"):
        Splitter(np.zeros(10), np.zeros(10)).split()
