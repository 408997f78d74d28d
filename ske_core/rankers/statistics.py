"""The classic features of a phrase, and the ranker that the supervised baselines share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ske_core.candidates import occurrences
from ske_core.documents import Bools, Floats, Ranking, TaggedDocument
from ske_core.model.folder import Arrays, ModelFolder
from ske_core.model.prior import MIN_DOCUMENTS, Prior

FEATURES = ("tfidf", "first", "count", "idf", "last", "spread", "words", "keyphraseness")


def statistics(document: TaggedDocument, prior: Prior, documents: int, own_gold: Bools | None = None) -> Floats:
    """A row of `FEATURES` for each phrase; `prior` counts `documents` documents. `own_gold` is as for the prior."""
    spans, size = document.spans, len(document.tokens)
    seen, gold = prior.counts(spans.keys, own_gold)
    count, first, last = occurrences(spans.phrase)
    idf = np.log((documents + MIN_DOCUMENTS + 1) / seen.clip(min=MIN_DOCUMENTS - 1))
    start, stop = spans.begin[first], spans.begin[last]
    columns = [count * idf, start / size, count, idf, stop / size, (stop - start) / size]
    return np.array([*columns, (spans.end - spans.begin)[first], gold / (seen + 1)], np.float32).T


@dataclass(frozen=True, slots=True)
class Learner:
    """A classifier over some of `FEATURES`, stored as plain arrays."""

    features: Sequence[str]
    fit: Callable[[Floats, Bools, int], Arrays]
    predict: Callable[[Floats, Arrays], Floats]

    def columns(self, rows: Floats) -> Floats:
        return rows[:, [FEATURES.index(name) for name in self.features]]


class FittedRanker:
    def __init__(self, folder: ModelFolder, learner: Learner) -> None:
        self._learner, self._weights = learner, folder.arrays("classifier")
        self._prior, self._documents = Prior(**folder.arrays("prior")), folder.settings["documents"]

    def rank(self, documents: Iterable[TaggedDocument]) -> Iterator[Ranking]:
        for document in documents:
            if not document.spans.keys:
                yield Ranking(document.spans, np.zeros(0))
                continue
            rows = statistics(document, self._prior, self._documents)
            scores = self._learner.predict(self._learner.columns(rows), self._weights).astype(np.float64)
            # Bins and leaves tie many phrases; KEA breaks ties by TF-IDF.
            yield Ranking(document.spans, scores * (1 - 1e-6 / (1 + rows[:, 0].astype(np.float64))))
