"""TF-IDF (Spärck Jones 1972): a phrase's count, times the log of how rare it is among documents.

A run counts documents in the user's own corpus. Single texts and the index use the model folder's table.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ske_core.documents import Ints, Ranking, TaggedDocument
from ske_core.model.folder import ModelFolder
from ske_core.rankers.statistics import FittedRanker, Learner
from ske_core.text.hashes import buckets_of

BUCKETS = 2**23
"""A corpus's phrases are counted by hash, so that the table's size is fixed and its parts add up in any order."""

LEARNER = Learner(["tfidf"], fit=lambda *_: {}, predict=lambda rows, _: rows[:, 0])


def load(folder: ModelFolder) -> FittedRanker:
    return FittedRanker(folder, LEARNER)


class CorpusTfidf:
    """`frequencies` holds, for each of `BUCKETS`, the number of documents with a phrase in it."""

    def __init__(self, frequencies: Ints, documents: int) -> None:
        self._frequencies, self._documents = frequencies, documents

    def rank(self, documents: Iterable[TaggedDocument]) -> Iterator[Ranking]:
        for document in documents:
            spans = document.spans
            seen = self._frequencies[buckets_of(spans.keys, BUCKETS)]
            idf = np.log((self._documents + 1) / seen.clip(1, self._documents))
            yield Ranking(spans, np.bincount(spans.phrase) * idf)
