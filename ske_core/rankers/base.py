"""What every ranker offers."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from ske_core.documents import Ranking, TaggedDocument


class Ranker(Protocol):
    """Scores each distinct phrase of each document."""

    def rank(self, documents: Iterable[TaggedDocument]) -> Iterator[Ranking]:
        """A ranking for each document, in order. It may read ahead, to fill a batch."""
        ...
