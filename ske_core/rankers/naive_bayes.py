"""The NB baseline of SemEval-2010 task 5, as Ortiz et al. 2010 report it: naive Bayes over TF-IDF alone."""

from ske_core.model.folder import ModelFolder
from ske_core.rankers.kea import fit_bayes, predict_bayes
from ske_core.rankers.statistics import FittedRanker, Learner

LEARNER = Learner(["tfidf"], fit_bayes, predict_bayes)


def load(folder: ModelFolder) -> FittedRanker:
    return FittedRanker(folder, LEARNER)
