"""Cuts a document into the windows that the network reads, and pads windows into batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ske_core.candidates import MAX_TOKENS
from ske_core.documents import Bools, Floats, Ints, TaggedDocument
from ske_core.model.features import phrase_features, title_tokens, word_traits
from ske_core.model.pieces import MAX_PIECES_A_WORD, Pieces
from ske_core.model.prior import Prior
from ske_core.text.tokenizer import is_markup

MIN_WINDOW = 2 * MAX_TOKENS * MAX_PIECES_A_WORD
"""The fewest pieces in which every span fits whole and windows still advance."""
_PASSAGE = 320
"""Pieces in each window of a long text: about an abstract, which is what the network learnt from."""
_OVERLAP = 3 * MAX_TOKENS

Batch = dict[str, NDArray[Any]]
INPUTS = (
    *("pieces", "word_begin", "word_end", "traits"),
    *("span_begin", "span_end", "span_phrase", "features", "relatives", "sizes"),
)


@dataclass(frozen=True, slots=True, eq=False)
class Window:
    """One stretch of text. Words range over `pieces` and spans over words; `phrases` are the document's numbers."""

    phrases: Ints
    pieces: Ints
    word_begin: Ints
    word_end: Ints
    traits: Ints
    span_begin: Ints
    span_end: Ints
    span_phrase: Ints
    features: Floats
    relatives: Ints

    @property
    def sizes(self) -> Ints:
        return np.array([len(self.pieces), len(self.word_begin), len(self.span_begin), len(self.phrases)])


@dataclass(frozen=True, slots=True)
class WindowCutter:
    """`limit` is the most pieces that the encoder takes, special ones included."""

    pieces: Pieces
    prior: Prior
    limit: int

    def cut(self, document: TaggedDocument, own_gold: Bools | None = None) -> Iterator[Window]:
        """Overlapping windows that hold each span whole at least once. `own_gold` is as in `Prior.features`."""
        spans = document.spans
        if not spans.keys:
            return
        shown = _shown(document).nonzero()[0]
        words = list(map(document.tokens.words.__getitem__, shown.tolist()))
        tags, sentence, in_title = document.tags[shown], document.tokens.sentence[shown], title_tokens(document)[shown]
        begin, end = shown.searchsorted(spans.begin), shown.searchsorted(spans.end)
        pieces, bounds = self.pieces.split(words)
        prior = self.prior.features(spans.keys, own_gold).astype(np.float32)
        opening, closing = self.pieces.opening, self.pieces.closing
        for low, high in _ranges(bounds, self.limit - len(opening) - len(closing)):
            inside = np.arange(*begin.searchsorted([low, high]))
            inside = inside[end[inside] <= high]
            if not len(inside):
                continue
            phrases, phrase = np.unique(spans.phrase[inside], return_inverse=True)
            features, relatives = phrase_features(begin[inside] - low, end[inside] - low, phrase, in_title[low:high])
            offsets = bounds[low : high + 1] - bounds[low] + len(opening)
            yield Window(
                phrases=phrases,
                pieces=np.concatenate([opening, pieces[bounds[low] : bounds[high]], closing]),
                word_begin=offsets[:-1],
                word_end=offsets[1:],
                traits=word_traits(words[low:high], tags[low:high], sentence[low:high], in_title[low:high]),
                span_begin=begin[inside] - low,
                span_end=end[inside] - low,
                span_phrase=phrase,
                features=np.concatenate([features, prior[phrases]], axis=1, dtype=np.float32),
                relatives=relatives,
            )


def collate(windows: Sequence[Window], multiple: int = 1) -> Batch:
    """The network's inputs, padded with zeros to a multiple of `multiple`: fewer shapes, fewer cached kernels."""
    batch = {}
    for name in INPUTS:
        arrays = [getattr(window, name) for window in windows]
        longest = max(map(len, arrays))
        longest += -longest % multiple if name != "sizes" else 0
        batch[name] = np.zeros((len(arrays), longest, *arrays[0].shape[1:]), arrays[0].dtype)
        for row, array in enumerate(arrays):
            batch[name][row, : len(array)] = array
    return batch


def _shown(document: TaggedDocument) -> Bools:
    """Markup and a field's last full stop tell which database a text came from, and nothing of its subject."""
    tokens = document.tokens
    shown = np.ones(len(tokens), np.bool_)
    if any("<" in text for text in document.document.fields.values()):
        shown[[at for at, word in enumerate(tokens.words) if word[0] == "<" and is_markup(word)]] = False
    kept = shown.nonzero()[0]
    field = tokens.field[kept]
    for last in kept[np.concatenate([field[1:] != field[:-1], [True]])].tolist():
        shown[last] = tokens.words[last] != "."
    return shown


def _ranges(bounds: Ints, limit: int) -> Iterator[tuple[int, int]]:
    """Ranges of words: the whole text if it fits, or else passages of equal size that overlap."""
    count, total = len(bounds) - 1, int(bounds[-1])
    if total <= limit:
        yield 0, count
        return
    passage = min(_PASSAGE, limit)
    low = 0
    while bounds[low] + passage < total:
        high = int(bounds.searchsorted(bounds[low] + passage, side="right")) - 1
        yield low, high
        low = high - min(_OVERLAP, (high - low) // 2)
    yield int(bounds.searchsorted(total - passage)), count
