"""Decision trees as flat arrays, which the tree, AdaBoost and boosting classifiers all predict from."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cuefuse import Array, CuefuseError, Floats, State, matrices

DEEPEST = 64


def pack(trees: Sequence[State]) -> State:
    """One state from trees whose nodes each have a `column`, `cut`, `missing_left`, children, `gain` and `value`.

    A leaf has 0 for `left`. Children are numbered within their own tree, and `value` has shape (nodes, scores).
    """
    sizes = [len(tree["left"]) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    nodes = {key: np.concatenate([tree[key] for tree in trees]) for key in trees[0]}
    leaf, offset = nodes["left"] <= 0, np.repeat(roots, sizes)
    children = np.column_stack([nodes["left"], nodes["right"]]).astype(int) + offset[:, None]
    return {
        "roots": roots.astype(np.int32),
        "children": np.where(leaf[:, None], 0, children).astype(np.int32),
        "column": np.where(leaf, 0, nodes["column"]).astype(np.int32),
        "cut": np.where(leaf, 0.0, np.minimum(nodes["cut"], np.finfo(float).max)),
        "missing_left": nodes["missing_left"].astype(bool),
        "gain": np.where(leaf, 0, nodes["gain"]).astype(np.float32),
        "value": np.where(leaf[:, None], nodes["value"], 0.0),
    }


def from_scikit_learn(tree: Any, value: Floats) -> State:
    """The nodes of a fitted scikit-learn `tree_`, with these values."""
    impurity = tree.impurity * tree.weighted_n_node_samples
    return {
        "left": tree.children_left,
        "right": tree.children_right,
        "column": tree.feature,
        "cut": tree.threshold,
        "missing_left": tree.missing_go_to_left,
        "gain": impurity - impurity[tree.children_left] - impurity[tree.children_right],
        "value": value,
    }


def leaf_sums(forest: State, X: Floats) -> Floats:
    """The sum over the trees of the leaf that each row reaches, with shape (rows, scores)."""
    roots, value = np.ravel(forest["roots"]), np.reshape(forest["value"], (len(forest["value"]), -1))
    matrices.check_size(len(X), value.shape[1], what="The table of scores")
    if len(np.unique(roots)) != len(roots):
        raise CuefuseError("The model's trees are damaged: two share a root.")
    width = len(roots) * value.shape[1]
    return np.concatenate(
        [value[_leaves(forest, X[block], roots)].sum(axis=1) for block in matrices.blocks(len(X), width, cells=1 << 16)]
    )


def _leaves(forest: State, X: Floats, roots: Array) -> Array:
    """Walks every row down every tree at once, a level at a time."""
    children, column, cut = (np.ravel(forest[key]) for key in ("children", "column", "cut"))
    cells, any_missing = X.ravel(), np.isnan(X).any()
    leaves = np.tile(roots.astype(np.intp), len(X))
    walkers, nodes = np.arange(len(leaves)), leaves
    starts = np.repeat(np.arange(len(X)) * X.shape[1], len(roots))
    for _ in range(DEEPEST + 1):
        leaves[walkers] = nodes
        inner = np.flatnonzero(children.take(2 * nodes) != 0)
        if not inner.size:
            return leaves.reshape(len(X), len(roots))
        if len(inner) < len(nodes):
            walkers, nodes, starts = walkers.take(inner), nodes.take(inner), starts.take(inner)
        values = cells.take(starts + column.take(nodes))
        right = values > cut.take(nodes)
        if any_missing:
            right |= np.isnan(values) & ~forest["missing_left"].take(nodes)
        nodes = children.take(2 * nodes + right).astype(np.intp)
    raise CuefuseError(f"The model's trees are damaged: one has a loop or more than {DEEPEST} levels.")


def importances(forest: State, columns: Sequence[str]) -> list[str]:
    """Each column's share of what all the splits gained."""
    gains = np.zeros(len(columns))
    np.add.at(gains, forest["column"], forest["gain"])
    order = np.argsort(-gains, kind="stable")
    return [f"{gains[index] / gains.sum():6.1%}  {columns[index]}" for index in order if gains[index] > 0]
