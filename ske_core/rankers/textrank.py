"""Mihalcea and Tarau 2004, "TextRank: Bringing Order into Texts".

PageRank over the nouns and adjectives, linked where they stand side by side; a phrase scores the sum of its words.
The paper joins neighbouring words into the longest phrase, so phrases that never stand alone come last.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.sparse import coo_array

from ske_core.candidates import stands_alone
from ske_core.documents import Bools, Ranking, TaggedDocument
from ske_core.rankers.pagerank import pagerank
from ske_core.text.keys import word_key
from ske_core.text.tagger import TAGS

_IN_GRAPH = np.array([tag.startswith(("NN", "JJ")) for tag in TAGS])


class TextRank:
    def rank(self, documents: Iterable[TaggedDocument]) -> Iterator[Ranking]:
        return map(_rank, documents)


def _rank(document: TaggedDocument) -> Ranking:
    spans, tokens = document.spans, document.tokens
    if not spans.keys:
        return Ranking(spans, np.zeros(0))
    numbers: dict[str, int] = {}
    node = np.array([numbers.setdefault(key, len(numbers)) for key in map(word_key, tokens.words)])
    kept = _IN_GRAPH[document.tags] & (node != numbers.get("", -1))
    linked = kept[:-1] & kept[1:] & (tokens.sentence[:-1] == tokens.sentence[1:]) & (node[:-1] != node[1:])
    links = coo_array((np.ones(linked.sum()), (node[:-1][linked], node[1:][linked])), shape=(len(numbers),) * 2)
    graph = (links + links.T).tocsr()
    sums = np.concatenate([[0], (pagerank(graph.dot, len(numbers))[node] * kept).cumsum()])
    scores = np.zeros(len(spans.keys))
    np.maximum.at(scores, spans.phrase, (sums[spans.end] - sums[spans.begin]).round(6))
    whole = np.bincount(spans.phrase, _is_chunk(document)) > 0
    return Ranking(spans, np.where(whole, scores, scores / (1 + scores) * 0.1))


def _is_chunk(document: TaggedDocument) -> Bools:
    """Which spans are a longest run of graph words."""
    spans, kept = document.spans, _IN_GRAPH[document.tags]
    outside = np.concatenate([[0], (~kept).cumsum()])
    plain = outside[spans.end] == outside[spans.begin]
    plain[plain] = stands_alone(spans.begin[plain], spans.end[plain])
    result: Bools = plain
    return result
