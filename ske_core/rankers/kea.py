"""Witten, Paynter, Frank, Gutwin and Nevill-Manning 1999, "KEA: Practical Automatic Keyphrase Extraction".

Naive Bayes over two discretised features: TF-IDF, and how far into the text a phrase first stands. A shallow
decision tree places the bins, where the paper uses the minimum description length.
"""

import numpy as np

from ske_core.documents import Bools, Floats
from ske_core.model.combiner import sigmoid
from ske_core.model.folder import Arrays, ModelFolder
from ske_core.rankers.statistics import FittedRanker, Learner

_BINS = 12


def fit_bayes(rows: Floats, gold: Bools, seed: int) -> Arrays:
    """The prior log odds and, for each column, its bins' edges and log likelihood ratios."""
    from sklearn.naive_bayes import CategoricalNB
    from sklearn.tree import DecisionTreeClassifier

    weights = {}
    for number, column in enumerate(rows.T):
        splitter = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=_BINS, random_state=seed)
        tree = splitter.fit(column[:, None], gold).tree_
        edges = np.sort(tree.threshold[tree.feature >= 0])
        bayes = CategoricalNB(min_categories=len(edges) + 1).fit(edges.searchsorted(column)[:, None], gold)
        weights[f"edges{number}"] = edges
        weights[f"ratios{number}"] = np.diff(bayes.feature_log_prob_[0], axis=0)[0]
        weights["odds"] = np.diff(bayes.class_log_prior_)
    return weights


def predict_bayes(rows: Floats, weights: Arrays) -> Floats:
    ratios = (weights[f"ratios{at}"][weights[f"edges{at}"].searchsorted(column)] for at, column in enumerate(rows.T))
    return sigmoid(sum(ratios, weights["odds"]))


LEARNER = Learner(["tfidf", "first"], fit_bayes, predict_bayes)


def load(folder: ModelFolder) -> FittedRanker:
    return FittedRanker(folder, LEARNER)
