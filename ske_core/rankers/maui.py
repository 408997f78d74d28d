"""Medelyan, Frank and Witten 2009, "Human-competitive tagging using automatic keyphrase extraction".

Bagged decision trees over KEA's features, with a phrase's spread, its length and how often it was a keyphrase in
training. The paper's three features from Wikipedia are left out.
"""

import numpy as np

from ske_core.documents import Bools, Floats
from ske_core.model.folder import Arrays, ModelFolder
from ske_core.rankers.statistics import FEATURES, FittedRanker, Learner

_TREES, _DEPTH = 10, 12


def _fit(rows: Floats, gold: Bools, seed: int) -> Arrays:
    """All trees' nodes in one table. A leaf is its own child, so every walk can take `_DEPTH` steps."""
    from sklearn.ensemble import RandomForestClassifier

    # A forest that may use every feature at every split is bagging.
    forest = RandomForestClassifier(_TREES, max_depth=_DEPTH, min_samples_leaf=max(len(rows) // 10_000, 2))
    trees = [member.tree_ for member in forest.set_params(max_features=None, random_state=seed).fit(rows, gold)]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = [
        np.where(tree.feature >= 0, [tree.children_left, tree.children_right], np.arange(tree.node_count)) + root
        for tree, root in zip(trees, roots, strict=True)
    ]
    return {
        "roots": roots,
        "children": np.concatenate(children, axis=1).astype(np.int32),
        "feature": np.concatenate([tree.feature.clip(min=0) for tree in trees]).astype(np.int8),
        "threshold": np.concatenate([tree.threshold for tree in trees]),
        "value": np.concatenate([tree.value[:, 0, 1] for tree in trees]).astype(np.float32),
    }


def _predict(rows: Floats, weights: Arrays) -> Floats:
    nodes = np.tile(weights["roots"], (len(rows), 1))
    for _ in range(_DEPTH):
        right = np.take_along_axis(rows, weights["feature"][nodes], axis=1) > weights["threshold"][nodes]
        nodes = weights["children"][right.astype(np.int8), nodes]
    scores: Floats = weights["value"][nodes].mean(axis=1)
    return scores


LEARNER = Learner(FEATURES, _fit, _predict)


def load(folder: ModelFolder) -> FittedRanker:
    return FittedRanker(folder, LEARNER)
