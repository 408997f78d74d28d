"""A Penn Treebank tagger: two small convolutions over word vectors, in NumPy.

A word's vector is the sum of its features' vectors and is cached by word type, so tagging a document is three
matrix products and no Python per token.
"""

import re
import zlib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from ske_core.documents import Floats, Ints
from ske_core.text.keys import plain
from ske_core.text.word_cache import by_word_type

TAGS = (
    *("NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "RB", "RBR"),
    *("RBS", "RP", "CC", "CD", "DT", "EX", "FW", "IN", "LS", "PDT", "POS", "PRP", "PRP$", "TO", "UH", "WDT", "WP"),
    *("WP$", "WRB", "SYM", "$", ".", ",", ":", "``", "''", "-LRB-", "-RRB-"),
)
WEIGHTS = Path(__file__).parents[1] / "weights" / "tagger.safetensors"
BOUNDARY = ""
"""The word that stands between sentences."""
WIDTHS = (5, 3)
REACH = sum(width // 2 for width in WIDTHS)

_BLOCK = 4096
_REPEATS = re.compile(r"(.)(?=\1\1)")


def word_features(word: str) -> list[int]:
    """Hashes of what a word shows without context. The first is the word itself."""
    word = plain(word)
    lower = word.lower()
    features = [
        f"word {lower}",
        _shape("".join(map(_mark, word))),
        f"head {lower.rpartition('-')[2]}" if "-" in lower else f"length {min(len(lower), 8)}",
        f"prefix {lower[:3]}",
        f"suffix1 {lower[-1:]}",
        f"suffix2 {lower[-2:]}",
        f"suffix3 {lower[-3:]}",
        f"suffix4 {lower[-4:]}",
    ]
    return list(map(zlib.crc32, map(str.encode, features)))


@lru_cache(1024)
def _shape(marks: str) -> str:
    return "shape " + _REPEATS.sub("", marks)[:8]


@by_word_type
def _mark(character: str) -> str:
    if character.isdecimal():
        return "0"
    return "X" if character.isupper() else "x" if character.isalpha() or character == "_" else character


class Tagger:
    """Tags tokens with the weights that `ske_core.training.tagger` wrote."""

    def __init__(self, path: Path = WEIGHTS) -> None:
        weights = load_file(path)
        self._rows = {feature: row for row, feature in enumerate(weights.pop("features").tolist(), start=1)}
        self._weights = {name: value.astype(np.float32) for name, value in weights.items()}
        self._vector = by_word_type(self._word_vector)

    def tag(self, words: list[str], sentence: Ints) -> Ints:
        """An index into `TAGS` for each word. `sentence` numbers the words' sentences from 0."""
        if not words:
            return np.zeros(0, np.uint8)
        # Sentences lie `REACH` boundary words apart, so that none sees its neighbours.
        places = np.arange(len(words)) + (sentence + 1) * REACH
        boundary = np.frombuffer(self._vector(BOUNDARY), np.float32)
        tags = np.empty(len(words), np.uint8)
        for first in range(0, len(words), _BLOCK):
            low, high = max(first - REACH, 0), first + _BLOCK + REACH
            at = places[low:high] - places[low]
            rows = np.full((at[-1] + 1 + 2 * REACH, len(boundary)), boundary)
            vectors = np.frombuffer(b"".join(map(self._vector, words[low:high])), np.float32)
            rows[at + REACH] = vectors.reshape(len(at), -1)
            tags[first : first + _BLOCK] = self._scores(rows, at).argmax(axis=1)[first - low :][:_BLOCK]
        return tags

    def _scores(self, rows: Floats, at: Ints) -> Floats:
        """Only the first layer is needed at the boundary words too."""
        hidden = self._convolve(0, rows, np.arange(len(rows) - WIDTHS[0] + 1))
        return self._affine("output", self._convolve(1, hidden, at))

    def _convolve(self, layer: int, rows: Floats, starts: Ints) -> Floats:
        windows = rows.take(starts[:, None] + np.arange(WIDTHS[layer]), axis=0).reshape(len(starts), -1)
        result = self._affine(f"layers.{layer}", windows)
        np.maximum(result, 0, out=result)
        return result

    def _affine(self, name: str, rows: Floats) -> Floats:
        result: Floats = rows @ self._weights[f"{name}.weight"].T
        result += self._weights[f"{name}.bias"]
        return result

    def _word_vector(self, word: str) -> bytes:
        rows = [self._rows.get(feature, 0) for feature in word_features(word)]
        return bytes(np.add.reduce(self._weights["table.weight"].take(rows, axis=0)).tobytes())


@cache
def shipped_tagger() -> Tagger:
    """The tagger that ships in the package, loaded once a process."""
    return Tagger()
