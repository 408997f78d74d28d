"""Joins the windows of a long text: their evidence, with where and how often each phrase occurs in the whole."""

from collections.abc import Iterable, Iterator

import numpy as np

from ske_core.candidates import occurrences, stands_alone
from ske_core.documents import Bools, Floats, Ints, TaggedDocument
from ske_core.model.features import title_tokens
from ske_core.model.folder import Arrays
from ske_core.model.prior import PRIOR_FEATURES, Prior

_BEST, _TOTAL, _COLUMNS = 0, 1, 16 + PRIOR_FEATURES


def sigmoid(logits: Floats) -> Floats:
    scores: Floats = 1 / (1 + np.exp(-logits.astype(np.float64).clip(-30, 30)))
    return scores


def evidence(document: TaggedDocument, windows: Iterable[tuple[Ints, Floats]], prior: Prior) -> Floats:
    """A row for each phrase. `windows` gives each window's phrase numbers and logits, in reading order."""
    # Filled a column at a time: a book can have millions of phrases.
    columns = np.empty((_COLUMNS, len(document.spans.keys)), np.float32)
    for column, values in zip(columns, _columns(document, windows, prior), strict=True):
        column[:] = values
    return columns.T


def _columns(
    document: TaggedDocument, windows: Iterable[tuple[Ints, Floats]], prior: Prior
) -> Iterator[Floats | Bools]:
    spans, size = document.spans, len(document.tokens)
    best, total, opening, early, seen = np.zeros((5, len(spans.keys)), np.float32)
    number = 0
    for number, (phrases, logits) in enumerate(windows):
        scores = sigmoid(logits)
        best[phrases] = np.maximum(best[phrases], scores)
        total[phrases] += scores
        opening[phrases] += scores * (number == 0)
        early[phrases] += scores / (1 + number)
        seen[phrases] += 1
    count, first, last = occurrences(spans.phrase)
    words = (spans.end - spans.begin)[first]
    for summary in (best, total, opening, early, total / seen.clip(min=1)):
        yield np.log(summary + 0.003) / 3
    yield np.log((total + 0.003) / (total.max() + 0.003)) / 3
    yield seen / (number + 1)
    yield np.log(count) / 2
    yield np.log1p(np.bincount(spans.phrase, stands_alone(spans.begin, spans.end))) / 2
    yield np.log1p(spans.begin[first]) / 5
    yield (spans.begin[last] - spans.begin[first]) / size
    yield np.bincount(spans.phrase, title_tokens(document)[spans.begin]) > 0
    yield from (words == 1, words == 2, words > 3)
    yield np.full(len(count), min(np.log(number + 1), 4) / 2)
    yield from prior.features(spans.keys).T


def combine(rows: Floats, weights: Arrays) -> Floats:
    """Scores in [0, 1] for rows of `evidence`: by a small fitted network or, without one, by a fixed rule."""
    if not weights:
        return sigmoid(1.5 * (rows[:, _BEST] + rows[:, _TOTAL]))
    # Summed by units, not by a matrix product: a book's hidden layer would be its largest array.
    logits = np.full(len(rows), weights["output_bias"][0])
    for weight, bias, output in zip(weights["hidden"], weights["hidden_bias"], weights["output"], strict=True):
        logits += output * np.tanh(rows @ weight + bias)
    return sigmoid(logits)
