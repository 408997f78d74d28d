"""Measures a ranker on dev documents, through the same top-k function and metric as a run."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ske_core.candidates import prepare
from ske_core.documents import Document, Keyphrase
from ske_core.errors import InputError
from ske_core.evaluation.gold import Answer, locate_gold
from ske_core.evaluation.protocols import SKE
from ske_core.rankers.base import Ranker
from ske_core.selection import Selection, select
from ske_core.text.keys import coarsen

MAX_DEV_DOCUMENTS = 5000
"""Dev documents are held in memory and scored several times, so only the first so many are used."""


@dataclass(frozen=True, slots=True)
class DevResult:
    """`cutoff` is the minimum score at which F1 over the first ten phrases is highest."""

    documents: int
    f1_at_5: float
    f1_at_10: float
    cutoff: float


class DevSet:
    def __init__(self, documents: Iterable[Document], pattern: str = "wide") -> None:
        self._documents = [prepare(document, pattern) for document in islice(documents, MAX_DEV_DOCUMENTS)]
        self._gold = [locate_gold(tagged.document, tagged.spans.keys) for tagged in self._documents]
        if not any(phrase.present for gold in self._gold for phrase in gold):
            raise InputError("no dev document has a gold keyphrase that occurs in its text; check --gold-field")

    def measure(self, ranker: Ranker) -> DevResult:
        rankings = zip(self._documents, ranker.rank(self._documents), strict=True)
        results = [select(document, ranking, Selection()) for document, ranking in rankings]
        pairs = zip(results, self._gold, strict=True)
        figures = SKE.evaluate(Answer([phrase.text for phrase in phrases], gold) for phrases, gold in pairs)
        return DevResult(figures["documents"], figures["f1@5"], figures["f1@10"], self._cutoff(results))

    def _cutoff(self, results: list[list[Keyphrase]]) -> float:
        scored, total = [(1.0, False)], 0
        for phrases, gold in zip(results, self._gold, strict=True):
            if present := {phrase.key for phrase in gold if phrase.present}:
                scored += [(phrase.score, coarsen(phrase.key) in present) for phrase in phrases]
                total += len(present)
        scores, hits = np.array(sorted(scored, reverse=True)).T
        return round(float(scores[(hits.cumsum() / (np.arange(1, len(hits) + 1) + total)).argmax()]), 2)
