"""How often each phrase was a candidate in the training documents, and how often it was gold."""

from dataclasses import dataclass

import numpy as np

from ske_core.documents import Bools, Floats, Ints
from ske_core.text.hashes import hashes_of

MIN_DOCUMENTS = 3
PRIOR_FEATURES = 4
_MAX_PHRASES = 4_000_000
_MERGE_EVERY = 1_000_000


@dataclass(frozen=True, slots=True, eq=False)
class Prior:
    """Counts by phrase, in the order of the phrases' hashes: smaller, and no training text leaves with a model."""

    hashes: Ints
    seen: Ints
    gold: Ints

    @classmethod
    def empty(cls) -> "Prior":
        return cls(*np.zeros((3, 0), np.uint32))

    def counts(self, keys: list[str], own_gold: Bools | None = None) -> tuple[Floats, Floats]:
        """In how many documents each phrase was a candidate, and in how many it was gold; zeros for rare phrases.

        A training document passes its labels, and is then not counted: they would leak.
        """
        if not len(self.hashes):
            return np.zeros(len(keys)), np.zeros(len(keys))
        wanted = hashes_of(keys)
        at = self.hashes[:-1].searchsorted(wanted)
        seen, gold = self.seen[at].astype(np.float64), self.gold[at].astype(np.float64)
        if own_gold is not None:
            seen, gold = seen - 1, (gold - own_gold).clip(min=0)
        known = (self.hashes[at] == wanted) & (seen >= MIN_DOCUMENTS)
        return seen * known, gold * known

    def features(self, keys: list[str], own_gold: Bools | None = None) -> Floats:
        """A row for each phrase."""
        seen, gold = self.counts(keys, own_gold)
        rate = np.log((gold + 0.1) / (seen + 2) / 0.05)
        return np.array([seen > 0, np.log1p(seen) / 5, np.log1p(gold) / 3, rate / 2]).T

    def plus(self, other: "Prior") -> "Prior":
        hashes, inverse = np.unique(np.concatenate([self.hashes, other.hashes]), return_inverse=True)
        seen = np.bincount(inverse, np.concatenate([self.seen, other.seen])).astype(np.uint32)
        gold = np.bincount(inverse, np.concatenate([self.gold, other.gold])).astype(np.uint32)
        return Prior(hashes, seen, gold)

    def at_least(self, documents: int) -> "Prior":
        kept = self.seen >= documents
        return Prior(self.hashes[kept], self.seen[kept], self.gold[kept])


class PriorCounter:
    """Counts a stream of documents in bounded memory: past `_MAX_PHRASES`, the rarest phrases are forgotten."""

    def __init__(self, start: Prior | None = None) -> None:
        self._prior = start or Prior.empty()
        self._hashes, self._gold = bytearray(), bytearray()

    def add(self, keys: list[str], gold: Bools) -> None:
        self._hashes += hashes_of(keys).tobytes()
        self._gold += gold.tobytes()
        if len(self._gold) >= _MERGE_EVERY:
            self._merge()

    def result(self) -> Prior:
        self._merge()
        return self._prior.at_least(MIN_DOCUMENTS)

    def _merge(self) -> None:
        gold = np.frombuffer(self._gold, np.uint8)
        self._prior = self._prior.plus(Prior(np.frombuffer(self._hashes, np.uint32), np.ones_like(gold), gold))
        self._hashes, self._gold = bytearray(), bytearray()
        floor = 2
        while len(self._prior.hashes) > _MAX_PHRASES:
            self._prior, floor = self._prior.at_least(floor), floor + 1
