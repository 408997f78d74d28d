"""Maximal frequent sequences of words, found level by level in time near-linear in the text."""

import numpy as np

from ske_core.documents import Ints


def maximal_frequent_sequences(words: Ints, sentence: Ints, threshold: int, longest: int) -> tuple[Ints, Ints, Ints]:
    """The occurrences, as first token, length and sequence number, of the maximal frequent sequences.

    `words` numbers the word types, with -1 for a word that no sequence may hold or cross. A sequence is frequent if
    it stands in `threshold` sentences, and maximal if no frequent one of up to `longest` words holds it.
    """
    found: list[tuple[Ints, Ints, Ints]] = []
    numbered = 0
    usable = (words >= 0).nonzero()[0]
    begin, sequence = _frequent(usable, words[usable].astype(np.int64), sentence, threshold)
    for length in range(1, longest + 1):
        # A sequence grows only where another frequent one starts a word later.
        grows = (begin[1:] == begin[:-1] + 1) & (sentence[begin[1:]] == sentence[begin[:-1]]) & (length < longest)
        pairs = sequence[:-1][grows] * len(words) + sequence[1:][grows]
        longer_begin, longer = _frequent(begin[:-1][grows], pairs, sentence, threshold)
        held = sequence[begin.searchsorted(np.concatenate([longer_begin, longer_begin + 1]))]
        maximal = ~np.isin(sequence, held)
        kinds, numbers = np.unique(sequence[maximal], return_inverse=True)
        found.append((begin[maximal], np.full(len(numbers), length), numbers + numbered))
        numbered += len(kinds)
        begin, sequence = longer_begin, longer
    begins, lengths, sequences = map(np.concatenate, zip(*found, strict=True))
    return begins, lengths, sequences


def _frequent(begin: Ints, labels: Ints, sentence: Ints, threshold: int) -> tuple[Ints, Ints]:
    sequence = np.unique(labels, return_inverse=True)[1]
    once_a_sentence = np.unique(sequence * len(sentence) + sentence[begin]) // max(len(sentence), 1)
    frequent = np.bincount(once_a_sentence)[sequence] >= threshold
    return begin[frequent], sequence[frequent]
