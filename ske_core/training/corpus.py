"""The training documents: read once into a file on disk, then streamed from it in a new order each pass."""

import hashlib
import json
import random
import tempfile
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ske_core.candidates import prepare
from ske_core.documents import Bools, Document
from ske_core.errors import InputError
from ske_core.evaluation.gold import gold_labels, locate_gold
from ske_core.model.features import PHRASE_FEATURES, title_tokens
from ske_core.model.prior import Prior, PriorCounter
from ske_core.model.windows import Window, WindowCutter

_BATCHES_SORTED = 32


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """The windows of one document, with each window's labels."""

    windows: list[Window]
    labels: list[Bools]


class Corpus:
    """Keeps the documents that have a gold phrase among their candidates; memory holds twelve bytes for each.

    `census` counts documents and gold phrases by what became of them. A document given several times in a row is
    trained on as often, and counted once.
    """

    def __init__(self, documents: Iterable[Document], pattern: str, start: Prior | None = None) -> None:
        self._pattern = pattern
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the corpus)
        self._offsets, self._lengths = array("q"), array("I")
        self.census: Counter[str] = Counter()
        counter, digest = PriorCounter(start), hashlib.sha256()
        for document, repeats in _runs(documents):
            tagged = prepare(document, pattern)
            gold = locate_gold(document, tagged.spans.keys)
            self.census["documents"] += 1
            self.census["gold"] += len(gold)
            self.census["absent"] += sum(not phrase.present for phrase in gold)
            self.census["missed"] += sum(phrase.present and not phrase.candidate for phrase in gold)
            labels = gold_labels(document, tagged.spans.keys)
            if not labels.any():
                self.census["unusable"] += 1
                continue
            counter.add(tagged.spans.keys, labels)
            line = json.dumps([dict(document.fields), document.gold]).encode() + b"\n"
            digest.update(line * repeats)
            self._offsets.extend([self._file.tell()] * repeats)
            self._lengths.extend([len(tagged.tokens)] * repeats)
            self._file.write(line)
        if not self._offsets:
            raise InputError("no training document has a gold keyphrase among its candidates; check --gold-field")
        self.prior, self.fingerprint = counter.result(), digest.hexdigest()

    def __len__(self) -> int:
        return len(self._offsets)

    def document(self, index: int) -> Document:
        self._file.seek(self._offsets[index])
        fields, gold = json.loads(self._file.readline())
        return Document(str(index), fields, tuple(gold))

    def batches(self, size: int, seed: int) -> Iterator[list[int]]:
        """Document numbers, pass after pass without end; a batch's documents are of like length."""
        rng, lengths = np.random.default_rng(seed), np.frombuffer(self._lengths, np.uint32)
        while True:
            order = rng.permutation(len(self))
            for start in range(0, len(order), size * _BATCHES_SORTED):
                pool = order[start : start + size * _BATCHES_SORTED]
                pool = pool[lengths[pool].argsort(kind="stable")]
                for first in rng.permutation(np.arange(0, len(pool), size)):
                    yield pool[first : first + size].tolist()

    def example(self, index: int, cutter: WindowCutter, rng: random.Random | None) -> Example:
        """With `rng`, the document is sometimes changed to look like those that users bring."""
        document = self.document(index)
        if rng and rng.random() < 0.05:
            document = replace(document, fields={name: text.lower() for name, text in document.fields.items()})
        tagged = prepare(document, self._pattern)
        if rng and (draw := rng.random()) < 0.15 and title_tokens(tagged).any():
            texts = list(document.fields.values())
            tagged = prepare(replace(document, fields={"text": "\n\n".join(texts[draw < 0.07 :])}), self._pattern)
        labels = gold_labels(document, tagged.spans.keys)
        windows = list(cutter.cut(tagged, own_gold=labels))
        if rng and rng.random() < 0.15:  # As in a field that the prior has not seen.
            for window in windows:
                window.features[:, PHRASE_FEATURES:] = 0
        return Example(windows, [labels[window.phrases] for window in windows])


def _runs(documents: Iterable[Document]) -> Iterator[tuple[Document, int]]:
    for document, run in groupby(documents):
        yield document, sum(1 for _ in run)
