"""Finds acronyms that a text defines: `quality of service (QoS)`."""

from collections.abc import Iterator

from ske_core.documents import Tokens
from ske_core.text.keys import plain, word_key

_SKIPPED = frozenset(["a", "and", "by", "for", "in", "of", "on", "the", "to", "with"])


def defined_acronyms(tokens: Tokens) -> Iterator[tuple[int, int, int]]:
    """For each definition: the acronym's token, and the token range of its expansion."""
    words = tokens.words
    for at in range(2, len(words) - 1):
        if words[at - 1] == "(" and words[at + 1] == ")" and (letters := _letters(plain(words[at]))):
            for begin in range(at - 2, max(at - 2 - 2 * len(letters), -1), -1):
                if not word_key(words[begin]) or tokens.sentence[begin] != tokens.sentence[at]:
                    break
                if words[begin][0] != "-" and _spells(letters, words[begin : at - 1]):
                    yield at, begin, at - 1
                    break


def _letters(word: str) -> str:
    word = word.removesuffix("s")
    capitals = sum(map(str.isupper, word))
    return "".join(filter(str.isalpha, word.lower())) if capitals >= 2 and len(word) <= 10 else ""


def _spells(letters: str, words: list[str]) -> bool:
    """Whether the letters stand in the words in order, the first at the very start, and with few words unused."""
    parts = [part for word in words for part in plain(word).lower().split("-") if part]
    if parts[0][0] != letters[0] or parts[0] in _SKIPPED:
        return False
    initials = iter(letters)
    if all(part[0] in initials for part in parts if part not in _SKIPPED):
        remaining = iter(" ".join(parts))
        return 2 * len(parts) >= len(letters) and all(letter in remaining for letter in letters)
    return False
