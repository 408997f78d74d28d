"""The values that a document passes through: as given, tagged, and as keyphrases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Document:
    """Text fields in reading order, and the gold keyphrases where they are known.

    `gold_stems` holds SemEval's answer keys: for each set of labellers, its phrases, each with its alternatives.
    """

    id: str
    fields: Mapping[str, str]
    gold: tuple[str, ...] | None = None
    gold_stems: Mapping[str, Sequence[Sequence[str]]] | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Tokens:
    """A document's tokens, as columns. `field` counts the document's fields; `sentence` runs across them."""

    words: list[str]
    field: Ints
    start: Ints
    end: Ints
    sentence: Ints

    def __len__(self) -> int:
        return len(self.words)


@dataclass(frozen=True, slots=True, eq=False)
class Spans:
    """Token ranges `[begin, end)` in reading order, each an occurrence of the phrase `keys[phrase]`.

    Phrases are numbered in the order of their first occurrence.
    """

    begin: Ints
    end: Ints
    phrase: Ints
    keys: list[str]


@dataclass(frozen=True, slots=True, eq=False)
class TaggedDocument:
    """All that a ranker needs. `tags` index `ske_core.text.tagger.TAGS`."""

    document: Document
    tokens: Tokens
    tags: Ints
    spans: Spans


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    """A ranker's answer: one score for each of `spans.keys`. The spans need not be the mined ones."""

    spans: Spans
    scores: Floats


@dataclass(frozen=True, slots=True)
class Occurrence:
    """Where a phrase stands: `record[field][start:end]`."""

    field: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Keyphrase:
    """One phrase of a document. `text` is as written; `key` is the same for all its spellings."""

    text: str
    key: str
    score: float
    occurrences: tuple[Occurrence, ...]
