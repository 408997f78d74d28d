"""Caches by word type, which keep per-token Python out of the hot loops."""

from collections.abc import Callable
from typing import TypeVar

MAX_WORD_TYPES = 40_000
_Value = TypeVar("_Value")


class _Cache(dict[str, _Value]):
    def __init__(self, compute: Callable[[str], _Value]) -> None:
        self._compute = compute

    def __missing__(self, word: str) -> _Value:
        if len(self) >= MAX_WORD_TYPES:  # So that memory does not follow the corpus's vocabulary.
            while len(self) > MAX_WORD_TYPES // 2:
                self.popitem()  # The newest go: common words were met early.
        value = self[word] = self._compute(word)
        return value


def by_word_type(compute: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """A hit is one dictionary look-up, where `lru_cache` also relinks a list."""
    return _Cache(compute).__getitem__
