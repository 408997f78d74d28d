"""Sets a document's gold keyphrases against its text and its candidates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ske_core.documents import Bools, Document
from ske_core.text.keys import coarsen, metric_key


@dataclass(frozen=True, slots=True)
class GoldPhrase:
    """`key` is the metric's key. `overlapping`: it shares words of the text with another gold phrase."""

    text: str
    key: str
    present: bool
    candidate: bool
    overlapping: bool


@dataclass(frozen=True, slots=True)
class Answer:
    """All that a protocol needs of one document: the predictions as written, best first, and the gold."""

    predictions: Sequence[str]
    gold: Sequence[GoldPhrase]
    gold_stems: Mapping[str, Sequence[Sequence[str]]] | None = None


def locate_gold(document: Document, candidate_keys: Sequence[str]) -> tuple[GoldPhrase, ...]:
    """The document's gold, one entry for each key."""
    texts: dict[str, str] = {}
    for text in document.gold or ():
        texts.setdefault(metric_key(text), text)
    texts.pop("", None)
    if not texts:
        return ()
    stems = f" {' | '.join(map(metric_key, document.fields.values()))} "
    candidates = set(coarsen("\n".join(candidate_keys)).split("\n"))
    present = {key for key in texts if f" {key} " in stems}
    overlapping = _overlapping(present, stems)
    return tuple(
        GoldPhrase(text, key, key in present, key in candidates, key in overlapping) for key, text in texts.items()
    )


def gold_labels(document: Document, candidate_keys: Sequence[str]) -> Bools:
    """Which candidates are gold."""
    gold = set(map(metric_key, document.gold or ()))
    return np.array([coarsen(key) in gold for key in candidate_keys], np.bool_)


def _overlapping(keys: set[str], stems: str) -> set[str]:
    places = []
    for key in keys:
        at = -1
        while (at := stems.find(f" {key} ", at + 1)) >= 0:
            places.append((at, at + len(key), key))
    found: set[str] = set()
    reaching: list[tuple[int, str]] = []
    for start, end, key in sorted(places):
        reaching = [(stop, other) for stop, other in reaching if stop > start and other != key]
        if reaching:
            found.update([key, *(other for _, other in reaching)])
        reaching.append((end, key))
    return found
