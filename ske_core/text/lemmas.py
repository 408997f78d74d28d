"""Lemmas of nouns and participles, by rule: NLTK's lemmatiser needs WordNet, which is a download."""

import re
from functools import lru_cache

from ske_core.text.keys import plain
from ske_core.text.word_cache import MAX_WORD_TYPES

_IRREGULAR = {"children": "child", "criteria": "criterion", "data": "datum", "indices": "index", "matrices": "matrix"}
_IRREGULAR |= {"media": "medium", "men": "man", "phenomena": "phenomenon", "vertices": "vertex", "women": "woman"}
_PLURAL = [(r"(?<=..)ies$", "y"), (r"(?<=[ye])ses$", "sis"), (r"(ss|x|ch|sh)es$", r"\1"), (r"(?<![su])s$", "")]
_PARTICIPLE = [
    (r"ied$", "y"),
    (r"([bgmnprt])\1(ed|ing)$", r"\1"),
    (r"([cguvz]|[^aeo]at|[^s]s|ut|ur|[bp]l)(ed|ing)$", r"\1e"),
    (r"(?<=...)(ed|ing)$", ""),
]
_RULES = {"NNS": _PLURAL, "NNPS": _PLURAL, "VBN": _PARTICIPLE, "VBG": _PARTICIPLE}


@lru_cache(MAX_WORD_TYPES)
def lemma(word: str, tag: str) -> str:
    word = plain(word).lower()
    for pattern, replacement in _RULES.get(tag, []):
        if re.search(pattern, word):
            return _IRREGULAR.get(word) or re.sub(pattern, replacement, word)
    return _IRREGULAR.get(word, word)
