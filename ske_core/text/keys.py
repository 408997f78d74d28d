"""Phrase keys: what makes two spellings one phrase."""

import unicodedata
from functools import lru_cache

import regex

from ske_core.text.porter import porter_stemmer
from ske_core.text.tokenizer import LINE_WRAP, is_opaque, tokenize
from ske_core.text.word_cache import by_word_type

_INVISIBLE = regex.compile(rf"{LINE_WRAP}|[\p{{Cf}}\p{{Cs}}]")
_FORMATTING = regex.compile(r"[\p{Cf}\u00ae\u2122]")
_PLAIN_PART = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,200}+")
_NAME_PART = regex.compile(r"^\.net$|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+(?:\+{1,2}|#)?")
_SIGNS = str.maketrans("", "", "+#.")
_MARKS = str.maketrans("\u2018\u2019\u201c\u201d\u2010\u2013", "''\"\"--")


def plain(word: str) -> str:
    """A token as models read it: without ligatures, soft hyphens or curly quotes, and `*` if it is opaque."""
    return word if word.isascii() and word.isalpha() else _plain_form(word)


@lru_cache(1024)  # The tagger, the miner and the model each ask for a new word's.
def _plain_form(word: str) -> str:
    if is_opaque(word):
        return "*"
    if not _PLAIN_PART.search(word):  # Normalising would turn a sign such as ™ into letters.
        return word.translate(_MARKS)
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", word)).translate(_MARKS)


@by_word_type
def word_key(word: str) -> str:
    """A token's share of a phrase key; empty for punctuation and opaque tokens."""
    if word.isascii() and word.isalpha():
        return stem(word.lower())
    return " ".join(map(stem, _NAME_PART.findall(plain(word).lower())))


def phrase_key(text: str) -> str:
    """The key of a phrase as typed: lower-cased Porter stems, with the signs that tell `C++` from `C#`."""
    return " ".join(filter(None, map(word_key, tokenize([text]).words)))


def metric_key(text: str) -> str:
    """The key of the metrics: lower-cased words, split at all punctuation, each Porter-stemmed."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _FORMATTING.sub("", text))
    return " ".join(map(stem, _PLAIN_PART.findall(text.lower(), concurrent=False)))


def coarsen(key: str) -> str:
    """The metric's key for a phrase key."""
    return key.translate(_SIGNS)


@by_word_type
def stem(word: str) -> str:
    """The Porter stem of a lower-cased word, in NLTK's default mode."""
    return porter_stemmer()(word)
