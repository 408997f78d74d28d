"""The ME baseline of SemEval-2010 task 5, as Ortiz et al. 2010 report it: logistic regression over TF-IDF alone."""

import numpy as np

from ske_core.documents import Bools, Floats
from ske_core.model.combiner import sigmoid
from ske_core.model.folder import Arrays, ModelFolder
from ske_core.rankers.statistics import FittedRanker, Learner


def _fit(rows: Floats, gold: Bools, seed: int) -> Arrays:
    from sklearn.linear_model import LogisticRegression

    fitted = LogisticRegression(random_state=seed).fit(np.log1p(rows), gold)
    return {"weight": fitted.coef_[0], "bias": fitted.intercept_}


def _predict(rows: Floats, weights: Arrays) -> Floats:
    return sigmoid(np.log1p(rows) @ weights["weight"] + weights["bias"])


LEARNER = Learner(["tfidf"], _fit, _predict)


def load(folder: ModelFolder) -> FittedRanker:
    return FittedRanker(folder, LEARNER)
