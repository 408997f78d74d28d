"""Ortiz, Pinto, Tovar and Jiménez-Salazar 2010, "BUAP: An Unsupervised Approach to Automatic Keyphrase Extraction
from Scientific Articles".

Find the maximal frequent sequences of the text without its stop words, link those that share a sentence, and rank
them by PageRank. Fifteen places go to acronyms with their expansions, trigrams, unigrams and bigrams, in that order.
The threshold, the quotas and what follows place fifteen are reconstructed: see docs/evaluation.md.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ske_core.candidates import MAX_PHRASE_CHARS, MAX_TOKENS, with_ranges
from ske_core.documents import Floats, Ints, Ranking, Spans, TaggedDocument
from ske_core.rankers.pagerank import pagerank
from ske_core.rankers.sequences import maximal_frequent_sequences
from ske_core.text.acronyms import defined_acronyms
from ske_core.text.keys import word_key
from ske_core.text.lemmas import lemma
from ske_core.text.tagger import TAGS

PLACES = 15
_CONTENT = np.array([tag.startswith(("NN", "JJ")) or tag in ("VBG", "VBN", "FW") for tag in TAGS])
_STOP_KEYS = frozenset(["be", "been", "have", "had", "use", "other", "such", "same", "mani", "more", "most", "given"])
_SENTENCES_A_COUNT = 8

Range = tuple[int, int]


@dataclass(frozen=True, slots=True, eq=False)
class Found:
    """Phrase keys, best first: each expansion and its acronym; and the sequences, with their length in words."""

    spans: Spans
    acronyms: list[str]
    sequences: dict[str, int]


@dataclass(frozen=True, slots=True)
class Buap:
    """`threshold` is in sentences, and is lowered, as far as 2, for a text too short to reach it."""

    lemmatise: bool = False
    bigram_factor: int = 1
    threshold: int = 10
    acronyms: int = 3
    trigrams: int = 3
    unigrams: int = 1

    def rank(self, documents: Iterable[TaggedDocument]) -> Iterator[Ranking]:
        return (self.order(self.find(document)) for document in documents)

    def find(self, document: TaggedDocument) -> Found:
        if not document.spans.keys:
            return Found(document.spans, [], {})
        stems = list(map(word_key, document.tokens.words))
        sequences, acronyms = self._sequences(document, stems), _acronyms(document, stems, self.acronyms)
        ranges = [place for places in (*sequences.values(), *acronyms.values()) for place in places]
        lengths = {key: places[0][1] - places[0][0] for key, places in sequences.items()}
        return Found(with_ranges(document.tokens, document.spans, ranges), list(acronyms), lengths)

    def order(self, found: Found) -> Ranking:
        """A phrase's score is one over its place."""
        spans, acronyms = found.spans, found.acronyms[: 2 * self.acronyms]
        trigrams, unigrams, bigrams = (
            [key for key, length in found.sequences.items() if length == size and key not in acronyms]
            for size in (3, 1, 2)
        )
        chosen = [*acronyms, *trigrams[: self.trigrams], *unigrams[: self.unigrams]]
        bigrams = bigrams[: self.bigram_factor * max(PLACES - len(chosen), 0)]
        chosen = chosen[: max(PLACES - len(bigrams), len(acronyms))] + bigrams
        # Then the other sequences, then the mined phrases by count, so that any top-k can be filled.
        others = [spans.keys[phrase] for phrase in (-np.bincount(spans.phrase)).argsort(kind="stable").tolist()]
        places = {key: place for place, key in enumerate(dict.fromkeys([*chosen, *found.sequences, *others]), start=1)}
        return Ranking(spans, 1 / np.array([places[key] for key in spans.keys]))

    def _sequences(self, document: TaggedDocument, stems: list[str]) -> dict[str, list[Range]]:
        """The occurrences of each sequence's key, best first."""
        tokens = document.tokens
        tags = [TAGS[tag] for tag in document.tags.tolist()]
        numbers: dict[str, int] = {}
        forms = map(lemma, tokens.words, tags) if self.lemmatise else stems
        words = np.array([numbers.setdefault(form, len(numbers)) for form in forms])
        content = [len(stem) > 1 and not stem[0].isdigit() and stem not in _STOP_KEYS for stem in stems]
        words[~(_CONTENT[document.tags] & content)] = -1
        threshold = min(self.threshold, max(int(tokens.sentence[-1]) // _SENTENCES_A_COUNT, 2))
        begin, length, sequence = maximal_frequent_sequences(words, tokens.sentence, threshold, MAX_TOKENS)
        scores = _sentence_rank(sequence, tokens.sentence[begin])
        ranked: dict[str, list[Range]] = {}
        for at in np.lexsort([begin, -scores[sequence].round(6)]).tolist():
            first, last = int(begin[at]), int(begin[at] + length[at])
            if _is_phrase(document, first, last):
                ranked.setdefault(" ".join(stems[first:last]), []).append((first, last))
        return ranked


def _sentence_rank(sequence: Ints, sentence: Ints) -> Floats:
    """PageRank, with a link for each sentence that two sequences share. Pairs are never listed: one endless sentence
    would have too many."""
    if not len(sequence):
        return np.zeros(0)
    holds = (csr_array((np.ones(len(sequence)), (sentence, sequence))) > 0).astype(np.float64)
    held, own = holds.T.tocsr(), holds.sum(axis=0)
    return pagerank(lambda scores: (held @ (holds @ scores) - own * scores).clip(min=0), len(own))


def _acronyms(document: TaggedDocument, stems: list[str], most: int) -> dict[str, list[Range]]:
    """The commonest defined acronyms, each after its expansion."""
    counts = Counter(stems)
    found: dict[str, list[Range]] = {}
    for at, begin, end in sorted(defined_acronyms(document.tokens), key=lambda place: -counts[stems[place[0]]]):
        if len(found) < 2 * most and stems[at] not in found and _is_phrase(document, begin, end):
            found |= {" ".join(stems[begin:end]): [(begin, end)], stems[at]: [(at, at + 1)]}
    return found


def _is_phrase(document: TaggedDocument, begin: int, end: int) -> bool:
    tokens = document.tokens
    fits = end - begin <= MAX_TOKENS and tokens.end[end - 1] - tokens.start[begin] <= MAX_PHRASE_CHARS
    return bool(fits and tokens.words[begin][0] not in "-'\u2019")


def first_run() -> Buap:
    return Buap()


def second_run() -> Buap:
    return Buap(lemmatise=True)


def third_run() -> Buap:
    return Buap(lemmatise=True, bigram_factor=2)
