"""Words to the encoder's word pieces, cached by word type."""

import numpy as np
from tokenizers import Tokenizer

from ske_core.documents import Ints
from ske_core.text.keys import plain
from ske_core.text.word_cache import by_word_type

MAX_PIECES_A_WORD = 12


class Pieces:
    """Wraps any fast tokenizer. Every word gets at least one piece."""

    def __init__(self, tokenizer_json: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True
        self._of_word = by_word_type(self._encode)
        framed = self._tokenizer.encode("a")
        inner = [at for at, special in enumerate(framed.special_tokens_mask) if not special]
        self.opening = np.array(framed.ids[: inner[0]], np.int64)
        self.closing = np.array(framed.ids[inner[-1] + 1 :], np.int64)

    def split(self, words: list[str]) -> tuple[Ints, Ints]:
        """All the words' pieces, and where each word's begin, with the total as a last entry."""
        pieces = list(map(self._of_word, words))
        bounds = np.zeros(len(words) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, pieces), np.int64, len(words)) // 4, out=bounds[1:])
        return np.frombuffer(b"".join(pieces), np.int32), bounds

    def _encode(self, word: str) -> bytes:
        # The space tells byte-level tokenizers that a word begins; the others ignore it.
        ids = self._tokenizer.encode(" " + plain(word), add_special_tokens=False).ids
        ids = ids or self._tokenizer.encode(" *", add_special_tokens=False).ids
        return np.array(ids[:MAX_PIECES_A_WORD], np.int32).tobytes()
